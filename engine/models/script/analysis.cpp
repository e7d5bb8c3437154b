#include "engine/models/script/analysis.hpp"

#include <cmath>
#include <cstdlib>
#include <set>

#include <fmt/core.h>

#include "engine/models/script/translation.hpp"

namespace trawl {
namespace {

bool starts_statement(const ScriptTokens& tokens, std::size_t at) {
  return tokens[at - 1].is_one_of({"", ";", "{", "}"}) || tokens.line_starts_statement(at);
}

bool statement_ends_before(const ScriptToken& next) {
  return next.is_one_of({"", ";", "}"}) ||
         (next.starts_line() && next.kind == ScriptToken::Kind::word);
}

// The names in the list that follows the `var` at `at`.
std::vector<std::string> declared_names(const ScriptTokens& tokens, std::size_t at) {
  std::vector<std::string> names{tokens[++at].text};
  for (++at; at < tokens.size() && !tokens[at].is_one_of({";", ")", "}"}); ++at) {
    if (tokens.line_starts_statement(at)) break;
    if (tokens[at].is(",")) names.push_back(tokens[at + 1].text);
    if (tokens[at].is_opening()) at = tokens.closing(at);
  }
  return names;
}

std::set<std::string> local_names(const ScriptTokens& tokens, std::size_t begin, std::size_t end) {
  std::set<std::string> names;
  for (std::size_t at = begin; at < end; ++at) {
    if (tokens[at].is("var")) {
      for (std::string& name : declared_names(tokens, at)) names.insert(std::move(name));
    } else if (tokens[at].is_one_of({"function", "catch"})) {
      while (++at < end && !tokens[at].is("{")) names.insert(tokens[at].text);
    }
  }
  return names;
}

bool is_assigned(const ScriptTokens& tokens, std::size_t at) {
  const ScriptToken &before = tokens[at - 1], &after = tokens[at + 1];
  if (after.is_one_of({"++", "--"}) || after.is_assignment()) return true;
  if (after.is("in")) return tokens[at - 2].is("for");
  return before.is_one_of({"++", "--"}) && !tokens[at].starts_line() &&
         !after.is_one_of({".", "[", "("});
}

// One use of a variable, up to `end`. Its constant is not a number if it has some other operand.
struct Counting {
  std::size_t end = 0;
  double constant = 0;
};

// The operand at `at`: a sum or product of anything but the variable.
std::optional<Counting> operand_at(const ScriptTokens& tokens, std::size_t at,
                                   std::string_view variable) {
  std::size_t end = at;
  while (!statement_ends_before(tokens[end]) &&
         (tokens[end].kind != ScriptToken::Kind::symbol ||
          tokens[end].is_one_of({"+", "-", "*", "/", "%", ".", "(", "["}))) {
    end = (tokens[end].is_one_of({"(", "["}) ? tokens.closing(end) : end) + 1;
  }
  for (std::size_t inside = at; inside < end; ++inside) {
    if (tokens[inside].is(variable) || tokens[inside].is_one_of({"in", "instanceof"}))
      return std::nullopt;
  }
  const ScriptToken& last = tokens[end - 1];
  const bool constant =
      last.kind == ScriptToken::Kind::number && end - at == (tokens[at].is("-") ? 2 : 1);
  return Counting{end, constant ? std::strtod(last.text.c_str(), nullptr) : NAN};
}

// `x < 1` and its like, where the name at `at` is x.
std::optional<Counting> comparison_at(const ScriptTokens& tokens, std::size_t at) {
  if (!tokens[at + 1].is_one_of({"<", "<=", ">", ">=", "==", "===", "!=", "!=="}))
    return std::nullopt;
  const auto operand = operand_at(tokens, at + 2, tokens[at].text);
  const bool alone = operand && tokens[at - 1].is_one_of({"", "(", "&&", "||"}) &&
                     tokens[operand->end].is_one_of({"", ")", "&&", "||", ";", "?"});
  return alone ? operand : std::nullopt;
}

// The statements `x++`, `++x`, `x += y`, `x = x + y` and `x.push(y)`, and those that subtract.
std::optional<Counting> addition_at(const ScriptTokens& tokens, std::size_t at) {
  const std::string& name = tokens[at].text;
  const ScriptToken& after = tokens[at + 1];
  const bool prefixed = tokens[at - 1].is_one_of({"++", "--"});
  std::optional<Counting> step;
  if (prefixed || after.is_one_of({"++", "--"})) {
    step = {prefixed ? at + 1 : at + 2, 1};
  } else if (after.is_one_of({"+=", "-="})) {
    step = operand_at(tokens, at + 2, name);
  } else if (after.is("=") && tokens[at + 2].is(name) && tokens[at + 3].is_one_of({"+", "-"})) {
    step = operand_at(tokens, at + 4, name);
  } else if (after.is(".") && tokens[at + 2].is("push")) {
    step = operand_at(tokens, at + 3, name);
  }
  const bool alone = step && starts_statement(tokens, prefixed ? at - 1 : at) &&
                     statement_ends_before(tokens[step->end]);
  return alone ? step : std::nullopt;
}

// The statements `x = y` and `var x = y`, where the name at `at` is x.
bool is_set_at(const ScriptTokens& tokens, std::size_t at) {
  return tokens[at + 1].is("=") && starts_statement(tokens, tokens[at - 1].is("var") ? at - 1 : at);
}

// The variable y, if the name at `at` is in a statement such as `y = x * 2`, `y += x` or
// `y.push(x)` that has nothing but arithmetic.
std::optional<std::string> fed_by(const ScriptTokens& tokens, std::size_t at) {
  std::size_t start = at;
  while (!starts_statement(tokens, start)) --start;
  const bool pushes = tokens[start + 1].is(".") && tokens[start + 2].is("push");
  if (!tokens.is_name(start) || (!pushes && !tokens[start + 1].is_one_of({"=", "+=", "-="})))
    return std::nullopt;
  const std::size_t first = start + (pushes ? 3 : 2);
  std::size_t next = first;
  for (; !tokens[next].is_one_of({"", ";", "}"}) && !tokens.line_starts_statement(next); ++next) {
    const ScriptToken& token = tokens[next];
    const bool calls = token.is("(") && next != first && tokens.ends_operand(next - 1);
    const bool is_operand = token.kind != ScriptToken::Kind::symbol &&
                            !token.is_one_of({"in", "instanceof", "delete", "new", "typeof"});
    if (calls || (!is_operand && !token.is_one_of({"+", "-", "*", "/", "%", "(", ")"})))
      return std::nullopt;
  }
  return at >= first && at < next ? std::optional(tokens[start].text) : std::nullopt;
}

}  // namespace

std::size_t function_end(const ScriptTokens& tokens, std::size_t at) {
  const std::size_t parameters = tokens[at + 1].is("(") ? at + 1 : at + 2;
  return tokens.closing(tokens.closing(parameters) + 1) + 1;
}

SplitScript split_off_functions(const ScriptTokens& tokens,
                                const std::set<std::string>& variables) {
  SplitScript split;
  for (std::size_t at = 0, end = 0; at < tokens.size(); at = end) {
    end = (tokens[at].is_opening() ? tokens.closing(at) : at) + 1;
    const std::size_t name = tokens[at].is_one_of({"var", "function"}) ? at + 1 : at;
    const bool declared = tokens[at].is("function") && tokens.is_name(name);
    const bool assigned = tokens[name + 1].is("=") && tokens[name + 2].is("function") &&
                          tokens[name + 3].is("(") && !variables.contains(tokens[name].text) &&
                          statement_ends_before(tokens[function_end(tokens, name + 2)]);
    if ((declared || assigned) && starts_statement(tokens, at)) {
      end = function_end(tokens, declared ? at : name + 2);
      const std::string rest = tokens.text(declared ? name + 1 : name + 3, end);
      split.functions.emplace_back(tokens[name].text, "function " + tokens[name].text + rest);
      split.statements += ';';
    } else {
      split.statements += tokens.text(at, end);
    }
  }
  return split;
}

void name_function_values(SplitScript& split, std::string_view prefix) {
  const ScriptTokens tokens(split.statements);
  std::set<std::string> of_blocks;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("with") && tokens.is_name(at)) return;
    if (tokens[at].is("catch")) of_blocks.insert(tokens[at + 2].text);
    if (is_made_up(tokens[at].text)) of_blocks.insert(tokens[at].text);
    if (tokens[at].is("function") && tokens.is_name(at)) at = function_end(tokens, at) - 1;
  }
  std::string statements;
  for (std::size_t at = 0, end = 0; at < tokens.size(); at = end) {
    const bool function = tokens.is_name(at) && tokens[at].is("function");
    end = function ? function_end(tokens, at) : at + 1;
    bool stored =
        function && tokens[at - 1].is_one_of({"=", ":"}) && !tokens[end].is_one_of({"(", "."});
    const std::size_t parameters = tokens[at + 1].is("(") ? at + 1 : at + 2;
    for (std::size_t inside = parameters; stored && inside < end; ++inside) {
      const std::string& word = tokens[inside].text;
      stored = !of_blocks.contains(word) && (parameters == at + 1 || word != tokens[at + 1].text);
    }
    // A declaration may follow the colon of a `case`.
    if (!stored ||
        (parameters > at + 1 && tokens[at - 1].is(":") && !tokens[at - 3].is_one_of({"{", ","}))) {
      statements += tokens.text(at, end);
      continue;
    }
    const std::string name = fmt::format("{}{}", prefix, split.functions.size());
    split.functions.emplace_back(name, "function " + name + tokens.text(parameters, end));
    statements += ' ' + name;
  }
  split.statements = std::move(statements);
}

