#include "engine/models/chart/inputs/event_uses.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/models/chart/inputs/expressions.hpp"
#include "engine/models/script/analysis.hpp"

namespace trawl {

class ChartCode::Tracker {
 public:
  explicit Tracker(const ChartCode& code) : code_(code) {}

  std::vector<EventUse> run(ScriptId script) && {
    for (const std::size_t piece : pieces_called_by(script)) {
      const ScriptTokens& tokens = code_.pieces_[piece].tokens;
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (hides_event(tokens, at)) uses_.insert(EventUse{});
      }
      follow({.words = {"_event"}, .piece = piece});
    }
    while (!waiting_.empty()) {
      const Alias& alias = *waiting_.back();
      waiting_.pop_back();
      for (std::size_t piece = 0; piece < code_.pieces_.size(); ++piece) {
        if (alias.piece == kEverywhere || alias.piece == piece) find(alias, code_.pieces_[piece]);
      }
    }
    return {uses_.begin(), uses_.end()};
  }

 private:
  using Kind = EventUse::Kind;
  using Path = std::vector<std::string>;
  static constexpr std::size_t kEverywhere = ~std::size_t{0}, kLongestPath = 8;

  // Some words that stand for a part of the event, such as `e` or `order.size`.
  struct Alias {
    std::vector<std::string> words;
    std::size_t piece = kEverywhere;
    Path path = {};
    bool computed = false;  // from that part, so its members are not the part's
    bool is_call = false;   // the words name a function, whose result is meant
    std::map<std::string, std::string> arguments = {};  // of the call, by parameter

    auto operator<=>(const Alias&) const = default;
  };

  // Some tokens that give a part of the event.
  struct Value {
    const Piece* piece;
    std::size_t begin, end;
    Alias alias;

    const ScriptTokens& tokens() const { return piece->tokens; }
    const ScriptToken& before() const { return tokens()[begin - 1]; }
    const ScriptToken& after() const { return tokens()[end]; }
  };

  std::vector<std::size_t> pieces_called_by(ScriptId script) const {
    std::vector<std::size_t> pieces{script};
    for (const std::string& name : code_.pieces_[script].callees)
      pieces.push_back(code_.functions_.at(name));
    return pieces;
  }

  // Whether the token may lead to the event by another way than its plain name.
  static bool hides_event(const ScriptTokens& tokens, std::size_t at) {
    if (tokens[at].is("this")) return !tokens[at + 1].is(".");
    return tokens.is_name(at) ? tokens[at].is_one_of({"eval", "Function"})
                              : bare_text(tokens[at]) == "_event" || tokens[at].is("\\");
  }

  void follow(Alias alias) {
    constexpr std::size_t kMostAliases = 1000;
    if (alias.path.size() > kLongestPath || aliases_.size() > kMostAliases) {
      uses_.insert({alias.path});
    } else if (const auto [known, fresh] = aliases_.insert(std::move(alias)); fresh) {
      waiting_.push_back(&*known);
    }
  }

  void find(const Alias& alias, const Piece& piece) {
    const ScriptTokens& tokens = piece.tokens;
    // A function's name and parameters are no uses.
    for (std::size_t at = piece.function.empty() ? 0 : tokens.closing(2); at < tokens.size();
         ++at) {
      std::size_t end = at;
      const auto comes_next = [&](const std::string& word) { return tokens[end++].is(word); };
      if (!tokens.is_name(at) || !std::ranges::all_of(alias.words, comes_next)) continue;
      const bool is_key = tokens[end].is(":") && tokens[at - 1].is_one_of({"{", ","});
      if (is_key || tokens[end].is("=") || (alias.is_call && !tokens[end].is("("))) continue;
      examine({&piece, at, alias.is_call ? tokens.closing(end) + 1 : end, alias});
    }
  }

  void note(const Value& value, Kind kind = Kind::other, std::string operand = {}) {
    uses_.insert({value.alias.path, kind, std::move(operand)});
  }

