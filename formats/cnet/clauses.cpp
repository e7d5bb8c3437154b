#include "formats/cnet/clauses.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/support/suggestion.hpp"
#include "formats/cpn/code_text.hpp"

namespace trawl::cnet {
namespace {

using coloured::Net;
using coloured::Text;
using Names = std::set<std::string>;

constexpr const char *kNewValue = "'new", *kReply = "the'reply";

bool is_in_code_segment(const Clause& clause) {
  return clause.word == "set" || clause.word == "reply" || clause.word == "let";
}

class TransitionBuilder {
 public:
  TransitionBuilder(const WrittenTransition& written, const Surroundings& around)
      : written_(written), around_(around), made_{{written.name, "", written.where}} {}

  BuiltTransition build() && {
    for (const Named& named : written_.head) add_to_head(named);
    find_early_lets();
    for (const Clause& clause : written_.clauses) add(clause);
    for (const Named& named : written_.head) add_field(named);
    add_state_arcs();
    finish_guard();
    finish_code();
    return std::move(made_);
  }

 private:
  std::string element(std::string_view role) const {
    return fmt::format("{} of '{}'", role, written_.name);
  }
  Text labelled(const Text& text, std::string_view role) const {
    return (JoinedCode() << text).as(element(role));
  }

  const Net::Place* state_called(const std::string& name) const {
    const auto found = around_.places.find(name);
    if (found == around_.places.end()) return nullptr;
    const Net::Place& place = around_.page.places[found->second].place;
    return place.is_variable ? &place : nullptr;
  }

  void declare(const Named& named) {
    if (state_called(named.name) != nullptr) {
      throw InputError(named.where,
                       fmt::format("'{}' is a state; give this another name", named.name));
    }
    if (!declared_.insert(named.name).second)
      throw InputError(named.where, fmt::format("'{}' is declared twice", named.name));
  }

  void add_variable(const std::string& name, const Text& colours, const Text& example = {}) {
    transition_.variables.push_back({name, colours, example});
    bound_.insert(name);
  }

  void add_to_head(const Named& named) {
    if (named.colours.text.empty()) return;
    declare(named);
    add_variable(named.name, named.colours);
  }

  void find_early_lets() {
    for (const Named& named : written_.head) needed_early_.insert(named.name);
    for (auto clause = written_.clauses.rbegin(); clause != written_.clauses.rend(); ++clause) {
      if (is_in_code_segment(*clause) && !is_early_let(*clause)) continue;
      needed_early_.merge(cpn::names_in(clause->code.text));
    }
  }
  bool is_early_let(const Clause& clause) const {
    return clause.word == "let" &&
           (clause.code.text.empty() || needed_early_.contains(clause.subject.name));
  }

  void note_mentions(const Clause& clause) {
    const bool is_early = !is_in_code_segment(clause) || is_early_let(clause);
    for (const std::string& name : cpn::names_in(clause.code.text)) {
      if (state_called(name) != nullptr) states_.try_emplace(name, clause.subject.where);
      (is_early ? mentioned_early_ : mentioned_by_code_).insert(name);
      if (!is_early || !changed_.contains(name)) continue;
      throw InputError(
          clause.subject.where,
          fmt::format("this '{}' sees '{}' as it is before the step, so write it before the 'set'",
                      clause.word, name));
    }
  }

  void add(const Clause& clause) {
    const auto& [word, subject, code] = clause;
    if (word == "reply" && around_.for_editor) return;
    const bool is_single =
        word == "reply" || word == "after" || word == "priority" || word == "code";
    if (is_single && !singles_.insert(word).second)
      throw InputError(subject.where, fmt::format("a transition has only one '{}'", word));
    note_mentions(clause);
    if (word == "when") {
      conditions_.push_back(code);
    } else if (word == "let") {
      add_let(clause);
    } else if (word == "set") {
      add_set(subject, code);
    } else if (word == "reply") {
      add_reply(code);
    } else if (word == "after") {
      const bool has_sign = ml::split_lexemes(code.text)[0].is_any({"@+", "@++", ""});
      transition_.delay = (JoinedCode() << (has_sign ? "" : "@+") << code).as(element("delay"));
    } else if (word == "priority") {
      transition_.priority = labelled(code, "priority");
    } else if (word == "code") {
      transition_.code = labelled(code, "code segment");
    } else if (word == "optional") {
      made_.is_optional = true;
    } else {
      add_arc(clause);
    }
  }

