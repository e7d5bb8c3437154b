#include "formats/cpn/steering_monitors.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>
#include <string_view>

#include <fmt/core.h>

#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cpn {
namespace {

using ml::Lexeme;
using FlatMonitor = coloured::Net::Monitor;
using NameSet = std::set<std::string>;
using Words = std::initializer_list<std::string_view>;

// The names in a piece of code, without their structures.
struct Mentions {
  void add(const std::vector<Lexeme>& code, std::size_t at) {
    if (code[at].kind != Lexeme::Kind::name) return;
    const std::string& name = code[at].text;
    const std::string last = name.substr(name.rfind('.') + 1);
    all.insert(last);
    if (at == 0 || !code[at - 1].is("!")) passed.insert(last);
    // An array and a generator of random numbers are references too.
    if (name.starts_with("Array") || name == "array" || name == "Random.rand") all.insert("ref");
    if (name.starts_with("Random.")) all.insert(":=");
  }

  void add(const Mentions& more) {
    all.insert(more.all.begin(), more.all.end());
    passed.insert(more.passed.begin(), more.passed.end());
  }

  void add(std::string_view text) {
    const std::vector<Lexeme> code = ml::split_lexemes(text);
    for (std::size_t at = 0; at < code.size(); ++at) add(code, at);
  }

  bool has_any(Words words) const {
    return std::ranges::any_of(words, [&](auto word) { return all.contains(std::string(word)); });
  }

  NameSet all;
  NameSet passed;  // those that stand anywhere but in `!name`, and so could be assigned
};

// What each declared name mentions. Declarations of one name, in any structure, count as one.
class DeclaredNames {
 public:
  DeclaredNames(const coloured::Net& net, const coloured::Settings& settings)
      : settings_(settings) {
    for (const coloured::Text& declaration : net.declarations) read(declaration.text);
  }

  // Adds what the names that are `followed` mention in their turn.
  Mentions closure(Mentions found, NameSet Mentions::*followed = &Mentions::all) const {
    for (std::size_t before = 0; before != (found.*followed).size();) {
      before = (found.*followed).size();
      for (const auto& [name, mentions] : declared_) {
        if ((found.*followed).contains(name)) found.add(mentions);
      }
    }
    return found;
  }

  bool holds_reference(const std::string& name) const {
    return values_.contains(name) &&
           closure({.passed = {name}}, &Mentions::passed).has_any({"ref"});
  }

 private:
  void read(std::string_view text) {
    const std::vector<Lexeme> code = ml::split_lexemes(text);
    NameSet declaring;
    std::vector<bool> blocks;  // those that `end` will close; true for a `let`
    bool is_function = false;
    for (std::size_t at = 0; at + 1 < code.size(); ++at) {
      const Lexeme& word = code[at];
      if (ml::block_change(word) > 0) blocks.push_back(word.is("let"));
      if (word.is("end") && !blocks.empty()) blocks.pop_back();
      if (word.is("use")) use(code[at + 1].is("(") ? code[at + 2] : code[at + 1]);
      if (std::ranges::count(blocks, true) > 0 ||
          !word.is_any({"val", "globref", "fun", "and", "colset", "var", "structure", "local"})) {
        for (const std::string& name : declaring) declared_[name].add(code, at);
        continue;
      }
      if (!word.is("and")) is_function = word.is("fun");
      declaring.clear();
      if (!word.is_any({"val", "globref", "fun", "and"})) continue;
      // A function's parameters are not declared, but an infix name can stand between them.
      for (; at + 2 < code.size() && !code[at + 1].is("="); ++at) {
        const Lexeme& name = code[at + 1];
        if (name.is(":")) break;
        if (name.kind != Lexeme::Kind::name) continue;
        if (!is_function || declaring.empty() ||
            name.text.find_first_of("!%&$#+-/:<=>?@\\~^|*") == 0) {
          declaring.insert(name.text);
        }
      }
      for (const std::string& name : declaring) {
        if (!is_function) values_.insert(name);
        if (word.is("globref")) declared_[name].all.insert("ref");
      }
    }
  }

  void use(const Lexeme& path) try {
    if (path.kind == Lexeme::Kind::string && files_.insert(path.text).second) {
      read(settings_.read_file(path.text));
    }
  } catch (const InputError&) {  // compiling the declarations reports the file
  }

  const coloured::Settings& settings_;
  std::map<std::string, Mentions> declared_;
  NameSet values_, files_;
};

// Initial markings and priorities are evaluated before any monitor runs.
Mentions mentioned_by_steps(const coloured::Net& net) {
  Mentions mentions;
  for (const coloured::Net::Transition& transition : net.transitions) {
    for (const auto* label : {&transition.guard, &transition.delay, &transition.code}) {
      mentions.add(label->text);
    }
    for (const coloured::Net::Arc& arc : transition.arcs) mentions.add(arc.inscription.text);
  }
  return mentions;
}

// The stop function runs after the last step, so no step sees what it does.
Mentions mentioned_by_monitor(const FlatMonitor& monitor) {
  Mentions mentions;
  for (const coloured::Text* code : {&monitor.auxiliary, &monitor.init, &monitor.predicate,
                                     &monitor.observer, &monitor.action}) {
    mentions.add(code->text);
  }
  return mentions;
}

}  // namespace

void find_steering_monitors(coloured::Net& net, const coloured::Settings& settings, bool allowed) {
  if (std::ranges::all_of(net.monitors, &FlatMonitor::is_disabled)) return;
  const DeclaredNames declared(net, settings);
  const Mentions by_steps = declared.closure(mentioned_by_steps(net));
  for (FlatMonitor& monitor : net.monitors) {
    if (monitor.is_disabled) continue;
    const Mentions own = declared.closure(mentioned_by_monitor(monitor));
    if (!own.has_any({":=", "inc", "dec", "update", "modify", "modifyi", "copy", "copyVec"}))
      continue;
    Mentions by_others;
    for (const FlatMonitor& other : net.monitors) {
      if (other.is_disabled || &other == &monitor) continue;
      by_others.add(mentioned_by_monitor(other));
      by_others.add(other.stop.text);
    }
    by_others = declared.closure(by_others);
    for (const std::string& reference : own.passed) {
      monitor.tells_monitors |=
          by_others.all.contains(reference) && declared.holds_reference(reference);
      if (!by_steps.all.contains(reference) || !declared.holds_reference(reference)) continue;
      monitor.steers = true;
      if (allowed) break;
      throw InputError(monitor.where,
                       fmt::format("it can assign '{}', which the net's inscriptions use, and only "
                                   "a simulation runs monitors; move the assignment to a code "
                                   "segment, or disable the monitor",
                                   reference));
    }
  }
}

}  // namespace trawl::cpn
