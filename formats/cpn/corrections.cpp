#include "formats/cpn/corrections.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <fmt/core.h>

#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cpn {
namespace {

using Lexemes = std::vector<ml::Lexeme>;
using Names = std::initializer_list<std::string_view>;
using FlatNet = coloured::Net;

// Library names whose results have changed. A structure stands for all of its members.
// clang-format off
constexpr std::string_view kChangedNames[]{
    "sort", "sort_ms", "unique_sort", "ListMergeSort", "TMS", "---", "student", "gamma", "closeIn",
    "input_ms", "Random", "CPN'Random", "RandomValues", "Math", "Substring", "StringCvt", "Array2",
    "Word", "Word8", "Word31", "Word32", "LargeWord", "Int32", "OS", "exnMessage", "exnName",
    "fromString", "scan", "scanStream", "fmt", "toCString", "Real.toString", "Char.toString",
    "String.toString", "Time", "SMLTime", "RealToIntInf", "IntInfToReal", "Int.sameSign", "IntInf.pow",
    "Real.rem", "realMod", "Real.split", "realFloor", "realCeil", "realTrunc", "realRound",
    "isSubstring", "mapEq", "appEq", "foldlEq", "allEq", "Vector.update", "Array.find",
    "Array.findi", "Array.exists", "Array.all", "ModelTime.toString", "ModelTime.mkstr",
    "CPN'Time.toString", "CPN'Time.mkstr"};
// clang-format on

bool is_beyond_ascii(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte > 127; });
}

// What a piece of CPN ML names, outside its comments and strings.
class Wording {
 public:
  void add(std::string_view text, bool is_code_segment = false) {
    Lexemes lexemes = ml::split_lexemes(text);
    if (is_code_segment && lexemes.front().is("input")) lexemes.erase(lexemes.begin());
    for (const ml::Lexeme& lexeme : lexemes) {
      strings_beyond_ascii |=
          lexeme.kind == ml::Lexeme::Kind::string && is_beyond_ascii(lexeme.text);
      if (!lexeme.is(lexeme.text)) continue;
      whole_.insert(lexeme.text);
      for (std::size_t at = 0; at <= lexeme.text.size();) {
        const std::size_t end = std::min(lexeme.text.find('.', at), lexeme.text.size());
        parts_.insert(lexeme.text.substr(at, end - at));
        at = end + 1;
      }
    }
    texts_.push_back(std::move(lexemes));
  }

  // A member counts too where its structure stands alone, since the code may open or rename it.
  bool has(std::string_view name) const {
    const std::size_t dot = name.find('.');
    if (dot == name.npos) return parts_.contains(name);
    return whole_.contains(name) ||
           (whole_.contains(name.substr(0, dot)) && parts_.contains(name.substr(dot + 1)));
  }
  bool has_any(Names names) const {
    return std::ranges::any_of(names, [this](std::string_view name) { return has(name); });
  }

  bool has_unqualified(std::string_view name) const { return whole_.contains(name); }

  // Whether the code may name a function of a colour set. The name "set_" stands for every field's.
  bool has_colour_function(std::string_view function) const {
    return std::ranges::any_of(whole_, [&](std::string_view name) {
      const std::size_t dot = name.rfind('.');
      if (dot == name.npos ? !has("open")
                           : name.starts_with("TextIO.") || name.starts_with("String."))
        return false;
      const std::string_view member = dot == name.npos ? name : name.substr(dot + 1);
      return function.ends_with('_') ? member.starts_with(function) : member == function;
    });
  }

  // Whether some text has these lexemes in a row. "" stands for any one.
  bool has_run(Names run) const {
    const auto fits = [](const ml::Lexeme& l, std::string_view w) { return w.empty() || l.is(w); };
    return std::ranges::any_of(texts_, [&](const Lexemes& text) {
      return std::search(text.begin(), text.end(), run.begin(), run.end(), fits) != text.end();
    });
  }

  // Only a handler with one rule, for another exception by name, is sure to let Overflow pass.
  bool may_handle_overflow() const {
    for (const Lexemes& text : texts_) {
      for (auto at = text.begin(); at != text.end(); ++at) {
        if (!at->is("handle")) continue;
        const std::string& name = at[1].text;
        const bool other =
            has_run({"exception", name}) || std::ranges::count(kExceptions, name) != 0;
        const auto is_bar = [](const ml::Lexeme& lexeme) { return lexeme.is("|"); };
        if (!other || has("Overflow") || std::any_of(at, text.end(), is_bar)) return true;
      }
    }
    return false;
  }

