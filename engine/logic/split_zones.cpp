#include "engine/logic/split_zones.hpp"

#include <algorithm>
#include <vector>

#include "engine/graph/zoned_graph.hpp"
#include "engine/logic/ctl.hpp"

namespace trawl {
namespace {

// The points already agree on the node's operands.
void split_by(const Formula& formula, const Formula::Node& node, ZonedGraph& zoned, Job& job) {
  const auto operand = [&](std::size_t number) {
    return CtlChecker(zoned.graph(), job).check(formula.part(node.operands[number])).states();
  };
  if (node.op == Formula::Op::exists_next) zoned.split_by_next(operand(0));
  if (node.op == Formula::Op::exists_until) zoned.split_by_until(operand(0), operand(1));
  if (node.op == Formula::Op::exists_globally) zoned.split_by_globally(operand(0));
  if (node.op != Formula::Op::enabled) return;
  zoned.split_by_step([&](const Step& step) {
    if (node.transitions.empty()) return step.input == node.text;
    return std::ranges::find_first_of(step.transitions, node.transitions) != step.transitions.end();
  });
}

}  // namespace

std::optional<Graph> split_zones_for(const Graph& graph, std::span<const Formula> formulas,
                                     Job& job) {
  if (formulas.empty() || most_timers_in(graph) < 2) return std::nullopt;
  ZonedGraph zoned(graph, job);
  for (const Formula& formula : formulas) {
    // The start is one point, so only what a temporal operator asks of other states can disagree.
    std::vector<Formula::NodeId> operands;
    for (const Formula::Node& node : formula.nodes()) {
      if (node.is_about_a_path())
        operands.insert(operands.end(), node.operands.begin(), node.operands.end());
    }
    const std::vector<bool> nested = formula.needed_by(operands);
    for (Formula::NodeId id = 0; id < nested.size(); ++id) {
      if (nested[id]) split_by(formula, formula[id], zoned, job);
    }
  }
  return zoned.is_split() ? std::optional(zoned.graph()) : std::nullopt;
}

// Only a step that involves a timer is possible at some points and not at others.
bool asks_about_points(const Outline& outline, const Formula& formula) {
  if (!has_timers(outline)) return false;
  const auto involves_timers = [&](std::uint32_t transition) {
    const std::vector<std::uint32_t>& reads = outline.transitions[transition].reads;
    return reads.empty() || std::ranges::any_of(reads, [&](std::uint32_t part) {
             return outline.parts[part].name == kDeadlinesPart;
           });
  };
  return std::ranges::any_of(formula.nodes(), [&](const Formula::Node& node) {
    if (node.op != Formula::Op::enabled) return false;
    if (!node.transitions.empty()) return std::ranges::any_of(node.transitions, involves_timers);
    return outline.inputs.empty() ||
           std::ranges::count(outline.parts, "pending." + node.text, &Part::name) != 0;
  });
}

}  // namespace trawl