  void examine(Value value) {
    take_members(value);
    const Path& path = value.alias.path;
    // Printing a value shows no behaviour, but reading a member of the data can fail.
    if (path.size() <= 1 && is_only_printed(value)) return;
    if (path.empty()) {
      if (only_asks_if_defined(value) || passes_as_argument(value) || names_local(value)) return;
    } else if (path[0] != "data" && path[0] != "name") {
      return;
    }
    note(value);
    look_around(std::move(value));
  }

  void take_members(Value& value) {
    const ScriptTokens& tokens = value.tokens();
    for (;;) {
      const ScriptToken& key = tokens[value.end + 1];
      const bool indexed = value.after().is("[") && tokens[value.end + 2].is("]") &&
                           (is_string(key) || key.kind == ScriptToken::Kind::number);
      if (!indexed && !value.after().is(".")) return;
      value.end += indexed ? 3 : 2;
      if (value.after().is("(")) {
        if (!value.alias.computed) note_method(value, bare_text(key));
        value.end = tokens.closing(value.end) + 1;
        value.alias.computed = true;
      } else if (!value.alias.computed) {
        value.alias.path.push_back(bare_text(key));
      }
    }
  }

  void note_method(const Value& value, const std::string& method) {
    const ScriptToken& argument = value.tokens()[value.end + 1];
    if (value.alias.path != Path{"name"} || !is_only_printed(value))
      note(value, Kind::method, method);
    if (is_string(argument)) note(value, Kind::equality, argument.text);
  }

  bool is_only_printed(const Value& value) const {
    const ScriptTokens& tokens = value.tokens();
    std::size_t open = enclosing(tokens, value.begin);
    // A <log> is `void (...)`.
    const auto prints = [&] {
      return tokens[open].is("(") &&
             (tokens[open - 3].is("console") || tokens[open - 1].is("void"));
    };
    while (open < tokens.size() && !prints()) open = enclosing(tokens, open);
    for (std::size_t at = open, end = tokens.closing(open); at < end; ++at) {
      if (tokens[at].is_assignment() || code_.functions_.contains(tokens[at].text)) return false;
    }
    return open < tokens.size();
  }

  static bool is_tested(const Value& value) {
    const ScriptTokens& tokens = value.tokens();
    if (value.before().is("!") || value.after().is_one_of({"&&", "?"})) return true;
    if (!value.before().is_one_of({"", "(", "&&", "||"}) ||
        !value.after().is_one_of({"", ";", ")", "||"})) {
      return false;
    }
    const std::size_t open = enclosing(tokens, value.begin);
    return open == tokens.size() ? value.piece->is_condition
                                 : tokens[open - 1].is_one_of({"if", "while"});
  }

  static bool only_asks_if_defined(const Value& value) {
    const auto is_nothing = [](const ScriptToken& token) {
      return token.is_one_of({"undefined", "null"});
    };
    if (value.alias.computed) return false;
    return value.before().is("typeof") || is_tested(value) ||
           (is_comparison(value.after()) && is_nothing(value.tokens()[value.end + 1]));
  }