  void add_let(const Clause& clause) {
    const auto& [word, named, value] = clause;
    const bool has_colours = !named.colours.text.empty();
    declare(named);
    if (!is_early_let(clause)) {
      action_ << "\n  val " << named.name << (has_colours ? " : " : "") << named.colours.text
              << " = " << value;
      return;
    }
    if (!has_colours && (value.text.empty() || around_.for_editor)) {
      throw InputError(named.where,
                       fmt::format("{}give '{}' a colour set, as in 'let {} : INT'",
                                   value.text.empty() ? "" : "CPN Tools infers no types, so ",
                                   named.name, named.name));
    }
    add_variable(named.name, named.colours, labelled(value, "'let'"));
    if (value.text.empty()) return;
    mentioned_early_.insert(named.name);
    conditions_.push_back((JoinedCode() << named.name << " = (" << value << ")").as(""));
  }

  void add_set(const Named& named, const Text& value) {
    const Net::Place* state = state_called(named.name);
    if (state == nullptr) refuse_name(named, true);
    states_.try_emplace(named.name, named.where);
    changed_[named.name] = named.where;
    action_ << "\n  val " << named.name << " : " << state->colours.text << " = " << value;
  }

  // A reply that is just a variable needs no code, and so the system may make it up.
  void add_reply(const Text& value) {
    const std::vector<ml::Lexeme> words = ml::split_lexemes(value.text);
    const std::string& name = words[0].text;
    if (words.size() == 2 && words[0].kind == ml::Lexeme::Kind::name && is_bound(name) &&
        !changed_.contains(name)) {
      made_.reply = name;
      return;
    }
    made_.reply = kReply;
    action_ << "\n  val " << kReply << " = " << value;
    reply_example_ = (JoinedCode() << "let" << action_.as("") << "\nin " << kReply << " end")
                         .as(element("reply"));
  }

  bool is_bound(const std::string& name) const {
    return bound_.contains(name) || states_.contains(name) ||
           (around_.variables.contains(name) && !declared_.contains(name));
  }

  [[noreturn]] void refuse_name(const Named& named, bool wants_state) const {
    if (around_.places.contains(named.name)) {
      throw InputError(named.where, fmt::format("'{}' is a {}", named.name,
                                                wants_state ? "place: use 'take' and 'put'"
                                                            : "state: use 'when' and 'set'"));
    }
    const auto name_of = [](const auto& place) -> auto& { return place.first; };
    throw InputError(named.where,
                     fmt::format("this page has no {} '{}'{}", wants_state ? "state" : "place",
                                 named.name, suggestion(named.name, around_.places, name_of)));
  }

  void add_arc(const Clause& clause) {
    const auto& [word, named, code] = clause;
    const auto place = around_.places.find(named.name);
    if (place == around_.places.end() || state_called(named.name) != nullptr)
      refuse_name(named, false);
    const auto kind = static_cast<Net::Arc::Kind>(std::ranges::find(kArcWords, word) - kArcWords);
    const bool is_only_delay = code.text.starts_with("@+");
    Text inscription = (JoinedCode() << (is_only_delay ? "()" : "") << code)
                           .as(fmt::format("'{} {}' in '{}'", word, named.name, written_.name));
    transition_.arcs.push_back({kind, place->second, std::move(inscription)});
  }

  void add_field(const Named& named) {
    const bool is_state = state_called(named.name) != nullptr;
    if (is_state && written_.role == Role::input) declare(named);
    if (is_state) states_.try_emplace(named.name, named.where);
    if (!is_bound(named.name)) {
      throw InputError(named.where,
                       fmt::format("give '{0}' a colour set, as in ({0} : INT)", named.name));
    }
    if (std::ranges::count(made_.fields, named.name, &Interface::Field::name) > 0)
      throw InputError(named.where, fmt::format("'{}' is listed twice", named.name));
    made_.fields.push_back(
        {named.name, named.name + (changed_.contains(named.name) ? kNewValue : "")});
  }

  void add_state_arcs() {
    using enum Net::Arc::Kind;
    std::vector<Net::Variable> own = std::exchange(transition_.variables, {});
    for (auto& [name, where] : states_) {
      const std::uint32_t place = around_.places.at(name);
      const Text& colours = state_called(name)->colours;
      const auto change = changed_.find(name);
      where.element = fmt::format("'{}' in '{}'", name, written_.name);
      add_variable(name, colours);
      transition_.arcs.push_back({change == changed_.end() ? both : input, place, {name, where}});
      if (change == changed_.end()) continue;
      change->second.element = fmt::format("'set {}' in '{}'", name, written_.name);
      transition_.variables.push_back({name + kNewValue, colours});
      transition_.arcs.push_back({output, place, {name + kNewValue, change->second}});
    }
    // They come last, since their types may be inferred from the states.
    std::ranges::move(own, std::back_inserter(transition_.variables));
  }

