#include "engine/logic/partial_model.hpp"

#include <utility>
#include <vector>

#include "engine/logic/dead_repeats.hpp"

namespace trawl {
namespace {

// By node: whether it is asked of other states than the initial one.
std::vector<bool> asked_further_on(const Formula& formula) {
  std::vector<Formula::NodeId> operands;
  for (const Formula::Node& node : formula.nodes()) {
    if (!node.is_about_a_path()) continue;
    operands.insert(operands.end(), node.operands.begin(), node.operands.end());
  }
  return formula.needed_by(operands);
}

}  // namespace

std::optional<Formula> surely(const Formula& claim, const Cut& cut) {
  using Op = Formula::Op;
  using NodeId = Formula::NodeId;
  Formula out;
  const NodeId at_cut = out.include(cut.where);
  const NodeId whole = out.negation(at_cut);
  // A new edge may enter a state in passing, which no state at rest shows.
  const bool shows_more = cut.leads_to_new_states || speaks_of_last_step(claim);
  const std::vector<bool> further_on = asked_further_on(claim);
  std::vector<NodeId> sures, maybes;  // by the claim's node
  for (NodeId id = 0; id < claim.nodes().size(); ++id) {
    const Formula::Node& node = claim[id];
    Formula::Node low = node, high = node;
    for (NodeId& operand : low.operands) operand = sures[operand];
    for (NodeId& operand : high.operands) operand = maybes[operand];
    if (node.op == Op::negation) std::swap(low, high);
    const auto way_to_cut = [&](NodeId through) { return out.all_of({through, at_cut}); };

    if (node.op == Op::exists_until) {
      const bool asks_for_any_state = claim[node.operands[0]].is_true() && !further_on[id];
      if (shows_more || !asks_for_any_state)
        high.operands[1] = out.any_of({high.operands[1], way_to_cut(high.operands[0])});
    } else if (node.op == Op::exists_globally) {
      const NodeId goes_on = out.any_of({whole, out.negation(out.add({Op::deadlock}))});
      low.operands[0] = out.all_of({low.operands[0], goes_on});
    }
    NodeId sure = out.add(low);
    NodeId maybe = low.operands == high.operands ? sure : out.add(high);
    if (node.op == Op::deadlock) {
      sure = out.all_of({sure, whole});
    } else if (node.op == Op::enabled || node.op == Op::exists_next) {
      maybe = out.any_of({maybe, at_cut});
    } else if (node.op == Op::exists_globally) {
      const NodeId inside = high.operands[0];
      maybe = out.any_of({maybe, out.until(Paths::some, inside, way_to_cut(inside))});
    }
    sures.push_back(sure);
    maybes.push_back(maybe);
  }
  if (!out.needed_by({&sures.back(), 1})[at_cut]) return std::nullopt;
  return out.part(sures.back());
}

bool survives_more_edges(const Formula& claim) {
  Cut everywhere;
  everywhere.where.constant(true);
  return !surely(claim, everywhere);
}

}  // namespace trawl
