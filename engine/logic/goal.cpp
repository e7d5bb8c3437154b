#include "engine/logic/goal.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace trawl {

bool reads_edges(const Formula& formula, std::span<const Formula::NodeId> conditions) {
  const std::vector<bool> needed = formula.needed_by(conditions);
  for (Formula::NodeId id = 0; id < needed.size(); ++id) {
    const Formula::Op op = formula[id].op;
    if (needed[id] &&
        (op == Formula::Op::enabled || op == Formula::Op::deadlock || op == Formula::Op::cut))
      return true;
  }
  return false;
}

void evaluate_batch(const Model& model, Conditions& conditions, const Batch& states,
                    const Successors* edges, bool initial, std::size_t lanes,
                    const std::function<void(std::size_t)>& use) {
  const auto step_of = [&](StepId id) { return model.step(id); };
  const std::size_t words = model.state_words(), edge_count = edges != nullptr ? edges->size() : 0;
  const std::span<const Cut> cuts = edges != nullptr ? edges->cuts : std::span<const Cut>();
  for (std::size_t first = 0, edge = 0, cut = 0; first < states.size; first += lanes) {
    conditions.clear();
    for (std::size_t i = first; i < std::min(states.size, first + lanes); ++i) {
      conditions.add_state({states.states + i * words, words}, initial);
      for (; edge < edge_count && edges->sources()[edge] == i; ++edge) {
        conditions.add_edge(edges->labels()[edge], step_of);
      }
      for (; cut < cuts.size() && cuts[cut].source == i; ++cut) {
        conditions.add_edge(cuts[cut].label, step_of);
        conditions.mark_cut();
      }
    }
    conditions.evaluate();
    use(first);
  }
}

GoalFinder::GoalFinder(const Model& model, const Goal& goal, std::uint64_t seed)
    : model_(model),
      goal_(goal),
      conditions_(model, goal.formula, {&goal.node, 1}),
      edges_(model.state_words()) {
  if (reads_edges(goal.formula, {&goal.node, 1})) expander_ = model.expander(Edges::every, seed);
}

void GoalFinder::find(const Batch& states, const std::function<void(std::size_t)>& take) {
  edges_.clear();
  if (expander_)
    expander_->expand({states.states, nullptr, states.size, goal_.finding.level}, edges_);
  // A bound tells only the first lane with the greatest value, so its states go one at a time.
  const bool is_bound = goal_.formula[goal_.node].op == Formula::Op::bound;
  const auto pick = [&](std::size_t first) {
    Word lanes = is_bound ? Word{conditions_.greatest(goal_.node).first == goal_.finding.value}
                          : conditions_.lanes(goal_.node);
    for (; lanes != 0; lanes &= lanes - 1) take(first + std::countr_zero(lanes));
  };
  evaluate_batch(model_, conditions_, states, &edges_, goal_.finding.level == 0,
                 is_bound ? 1 : Conditions::kLanes, pick);
}

}  // namespace trawl