  // In CPN Tools, an equation may give a variable a value outside its colour set.
  void keep_in_sets() {
    Names equated;
    for (const Text& condition : conditions_) {
      const std::vector<ml::Lexeme> words = ml::split_lexemes(condition.text);
      if (std::ranges::any_of(words, [](const ml::Lexeme& word) { return word.is("="); }))
        equated.merge(cpn::names_in(condition.text));
    }
    for (const Net::Variable& own : transition_.variables) {
      if (!equated.contains(own.name) || states_.contains(own.name)) continue;
      conditions_.push_back(
          {fmt::format("{}.legal {}", own.colours.text, own.name), written_.where});
    }
  }

  // A variable counts only if an inscription mentions it.
  void finish_guard() {
    if (around_.for_editor) keep_in_sets();
    Names all = bound_;
    for (const Named& named : written_.head) all.insert(named.name);
    for (const std::string& name : all) {
      const bool is_own = bound_.contains(name) && !around_.for_editor;
      if (is_own || states_.contains(name) || !mentioned_early_.insert(name).second) continue;
      conditions_.push_back({fmt::format("{0} = {0}", name), written_.where});
    }
    JoinedCode guard;
    const bool is_list = conditions_.size() > 1;
    for (const Text& condition : conditions_)
      guard << (guard.empty() ? (is_list ? "[" : "") : ",\n ") << condition;
    transition_.guard = (guard << (is_list ? "]" : "")).as(element("condition"));
  }

  void finish_code() {
    if (action_.empty()) return;
    if (!transition_.code.text.empty()) {
      throw InputError(transition_.code.where,
                       "'code' takes the place of 'let', 'set' and a computed 'reply'; use one or "
                       "the other");
    }
    std::vector<std::string> inputs, outputs, results;
    for (const std::string& name : mentioned_by_code_) {
      if (is_bound(name) && (bound_.contains(name) || mentioned_early_.contains(name)))
        inputs.push_back(name);
    }
    for (const auto& [name, where] : changed_) {
      results.push_back(name);
      outputs.push_back(name + kNewValue);
    }
    if (made_.reply == kReply) {
      results.emplace_back(kReply);
      outputs.emplace_back(kReply);
      transition_.variables.push_back({kReply, {}, reply_example_});
    }
    const std::string head = fmt::format("input ({});\noutput ({});\naction let",
                                         fmt::join(inputs, ", "), fmt::join(outputs, ", "));
    transition_.code = (JoinedCode() << head << action_.as("")
                                     << fmt::format("\nin ({}) end", fmt::join(results, ", ")))
                           .as(element("effect"));
  }

  const WrittenTransition& written_;
  const Surroundings& around_;
  BuiltTransition made_;
  Net::Transition& transition_ = made_.transition;

  Names declared_, singles_;
  Names bound_;         // its own variables that have a value before the code runs
  Names needed_early_;  // by the guard, the arcs or the head
  Names mentioned_early_, mentioned_by_code_;
  std::map<std::string, Location> states_, changed_;
  std::vector<Text> conditions_;
  JoinedCode action_;
  Text reply_example_;
};

}  // namespace

JoinedCode& JoinedCode::operator<<(std::string_view glue) {
  joined_.text += glue;
  return *this;
}

JoinedCode& JoinedCode::operator<<(const Text& piece) {
  Location& where = joined_.where;
  if (where.line == 0) where = {piece.where.file, piece.where.line, "", piece.where.column};
  const std::size_t shift = joined_.text.size();
  for (const auto& [begin, end, line, column] : piece.where.pieces)
    where.pieces.push_back({begin + shift, end + shift, line, column});
  joined_.text += piece.text;
  return *this;
}

Text JoinedCode::as(std::string element) const {
  Text text = joined_;
  text.where.element = std::move(element);
  return text;
}

BuiltTransition build_transition(const WrittenTransition& written, const Surroundings& around) {
  return TransitionBuilder(written, around).build();
}

}  // namespace trawl::cnet