  bool strings_beyond_ascii = false;

 private:
  static constexpr std::string_view kExceptions[]{"Bind",  "Chr",       "Div",     "Domain",
                                                  "Empty", "Fail",      "Match",   "Option",
                                                  "Size",  "Subscript", "Subtract"};

  std::vector<Lexemes> texts_;
  std::set<std::string, std::less<>> whole_, parts_;
};

void add_texts(const FlatNet::Transition& transition, Wording& code) {
  for (const coloured::Text* text : {&transition.guard, &transition.delay, &transition.priority}) {
    code.add(text->text);
  }
  code.add(transition.code.text, true);
  for (const FlatNet::Arc& arc : transition.arcs) code.add(arc.inscription.text);
}

Wording wording_of(const coloured::CompiledNet& net, const std::vector<std::string>& code_files) {
  Wording code;
  for (const std::string& text : code_files) code.add(text);
  for (const auto& [name, value] : net.settings.overrides) code.add(value);
  for (const coloured::Text& declaration : net.source.declarations) code.add(declaration.text);
  for (const FlatNet::Place& place : net.source.places) code.add(place.initial.text);
  for (const FlatNet::Transition& transition : net.source.transitions) add_texts(transition, code);
  return code;
}

void add_library_corrections(const Wording& code, Corrections& out) {
  for (const std::string_view name : kChangedNames) {
    if (code.has(name))
      out.push_back({1, std::string(name) + " now does what it does in CPN Tools"});
  }
  if (code.has("exception") && code.has("handle") && code.has_any({"let", "functor"})) {
    out.push_back({1, "each evaluation of a local exception's declaration now makes a new one"});
  }
  if (code.has("sig") && code.has("val") && code.has_any({"datatype", "exception"})) {
    out.push_back({1, "a constructor that a signature specifies by val is now a value"});
  }
  if (code.has("@") && code.has_any({"@+", "@++"}) && code.has_any({"fun", "fn", "case", "let"})) {
    out.push_back({1, "a token made by @+ no longer fails to match a stamped one in silence"});
  }
}

void add_colour_corrections(const Wording& code, Corrections& out) {
  const auto add_if = [&](bool declared, Names functions) {
    for (const std::string_view name : functions) {
      if (!declared || !code.has_colour_function(name)) continue;
      out.push_back(
          {1, "a colour set's " + std::string(name) + " now does what it does in CPN Tools"});
    }
  };
  const bool bounded = code.has_run({"list", "", "with"}) || code.has_run({"string", "with"});
  add_if(bounded || code.has_any({"union", "subset"}), {"ran"});
  add_if(bounded || code.has("subset"), {"all", "col", "ord"});
  add_if(code.has("subset"), {"size", "base", "legal"});
  add_if(code.has("index") || code.has("handle"), {"col", "ord"});
  add_if(code.has("handle"), {"ran", "all", "size", "set_"});
  add_if(true, {"input"});
  add_if(code.has_any({"intinf", "time", "real"}), {"mkstr", "mkstr_ms"});
  if (code.has_run({"subset", "", "with"})) {
    out.push_back({1, "a subset now has just the values of its list, as in CPN Tools"});
  }
  if ((code.has_run({"unit", "with"}) || code.has_run({"bool", "with"})) &&
      code.has_any({"fun", "fn", "case", "let"})) {
    out.push_back({1, "the names of 'unit with' and 'bool with' are now values, not constructors"});
  }
}

// Without a handler, an overflow ends the run. Code that computes no integer cannot overflow.
void add_integer_corrections(const Wording& code, Corrections& out) {
  if (!code.has_any({"+", "-", "*", "~", "abs", "div", "quot", "floor", "ceil", "round", "trunc",
                     "toInt", "fromLarge", "fromString", "scan"}) &&
      !code.has_colour_function("size") && !code.has_colour_function("ord")) {
    return;
  }
  const std::string reason = "an int now has 31 bits and raises Overflow, as in CPN Tools";
  out.push_back({1, reason, !code.may_handle_overflow()});
}