std::vector<std::string> assigned_names(const ScriptTokens& tokens) {
  std::vector<std::string> names;
  std::set<std::string> locals;
  for (std::size_t at = 0, locals_end = 0; at < tokens.size(); ++at) {
    if (!tokens.is_name(at)) continue;
    if (at >= locals_end && tokens[at].is("function")) {
      locals_end = function_end(tokens, at);
      locals = local_names(tokens, at, locals_end);
    } else if (at >= locals_end && tokens[at].is("var")) {
      for (std::string& name : declared_names(tokens, at)) names.push_back(std::move(name));
    } else if (is_assigned(tokens, at) && (at >= locals_end || !locals.contains(tokens[at].text))) {
      names.push_back(tokens[at].text);
    }
  }
  return names;
}

// An object can borrow a method, as in `'' + {toString: [].pop}`, so it may make none either.
bool is_inert(const ScriptTokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const ScriptToken& token = tokens[at];
    if (token.is_assignment() || (token.is("(") && tokens.ends_operand(at - 1)) ||
        token.is_one_of({"++", "--", "{", "var", "delete", "new"})) {
      return false;
    }
  }
  return true;
}

// The variables are properties of the global object, and these are all the ways to it or to code in
// a string; the sandbox closes the way through `constructor`. A backslash spells a name by its
// codes.
bool hides_names(const ScriptTokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("\\") ||
        (tokens.is_name(at) && tokens[at].is_one_of({"this", "eval", "Function", "__proto__"}))) {
      return true;
    }
  }
  return false;
}

