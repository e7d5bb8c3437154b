#include "engine/mutation/operators/coloured_operators.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "engine/models/ml/syntax/lexer.hpp"
#include "engine/mutation/operators/rewrites.hpp"

namespace trawl::mutation {
namespace {

using coloured::Net;
using ArcKind = Net::Arc::Kind;

bool has_code(const coloured::Text& text) { return ml::split_lexemes(text.text).size() > 1; }

std::string arc_name(const Net& net, const Net::Arc& arc) {
  constexpr std::array kKinds{"arc from", "arc to", "double arc with", "inhibitor arc from",
                              "reset arc of"};
  return fmt::format("the {} {}", kKinds[static_cast<int>(arc.kind)], net.places[arc.place].name);
}

// Where the new text first differs.
Location place_of_change(const coloured::Text& old, const std::string& text) {
  return old.where.of_byte(old.text, std::ranges::mismatch(old.text, text).in1 - old.text.begin());
}

// Proposes a copy of the transition, as `edit` leaves it.
template <class Edit>
void propose_copy(const Net& net, ColouredProposals& out, std::uint32_t t, const std::string& what,
                  const Location& where, const Edit& edit) {
  Net::Transition copy = net.transitions[t];
  edit(copy);
  Description description{fmt::format("{}: {}", copy.name, what),
                          where.line != 0 ? where : copy.where};
  out.replace(t, std::move(copy), std::move(description));
}

void propose_marking(const Net& net, ColouredProposals& out, std::uint32_t place,
                     std::string text) {
  const Net::Place& drawn = net.places[place];
  Description description{
      fmt::format("{}: the marking {}", drawn.name, change_of_code(drawn.initial.text, text)),
      drawn.initial.where};
  out.mark(place, std::move(text), std::move(description));
}

// Proposes edit(arcs, position) for each arc whose kind comes before `end`.
template <class Edit>
void for_each_coloured_arc(const Net& net, ColouredProposals& out, std::optional<ArcKind> end,
                           std::string_view what, const Edit& edit) {
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    for (std::size_t at = 0; at < net.transitions[t].arcs.size(); ++at) {
      const Net::Arc& arc = net.transitions[t].arcs[at];
      if (end && arc.kind >= *end) continue;
      propose_copy(net, out, t, fmt::format("{} {}", arc_name(net, arc), what),
                   arc.inscription.where, [&](Net::Transition& copy) { edit(copy.arcs, at); });
    }
  }
}

void omit_coloured_arcs(const Net& net, ColouredProposals& out) {
  for_each_coloured_arc(net, out, std::nullopt, "is omitted",
                        [](auto& arcs, std::size_t at) { arcs.erase(arcs.begin() + at); });
}

void invert_coloured_arcs(const Net& net, ColouredProposals& out) {
  for_each_coloured_arc(net, out, ArcKind::both, "is reversed", [](auto& arcs, std::size_t at) {
    arcs[at].kind = arcs[at].kind == ArcKind::input ? ArcKind::output : ArcKind::input;
  });
}

void double_coloured_arcs(const Net& net, ColouredProposals& out) {
  for_each_coloured_arc(net, out, ArcKind::inhibitor, "weighs double",
                        [](auto& arcs, std::size_t at) { arcs.push_back(arcs[at]); });
}

void omit_coloured_transitions(const Net& net, ColouredProposals& out) {
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    out.replace(t, std::nullopt,
                {net.transitions[t].name + ": it is omitted", net.transitions[t].where});
  }
}

// The types decide which of each list's texts compiles.
void change_coloured_markings(const Net& net, ColouredProposals& out) {
  for (std::uint32_t place = 0; place < net.places.size(); ++place) {
    const coloured::Text& old = net.places[place].initial;
    const std::vector<std::string> texts =
        has_code(old) ? std::vector<std::string>{"", fmt::format("2`({})", old.text),
                                                 fmt::format("2 ** ({})", old.text)}
                      : std::vector<std::string>{"1`()", "1`0", "1`false", "1`\"\"", "1`[]"};
    for (const std::string& text : texts) propose_marking(net, out, place, text);
  }
}

void change_coloured_priorities(const Net& net, ColouredProposals& out) {
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    for (const bool highest : {true, false}) {
      propose_copy(net, out, t,
                   highest ? "it has the highest priority" : "it has the lowest priority", {},
                   [&](Net::Transition& copy) {
                     copy.priority.text = highest ? "~1000000000" : "1000000000";
                   });
    }
  }
}