bool is_part_of(const ml::ColourSet& part, const ml::ColourSet& whole) {
  return &part == &whole || std::ranges::any_of(whole.parts, [&](const ml::ColourSet::Part& inner) {
    return inner.colours != nullptr && is_part_of(part, *inner.colours);
  });
}

// The rules by which the transition now binds or fires otherwise.
std::vector<const char*> changed_rules(const coloured::CompiledNet& net, std::size_t number) {
  const coloured::CompiledTransition& transition = net.transitions[number];
  std::vector<const char*> rules;
  const auto colours_of = [&](ml::VariableId id) { return net.program.variable(id).colours; };
  for (const ml::Conjunct& conjunct : transition.guard.conjuncts) {
    for (const ml::Conjunct::Equation& equation : conjunct.equations) {
      if (equation.binds_any_value &&
          std::ranges::any_of(equation.pattern.variables, &ml::ColourSet::restricted, colours_of)) {
        rules.push_back("a guard's equation now binds values outside a variable's colour set");
      }
    }
  }
  for (const auto& [place, term] : transition.inputs) {
    for (const ml::VariableId id : term.variables) {
      const ml::ColourSet& colours = *colours_of(id);
      if (colours.restricted && !colours.filters_matches &&
          !is_part_of(colours, *net.places[place].colours)) {
        rules.push_back("a pattern no longer tests the items of a list");
      }
    }
  }
  for (const coloured::ArcTerm& output : transition.outputs) {
    if (std::ranges::count(transition.resets, output.place) != 0) {
      rules.push_back("a reset arc now acts after the outputs");
    }
  }
  if (net.time == TimeMode::ignore) return rules;

  const auto timed = [&](std::uint32_t place) { return net.places[place].timed; };
  if (!transition.timed_inhibitors.empty() || std::ranges::any_of(transition.resets, timed)) {
    rules.push_back("inhibitor and reset arcs now see only the tokens that are ready");
  }
  if ((transition.enabling_effects & ml::kReadsTime) != 0) {
    rules.push_back("a guard that reads time () is now tried again when the clock moves");
  }
  using Shape = ml::Term::Shape;
  for (const auto& [place, term] : transition.inputs) {
    if (term.shape == Shape::timed_token || term.shape == Shape::timed_multiset) {
      rules.push_back("a stamp on an input arc is now refused");
    }
  }
  for (const auto& [place, term] : transition.outputs) {
    if (transition.delay &&
        (term.shape == Shape::timed_token || term.shape == Shape::timed_multiset)) {
      rules.push_back("a transition's delay is now added to every timed output");
    }
  }
  return rules;
}

// Reading a stream reads a reference. So a transition that reads none has read no file, unless
// through the function of a subset.
bool may_read_late(const coloured::CompiledNet& net, const Wording& code) {
  return code.has("openIn") && ((net.effects & ml::kReadsReference) != 0 || code.has("subset"));
}

}  // namespace

Corrections corrections_of(const coloured::CompiledNet& net,
                           const std::vector<std::string>& code_files, bool wide_integers) {
  const Wording code = wording_of(net, code_files);
  Corrections found;
  add_library_corrections(code, found);
  add_colour_corrections(code, found);
  if (!wide_integers) add_integer_corrections(code, found);
  for (std::size_t transition = 0; transition < net.source.transitions.size(); ++transition) {
    for (const char* rule : changed_rules(net, transition)) {
      found.push_back(
          {1, fmt::format("{} (transition '{}')", rule, net.source.transitions[transition].name)});
    }
  }
  if (net.source.real_time && code.has_unqualified("toString")) {
    found.push_back({1, "toString of a real time now does what it does in CPN Tools"});
  }
  if (net.source.real_time && net.time == TimeMode::relative)
    found.push_back({3, "relative time now subtracts decimal fractions exactly"});
  if (code.has("+++") && code.has("++")) {
    found.push_back({1, "the first delay in a sum now applies to all that stands before it"});
  }
  if (code.strings_beyond_ascii ||
      (code.has("openIn") && std::ranges::any_of(code_files, is_beyond_ascii))) {
    found.push_back({1, "a string now has one byte for a letter of ISO-8859-1, as in CPN Tools"});
  }
  if (may_read_late(net, code)) {
    found.push_back({1, "the model may have read a file that the checkpoint does not record"});
  }
  if (!net.references.list.empty()) {
    found.push_back({2, "the references that steps may assign are now part of the state"});
  }
  return found;
}

}  // namespace trawl::cpn
