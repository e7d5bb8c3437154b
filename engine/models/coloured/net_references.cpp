#include "engine/models/coloured/net_references.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

Expressions expressions_of(const ml::Term& term) {
  Expressions all{&term.value};
  if (term.count) all.push_back(&*term.count);
  for (const ml::Expression& delay : term.delays) all.push_back(&delay);
  return all;
}

// By output, and last the delay: what runs after the code segment, in no defined order.
std::vector<Expressions> unordered_expressions(const CompiledTransition& transition) {
  std::vector<Expressions> all;
  all.reserve(transition.outputs.size() + 1);
  for (const ArcTerm& output : transition.outputs) all.push_back(expressions_of(output.term));
  all.push_back(transition.delay ? Expressions{&*transition.delay} : Expressions{});
  return all;
}

// The terms of one arc share their location, and run from left to right.
std::vector<std::uint32_t> own_references(const CompiledNet& net, const Expressions& own,
                                          const std::vector<Expressions>& unordered) {
  std::vector<std::uint32_t> references;
  for (const ml::Expression* each : own)
    std::ranges::copy(net.use_of(*each).assigned, std::back_inserter(references));
  sort_unique(references);
  for (const Expressions& others : unordered) {
    for (const ml::Expression* other : others) {
      if (references.empty() || other->where == own.front()->where) continue;
      for (const std::uint32_t touched : net.use_of(*other).touched)
        std::erase(references, touched);
    }
  }
  return references;
}

// Leaving a delay out must not change what the rest of the net sees.
void refuse_lost_assignments(CompiledNet& net) {
  std::vector<bool> touched(net.references.list.size());
  for (const CompiledTransition& transition : net.transitions) {
    for (const std::uint32_t reference : transition.touched) touched[reference] = true;
  }
  for (const CompiledTransition& transition : net.transitions) {
    for (const ml::Expression& delay : transition.ignored_delays) {
      for (const std::uint32_t reference : net.program.reference_use(delay).assigned) {
        if (!touched[reference]) continue;
        throw InputError(
            *delay.where,
            fmt::format("a delay is not evaluated without time, but this one can assign '{}', "
                        "which other inscriptions use; move the assignment to a code segment",
                        net.references.list[reference].name));
      }
    }
  }
}

}  // namespace

Expressions enabling_expressions(const CompiledTransition& transition) {
  Expressions all;
  for (const ml::Conjunct& conjunct : transition.guard.conjuncts) {
    all.push_back(&conjunct.test);
    for (const auto& equation : conjunct.equations) all.push_back(&equation.source);
  }
  for (const ArcTerm& input : transition.inputs)
    std::ranges::copy(expressions_of(input.term), std::back_inserter(all));
  return all;
}

Expressions all_expressions(const CompiledTransition& transition) {
  Expressions all = enabling_expressions(transition);
  if (transition.code) all.push_back(&transition.code->action);
  for (const Expressions& some : unordered_expressions(transition))
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

void store_references(CompiledNet& net) {
  Expressions steps;
  for (const CompiledTransition& transition : net.transitions) {
    std::ranges::copy(all_expressions(transition), std::back_inserter(steps));
    for (const ml::Expression& delay : transition.ignored_delays) steps.push_back(&delay);
  }
  net.references = net.program.store_references(steps);
  for (CompiledTransition& transition : net.transitions) note_references(net, transition);
  refuse_lost_assignments(net);
  if (net.references.assigns_others || !net.references.list.empty()) net.effects |= ml::kAssigns;
}

void note_references(CompiledNet& net, CompiledTransition& transition) {
  if (net.references.list.empty()) return;
  for (const ml::Expression* each : all_expressions(transition)) {
    const ml::ReferenceUse& use = net.reference_uses[each->function.bits()] =
        net.program.reference_use(*each);
    for (const std::uint32_t reference : use.touched) insert_sorted(transition.touched, reference);
    for (const std::uint32_t reference : use.assigned)
      insert_sorted(transition.assigned, reference);
  }
  transition.enabling_touches = std::ranges::any_of(
      enabling_expressions(transition),
      [&](const ml::Expression* each) { return !net.use_of(*each).touched.empty(); });
  if (transition.touched.empty()) return;
  const std::vector<Expressions> unordered = unordered_expressions(transition);
  for (const Expressions& own : unordered)
    transition.own_references.push_back(own_references(net, own, unordered));
}

}  // namespace trawl::coloured