  // Follows the value into a function of the chart, if it is a whole argument of one.
  bool passes_as_argument(const Value& value) {
    const ScriptTokens& tokens = value.tokens();
    if (!value.before().is_one_of({"(", ","}) || !value.after().is_one_of({")", ","})) return false;
    const std::size_t open = enclosing(tokens, value.begin);
    const auto function = code_.functions_.find(tokens[open - 1].text);
    if (!tokens[open].is("(") || !tokens.is_name(open - 1) || function == code_.functions_.end())
      return false;
    const ScriptTokens& callee = code_.pieces_[function->second].tokens;
    const auto parameters = items_of(callee, 2), arguments = items_of(tokens, open);
    Alias alias{{}, function->second, value.alias.path, value.alias.computed};
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i)
      alias.arguments[parameters[i]] = arguments[i];
    const std::size_t position = items_of(ScriptTokens(tokens.text(open, value.end)), 0).size() - 1;
    if (position < parameters.size()) {
      alias.words = {parameters[position]};
      follow(std::move(alias));
    }
    for (std::size_t at = 0; at < callee.size(); ++at) {
      if (callee[at].is("arguments")) return false;
    }
    return true;
  }

  // Follows `var e = _event` inside a function, where no state keeps the variable.
  bool names_local(const Value& value) {
    const ScriptTokens& tokens = value.tokens();
    if (value.piece->function.empty() || !value.before().is("=") ||
        !tokens[value.begin - 3].is_one_of({"var", "let", "const"}) ||
        !(value.after().is_one_of({";", ",", "}"}) || tokens.line_starts_statement(value.end))) {
      return false;
    }
    Alias alias = value.alias;
    alias.words = {tokens[value.begin - 2].text};
    alias.piece = code_.functions_.at(value.piece->function);
    alias.is_call = false;
    follow(std::move(alias));
    return true;
  }

  // Gathers hints from what the code does with the value.
  void look_around(Value value) {
    const ScriptTokens& tokens = value.tokens();
    if (is_tested(value)) return note(value, Kind::truth);
    if (value.after().is("||")) value.end = operand_end(tokens, value.end + 1);
    if (is_arithmetic(value.before()) || is_arithmetic(value.after())) {
      value.begin = operand_begin(tokens, value.end);
      value.end = operand_end(tokens, value.begin);
      value.alias.computed = true;
    }
    const bool of_type = value.before().is("typeof");
    if (of_type) --value.begin;
    if (is_comparison(value.after())) {
      note_comparison(value, value.after(), of_type, value.end + 1,
                      operand_end(tokens, value.end + 1));
    } else if (is_comparison(value.before())) {
      note_comparison(value, value.before(), of_type, operand_begin(tokens, value.begin - 1),
                      value.begin - 1);
    } else if (value.before().is_assignment()) {
      follow_into_variable(value);
    } else if (value.before().is("return") && !value.piece->function.empty()) {
      follow({{value.piece->function}, kEverywhere, value.alias.path, value.alias.computed, true});
    } else if (value.after().is("in")) {
      note(value, Kind::key, tokens.text(value.end + 1, operand_end(tokens, value.end + 1)));
    } else if (value.before().is_one_of({"(", "[", ","}) && !passes_as_argument(value)) {
      leave_brackets(std::move(value));
    }
  }

  void note_comparison(const Value& value, const ScriptToken& relation, bool of_type,
                       std::size_t begin, std::size_t end) {
    Kind kind = relation.is_one_of({"<", "<=", ">", ">="}) ? Kind::order : Kind::equality;
    if (of_type) kind = Kind::type;
    const std::string& first = value.tokens()[begin].text;
    const auto argument = value.alias.arguments.find(first);
    const bool is_parameter = end == begin + 1 && argument != value.alias.arguments.end();
    note(value, kind, is_parameter ? argument->second : value.tokens().text(begin, end));
    if (end != begin + 1 || !value.tokens().is_name(begin)) return;
    // A variable may come to hold any constant that is assigned to it.
    for (const Piece& piece : code_.pieces_) {
      const ScriptTokens& tokens = piece.tokens;
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].is(first) && tokens[at + 1].is("=") && !tokens.is_name(at + 2))
          note(value, kind, tokens.text(at + 2, operand_end(tokens, at + 2)));
      }
    }
  }

  void follow_into_variable(const Value& value) {
    Alias alias{.path = value.alias.path,
                .computed = value.alias.computed || !value.before().is("=")};
    for (std::size_t at = operand_begin(value.tokens(), value.begin - 1); at + 1 < value.begin;
         ++at)
      alias.words.push_back(value.tokens()[at].text);
    if (!alias.words.empty()) follow(std::move(alias));
  }

  void leave_brackets(Value value) {
    const ScriptTokens& tokens = value.tokens();
    const std::size_t open = enclosing(tokens, value.begin), close = tokens.closing(open);
    if (open == tokens.size()) return;
    const auto operand_before = [&](std::size_t end) {
      return tokens.text(operand_begin(tokens, end), end);
    };
    if (!tokens[open].is("(")) {
      if (tokens.ends_operand(open - 1)) note(value, Kind::key, operand_before(open));
    } else if (tokens[open - 1].is("switch")) {
      for (std::size_t at = close + 1, end = tokens.closing(at); at < end; ++at) {
        if (tokens[at].is("case"))
          note(value, Kind::equality, tokens.text(at + 1, operand_end(tokens, at + 1)));
      }
    } else if (tokens[open - 1].is_one_of({"indexOf", "includes"})) {
      note(value, Kind::element, operand_before(open - 2));
    } else if (!tokens[open - 1].is_one_of({"if", "while", "for"})) {
      // A function such as Number() or Math.abs() often keeps the values that matter.
      const bool is_call = tokens.ends_operand(open - 1);
      value.begin = is_call ? operand_begin(tokens, open) : open;
      value.end = close + 1;
      value.alias.computed |= is_call;
      take_members(value);
      note(value);
      look_around(std::move(value));
    }
  }

  const ChartCode& code_;
  std::set<EventUse> uses_;
  std::set<Alias> aliases_;
  std::vector<const Alias*> waiting_;
};

