#include "engine/testing/partial/unreachable_goals.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/logic/proof/prover.hpp"
#include "engine/logic/restriction/restricted_model.hpp"

namespace trawl {
namespace {

// By goal: the conditions of which one holds in each state where it is met, or is about to be.
std::vector<std::vector<Formula>> ways_to_meet(const Aims& aims, const std::vector<bool>& wanted) {
  std::vector<std::vector<Formula>> ways(aims.size());
  const auto add_all = [&](const std::vector<std::vector<Goal>>& goals, const auto& write) {
    for (std::uint32_t id = 0; id < goals.size(); ++id) {
      for (const Goal goal : goals[id]) {
        if (wanted[goal]) write(ways[goal].emplace_back(), id);
      }
    }
  };
  add_all(aims.by_transition, [](Formula& way, std::uint32_t transition) {
    way.add({.op = Formula::Op::enabled, .transitions = {transition}});
  });
  add_all(aims.by_entered, [](Formula& way, std::uint32_t part) {
    way.add({.op = Formula::Op::entered, .part = part});
  });
  add_all(aims.by_held, [](Formula& way, std::uint32_t part) {
    way.compare({.terms = {{.quantity = {.part = part}}}}, Relation::greater, {});
  });
  for (const auto& [goal, formula] : aims.conditions) ways[goal].push_back(formula);
  return ways;
}

}  // namespace

std::vector<bool> unreachable_goals(const ModelPtr& model, const Aims& aims,
                                    std::vector<bool> wanted, Job& job) {
  constexpr std::uint64_t kStates = 100'000;
  std::vector<bool> unreachable = aims.cut_off;
  for (Goal goal = 0; goal < aims.size(); ++goal) wanted[goal] = wanted[goal] && !unreachable[goal];
  for (const Goal goal : aims.by_whole_runs) wanted[goal] = false;

  const std::vector<std::vector<Formula>> ways = ways_to_meet(aims, wanted);
  std::vector<Goal> goals;
  std::vector<Formula> conditions;
  for (Goal goal = 0; goal < aims.size(); ++goal) {
    if (!wanted[goal]) continue;
    goals.push_back(goal);
    Formula& any = conditions.emplace_back();
    std::vector<Formula::NodeId> roots;
    for (const Formula& way : ways[goal]) roots.push_back(any.include(way));
    any.any_of(std::move(roots));
  }
  // A goal may speak of the clock that a horizon has added.
  const ModelPtr whole = model->is_restricted() ? whole_of(*model) : model;
  if (!whole || whole->outline().parts.size() != model->outline().parts.size()) return unreachable;
  const std::vector<Proof> proofs =
      prove(whole, conditions, std::min(kStates, job.max_states()), job);
  for (std::size_t at = 0; at < goals.size(); ++at)
    unreachable[goals[at]] = proofs[at].ceiling.has_value();
  return unreachable;
}

}  // namespace trawl
