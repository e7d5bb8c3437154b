#include "engine/models/coloured/run/binding_groups.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <boost/pending/disjoint_sets.hpp>

#include "engine/models/coloured/net_references.hpp"

namespace trawl::coloured {

ml::Effects effects_of(const std::vector<const ml::Expression*>& expressions) {
  ml::Effects effects = 0;
  for (const ml::Expression* expression : expressions) effects |= expression->effects;
  return effects;
}

std::vector<CompiledTransition> binding_groups_of(const CompiledNet& net,
                                                  std::uint32_t transition) {
  const CompiledTransition& whole = net.transitions[transition];
  const auto& conjuncts = whole.guard.conjuncts;
  // The items are numbered in this order: the variables, the input terms, the conjuncts.
  const std::size_t first_input = whole.variables.size();
  const std::size_t first_conjunct = first_input + whole.inputs.size();
  boost::disjoint_sets_with_storage<> sets(first_conjunct + conjuncts.size());
  const auto join = [&](std::size_t item, const ml::Variables& variables) {
    for (const ml::VariableId id : variables) {
      const std::size_t position = std::ranges::find(whole.variables, id) - whole.variables.begin();
      sets.union_set(item, position);
    }
  };
  std::map<std::uint32_t, std::size_t> first_on_place;
  for (std::size_t item = first_input; const auto& [place, term] : whole.inputs) {
    sets.union_set(item, first_on_place.emplace(place, item).first->second);
    join(item++, term.variables);
  }
  for (std::size_t item = first_conjunct; const ml::Conjunct& conjunct : conjuncts)
    join(item++, conjunct.test.variables);

  std::map<std::size_t, CompiledTransition> parts;
  std::size_t item = 0;
  for (const ml::VariableId id : whole.variables)
    parts[sets.find_set(item++)].variables.push_back(id);
  for (const ArcTerm& input : whole.inputs) parts[sets.find_set(item++)].inputs.push_back(input);
  for (const ml::Conjunct& conjunct : conjuncts)
    parts[sets.find_set(item++)].guard.conjuncts.push_back(conjunct);

  std::vector<CompiledTransition> groups;
  for (auto& [leader, part] : parts) {
    part.plan = plan_bindings(part.inputs, part.guard, part.variables, net.program,
                              net.source.transitions[transition].where, false);
    part.enabling_effects = effects_of(enabling_expressions(part));
    groups.push_back(std::move(part));
  }
  std::ranges::stable_sort(groups, {}, [](const CompiledTransition& part) {
    return std::pair(part.enabling_effects != 0, part.plan.picks.size());
  });
  return groups;
}

}  // namespace trawl::coloured