// Reads an expression as a choice among literals, variables and calls.
class ChartCode::TextFinder {
 public:
  explicit TextFinder(const ChartCode& code) : code_(code) {}

  void read(const ScriptTokens& tokens, std::size_t begin) {
    for (std::size_t end = 0;; begin = end + 1) {
      end = operand_end(tokens, begin);
      const bool is_compared = is_comparison(tokens[begin - 1]) || is_comparison(tokens[end]);
      if (!is_compared && !tokens[end].is("?")) read_operand(tokens, begin, end);
      if (!is_comparison(tokens[end]) && !tokens[end].is_one_of({"?", ":", "||", "&&", "!"}))
        return;
    }
  }

  std::set<std::string> texts;

 private:
  void read_operand(const ScriptTokens& tokens, std::size_t begin, std::size_t end) {
    if (is_string(tokens[begin])) {
      std::string text = bare_text(tokens[begin]);
      for (begin += 2; begin < end && is_string(tokens[begin]); begin += 2)
        text += bare_text(tokens[begin]);
      texts.insert(begin < end ? text + '*' : text);
    } else if (tokens[begin].is("(") && tokens.closing(begin) + 1 == end) {
      read(tokens, begin + 1);
    } else if (tokens[begin].is("[")) {
      read_strings_in(tokens, begin);
    } else if (tokens.is_name(begin) && !tokens[begin + 1].is("+") &&
               names_.insert(tokens[begin].text).second) {
      read_name(tokens[begin].text);
    }
  }

  void read_name(const std::string& name) {
    for (const Piece& piece : code_.pieces_) {
      const ScriptTokens& tokens = piece.tokens;
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (piece.function == name && tokens[at].is("return")) read(tokens, at + 1);
        if (!tokens.is_name(at) || !tokens[at].is(name) || !tokens[at + 1].is("=")) continue;
        if (tokens[at + 2].is("{")) read_strings_in(tokens, at + 2);
        read(tokens, at + 2);
      }
    }
  }

  // The values of a table.
  void read_strings_in(const ScriptTokens& tokens, std::size_t open) {
    for (std::size_t at = open, end = tokens.closing(open); at < end; ++at) {
      if (is_string(tokens[at]) && !tokens[at + 1].is(":")) texts.insert(bare_text(tokens[at]));
    }
  }

  const ChartCode& code_;
  std::set<std::string> names_;  // those that were read
};

ChartCode::ChartCode(std::span<const Script> scripts) {
  std::map<std::string, std::string> declarations;
  for (const Script& script : scripts) {
    const SplitScript split = split_off_functions(ScriptTokens(script.code));
    declarations.insert(split.functions.begin(), split.functions.end());
    Piece& piece = pieces_.emplace_back(
        Piece{ScriptTokens(split.statements), "", script.use == ScriptUse::condition});
    for (const auto& [name, declaration] : split.functions) piece.callees.push_back(name);
  }
  for (const auto& [name, declaration] : declarations) {
    functions_[name] = pieces_.size();
    pieces_.push_back({ScriptTokens(declaration), name});
  }
}

std::vector<EventUse> ChartCode::event_uses(ScriptId script) const {
  return Tracker(*this).run(script);
}

std::vector<std::string> ChartCode::possible_texts(ScriptId script) const {
  TextFinder finder(*this);
  finder.read(pieces_[script].tokens, 0);
  return {finder.texts.begin(), finder.texts.end()};
}

}  // namespace trawl
