#include "engine/logic/partial_model.hpp"

#include <utility>
#include <vector>

namespace trawl {
namespace {

// A path must not end at a cut. If it is to be fair it must not pass cuts for ever either, since a
// fair action may be enabled there.
void keep_from_cuts(Formula::Node& path, Formula::NodeId whole, Formula& out) {
  using Op = Formula::Op;
  Formula::NodeId& claim = path.operands[0];
  const Formula::NodeId goes_on = out.any_of({whole, out.negation(out.add({Op::deadlock}))});
  if (path.op == Op::exists_path) {
    const Formula::NodeId stays = out.globally(Paths::one, path.fairness ? whole : goes_on);
    claim = out.all_of({claim, path.fairness ? out.finally(Paths::one, stays) : stays});
  } else if (path.fairness) {
    const Formula::NodeId before = claim;
    claim = out.all_of({claim, whole});
    path = {Op::exists_until, {before, out.add(path)}};
  } else {
    claim = out.all_of({claim, goes_on});
  }
}

// What the partial model tells of a state in which the cut holds.
enum class Known { edges, steps, steps_and_cuts };

Formula cut_atom() {
  Formula cut;
  cut.add({Formula::Op::cut});
  return cut;
}

std::optional<Formula> sure_form(const Formula& claim, const Formula& cut, Known known) {
  const bool steps_are_known = known != Known::edges;
  using Op = Formula::Op;
  using NodeId = Formula::NodeId;
  Formula out;
  const NodeId at_cut = out.include(cut);
  const NodeId whole = out.negation(at_cut);
  std::vector<NodeId> sures, maybes;  // by the claim's node
  for (const Formula::Node& node : claim.nodes()) {
    Formula::Node low = node, high = node;
    for (NodeId& operand : low.operands) operand = sures[operand];
    for (NodeId& operand : high.operands) operand = maybes[operand];
    if (node.op == Op::negation) std::swap(low, high);
    const auto way_to_cut = [&](NodeId through) { return out.all_of({through, at_cut}); };

    if (node.op == Op::exists_until && node.deadline && steps_are_known) {
      // A cut step counts only if it comes in time.
      high.operands.resize(3);
      high.operands[2] = way_to_cut(high.operands[0]);
    } else if (node.op == Op::exists_until) {
      high.operands[1] = out.any_of({high.operands[1], way_to_cut(high.operands[0])});
    } else if (node.op == Op::exists_path) {
      high.operands.resize(2, at_cut);
      high.operands[1] = out.any_of({high.operands[1], at_cut});
    }
    // No further edge keeps time from passing.
    if (!steps_are_known && !node.deadline &&
        (node.op == Op::exists_globally || node.op == Op::exists_path))
      keep_from_cuts(low, whole, out);
    NodeId sure = out.add(low);
    NodeId maybe = low.op == high.op && low.operands == high.operands ? sure : out.add(high);
    if ((node.op == Op::deadlock && !steps_are_known) ||
        (node.op == Op::cut && known == Known::steps)) {
      sure = out.all_of({sure, whole});
    } else if (node.op == Op::exists_next ||
               (!steps_are_known && (node.op == Op::enabled || node.op == Op::cut))) {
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

}  // namespace

std::optional<Formula> surely(const Formula& claim, const Formula& cut) {
  return sure_form(claim, cut, Known::edges);
}

std::optional<Formula> surely_despite_cuts(const Formula& claim) {
  return sure_form(claim, cut_atom(), Known::steps_and_cuts);
}

Formula surely_in_part(const Formula& claim) {
  return sure_form(claim, cut_atom(), Known::steps).value_or(claim);
}

bool survives_more_edges(const Formula& claim) {
  Formula everywhere;
  everywhere.constant(true);
  return !surely(claim, everywhere);
}

}  // namespace trawl