// The conditions of a guard such as "[a, b]", or else the guard itself.
std::vector<std::string> conditions_of(const coloured::Text& guard) {
  const std::vector<ml::Lexeme> words = ml::split_lexemes(guard.text);
  if (words.size() == 1 || (words.size() == 3 && words[0].is("["))) return {};
  if (!words[0].is("[")) return {guard.text};
  std::vector<std::string> conditions;
  for (std::size_t at = 0, start = 1, depth = 0; at + 1 < words.size(); ++at) {
    const ml::Lexeme& word = words[at];
    if (word.is("[") || word.is("(") || word.is("{")) ++depth;
    if (word.is("]") || word.is(")") || word.is("}")) --depth;
    if (depth == 0 && at + 2 < words.size()) return {guard.text};
    if (depth > 1 || (depth == 1 && !word.is(","))) continue;
    conditions.push_back(guard.text.substr(words[start].offset, word.offset - words[start].offset));
    start = at + 1;
  }
  return conditions;
}

template <bool kNegates>
void change_coloured_guards(const Net& net, ColouredProposals& out) {
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    const coloured::Text& guard = net.transitions[t].guard;
    const std::vector<std::string> conditions = conditions_of(guard);
    for (const std::string& changed : conditions) {
      std::string list;
      for (const std::string& condition : conditions) {
        if (&condition == &changed && !kNegates) continue;
        list += list.empty() ? "" : ", ";
        list += &condition == &changed ? fmt::format("not ({})", condition) : condition;
      }
      propose_copy(
          net, out, t,
          fmt::format("the guard {} is {}", quoted_code(changed), kNegates ? "negated" : "dropped"),
          guard.where.of_byte(guard.text, guard.text.find(changed)),
          [&](Net::Transition& copy) { copy.guard.text = list.empty() ? "" : '[' + list + ']'; });
    }
  }
}

template <Rewrite kKind>
void rewrite_inscriptions(const Net& net, ColouredProposals& out) {
  NamedConstants constants;
  for (const coloured::Text& text : net.declarations) add_ml_constants(text.text, constants);
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    const auto rewrite = [&](const std::string& name, const auto& text_in) {
      const coloured::Text& old = text_in(net.transitions[t]);
      for (const std::string& text : ml_rewrites(old.text, kKind, constants)) {
        propose_copy(net, out, t, fmt::format("in {}, {}", name, change_of_code(old.text, text)),
                     place_of_change(old, text),
                     [&](Net::Transition& copy) { text_in(copy).text = text; });
      }
    };
    rewrite(
        "the guard", [](auto& drawn) -> auto& { return drawn.guard; });
    rewrite(
        "the code", [](auto& drawn) -> auto& { return drawn.code; });
    rewrite(
        "the delay", [](auto& drawn) -> auto& { return drawn.delay; });
    for (std::size_t at = 0; at < net.transitions[t].arcs.size(); ++at) {
      const Net::Arc& arc = net.transitions[t].arcs[at];
      if (arc.kind >= ArcKind::inhibitor) continue;
      rewrite(
          arc_name(net, arc), [at](auto& drawn) -> auto& { return drawn.arcs[at].inscription; });
    }
  }
  for (std::uint32_t place = 0; place < net.places.size(); ++place) {
    for (std::string& text : ml_rewrites(net.places[place].initial.text, kKind, constants)) {
      propose_marking(net, out, place, std::move(text));
    }
  }
}

constexpr ColouredOperator kColouredOperators[]{
    {"omit-arc", omit_coloured_arcs},
    {"invert-arc", invert_coloured_arcs},
    {"change-weight", double_coloured_arcs},
    {"omit-transition", omit_coloured_transitions},
    {"change-marking", change_coloured_markings},
    {"change-priority", change_coloured_priorities},
    {"negate-guard", change_coloured_guards<true>},
    {"drop-guard", change_coloured_guards<false>},
    {"change-relation", rewrite_inscriptions<Rewrite::relation>},
    {"change-operator", rewrite_inscriptions<Rewrite::operation>},
    {"change-constant", rewrite_inscriptions<Rewrite::constant>},
};

}  // namespace

std::span<const ColouredOperator> coloured_operators() { return kColouredOperators; }

}  // namespace trawl::mutation
