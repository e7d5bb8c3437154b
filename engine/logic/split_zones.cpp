#include "engine/logic/split_zones.hpp"

#include <algorithm>
#include <vector>

#include "engine/graph/zoned_graph.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/timed_chart.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"

namespace trawl {
namespace {

using Op = Formula::Op;

void split_by_action(const Action& action, ZonedGraph& zoned) {
  zoned.split_by_step([&](const Step& step) { return action.is_taken_by(step); });
}

template <class Test>
StateSet members_where(const StateSet& set, const Test& test) {
  StateSet states(set.state_count());
  for (const StateId state : set.members()) {
    if (test(state)) states.insert(state);
  }
  return states;
}

// One split towards agreement on a fair `EG a`, or false if there is agreement. There is if each
// point of a state on a fair cycle can do among those states all that the state can: go on, take
// each fair action, and leave a weakly fair one disabled.
bool split_by_fair_cycles(const StateSet& a, const FairnessConstraints& fairness, ZonedGraph& zoned,
                          Job& job) {
  const Graph graph = zoned.graph();
  const FairCycles cycles(graph, Unfolded::within(a, graph, job), &fairness, job);
  const StateSet fair = members_where(a, [&](StateId state) { return cycles.passes(state); });
  const auto with_edge = [&](const auto& is_wanted) {
    return members_where(fair, [&](StateId state) {
      bool has_one = false;
      for (const EdgeId edge : graph.edges(state)) has_one = has_one || is_wanted(edge);
      return has_one;
    });
  };
  const auto split_by_taking = [&](const Action& action) {
    const auto takes = [&](EdgeId edge) {
      return action.is_taken_by(graph.step_of(edge)) && fair.contains(graph.target(edge));
    };
    return zoned.split_by_edge(takes) || zoned.split_by_until(fair, with_edge(takes));
  };
  const auto split_by_disabling = [&](const Action& action) {
    const StateSet enabling =
        with_edge([&](EdgeId edge) { return action.is_taken_by(graph.step_of(edge)); });
    const auto is_cut = [&](LabelId cut) { return action.is_taken_by(graph.cut_steps()[cut]); };
    return zoned.split_by_until(fair, members_where(fair, [&](StateId state) {
                                  return !enabling.contains(state) &&
                                         std::ranges::none_of(graph.cuts(state), is_cut);
                                }));
  };
  const auto can_stay = [&](StateId state) { return fair.contains(state) || graph.is_dead(state); };
  return zoned.split_by_next(fair) || std::ranges::any_of(fairness.weak, split_by_taking) ||
         std::ranges::any_of(fairness.strong, split_by_taking) ||
         std::ranges::any_of(fairness.weak, split_by_disabling) ||
         zoned.split_by_until(a, members_where(a, can_stay));
}

// The points already agree on the node's operands.
void split_by(const Formula& formula, const Formula::Node& node, ZonedGraph& zoned, Job& job) {
  const auto operand = [&](std::size_t number) {
    return CtlChecker(zoned.graph(), job).check(formula.part(node.operands[number])).states();
  };
  if (node.op == Op::enabled) {
    split_by_action({node.transitions, node.text}, zoned);
  } else if (node.op == Op::exists_next) {
    zoned.split_by_next(operand(0));
  } else if (node.op == Op::exists_until && node.deadline) {
    const std::optional cut_to_goal =
        node.operands.size() > 2 ? std::optional(operand(2)) : std::nullopt;
    zoned.split_along(zoned.reaching_within(operand(0), operand(1),
                                            cut_to_goal ? &*cut_to_goal : nullptr,
                                            as_duration(*node.deadline)));
  } else if (node.op == Op::exists_until) {
    zoned.split_by_until(operand(0), operand(1));
  } else if (node.op == Op::exists_globally && node.deadline) {
    zoned.split_along(zoned.outlasting(operand(0), as_duration(*node.deadline)));
  } else if (node.op == Op::exists_globally && node.fairness) {
    while (split_by_fair_cycles(operand(0), *node.fairness, zoned, job)) job.check();
  } else if (node.op == Op::exists_globally) {
    zoned.split_by_globally(operand(0));
  }
}

// Whether a fair action is enabled is asked of each point, as it is by the atom `enabled`.
void split_by_fair_actions(const Formula& formula, ZonedGraph& zoned) {
  const auto fair = std::ranges::find_if(
      formula.nodes(), [](const Formula::Node& node) { return node.fairness && !node.deadline; });
  if (fair == formula.nodes().end()) return;
  for (const Action& action : fair->fairness->weak) split_by_action(action, zoned);
  for (const Action& action : fair->fairness->strong) split_by_action(action, zoned);
}

}  // namespace

std::optional<Graph> split_zones_for(const Graph& graph, std::span<const Formula> formulas,
                                     Job& job) {
  const std::size_t clocks = std::ranges::any_of(formulas, &Formula::has_deadlines) ? 1 : 0;
  if (formulas.empty() || most_timers_in(graph) + clocks < 2) return std::nullopt;
  ZonedGraph zoned(graph, job);
  for (const Formula& formula : formulas) {
    split_by_fair_actions(formula, zoned);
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