bool changes_objects(const ScriptTokens& tokens) {
  // The only assignment of a script cannot go through another name for the object.
  int ways = 0;
  bool sets_member = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const ScriptToken& token = tokens[at];
    if ((token.is("]") && tokens[at + 1].is("(")) ||
        token.is_one_of({"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill",
                         "assign", "defineProperty", "defineProperties"})) {
      return true;
    }
    sets_member |= token.is_one_of({"++", "--", "delete"}) ||
                   (token.is_assignment() && !tokens.is_name(at - 1));
    if (token.is_assignment() || token.is_one_of({"++", "--", "delete", "function"})) ++ways;
  }
  return (sets_member && ways > 1) || hides_names(tokens);
}

bool shapes_objects(const ScriptTokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool accessor =
        tokens[at].is_one_of({"get", "set"}) && (tokens[at + 2].is("(") || tokens[at + 1].is("["));
    const bool harmless = tokens[at + 2].is_one_of({"keys", "values", "entries", "assign"});
    if (accessor || (tokens[at].is("Object") && !harmless) ||
        tokens[at].is_one_of(
            {"constructor", "eval", "Function", "__defineGetter__", "__defineSetter__"})) {
      return true;
    }
  }
  return false;
}

std::set<std::pair<std::string, bool>> compared_with_event(const ScriptTokens& tokens) {
  std::set<std::pair<std::string, bool>> names;
  const auto goes_on = [&](std::size_t at) { return tokens[at + 1].is_one_of({".", "[", "("}); };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is("_event") || !tokens.is_name(at)) continue;
    std::size_t last = at;
    while (tokens[last + 1].is(".")) last += 2;
    for (const auto& [sign, other] : {std::pair(at - 1, at - 2), std::pair(last + 1, last + 2)}) {
      if (tokens[sign].is_one_of({"==", "===", "!=", "!=="}) && tokens.is_name(other) &&
          !goes_on(other) && !goes_on(last)) {
        names.emplace(tokens[other].text, last == at);
      }
    }
  }
  return names;
}

bool is_straight(const ScriptTokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is_one_of({"?", "&&", "||", "new", "function", "get"}) ||
        (tokens[at].is_one_of({"(", "["}) && tokens.ends_operand(at - 1))) {
      return false;
    }
  }
  return true;
}

std::optional<CounterUse> counter_use(const ScriptTokens& tokens, std::string_view variable) {
  if (hides_names(tokens)) return std::nullopt;
  CounterUse use;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.is_name(at)) continue;
    // Code that can run more than once may add any amount, and `with` changes what a name means.
    const bool accessor = tokens[at].is_one_of({"get", "set"}) && tokens[at + 2].is("(");
    if (accessor || tokens[at].is_one_of({"for", "while", "function", "with"})) return std::nullopt;
    if (!tokens[at].is(variable)) continue;
    const auto comparison = comparison_at(tokens, at);
    if (const auto counting = comparison ? comparison : addition_at(tokens, at)) {
      use.constants += counting->constant;
      use.compared |= comparison.has_value();
      use.adds_fractions |= !comparison && counting->constant != std::trunc(counting->constant);
      at = counting->end - 1;
    } else if (is_set_at(tokens, at)) {
      use.is_set = true;
    } else if (std::optional<std::string> other = fed_by(tokens, at)) {
      use.feeds.insert(std::move(*other));
    } else {
      return std::nullopt;
    }
  }
  return use;
}

std::optional<double> counting_threshold(const ScriptTokens& tokens, std::string_view variable) {
  const std::optional<CounterUse> use = counter_use(tokens, variable);
  if (!use || use->is_set || !use->feeds.empty()) return std::nullopt;
  if (!use->compared) return -HUGE_VAL;
  return std::isnan(use->constants) ? std::nullopt : std::optional(use->constants);
}

}  // namespace trawl
