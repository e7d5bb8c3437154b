// The criteria `states`, `nodes`, `transitions` and `requirements`.

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/reached.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/active_parts.hpp"
#include "engine/testing/coverage/criteria.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/coverage/pruning.hpp"
#include "engine/testing/coverage/tours.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/goals.hpp"

namespace trawl {
namespace {

// By state: whether a test has to pass it on its way to some other state.
std::vector<bool> on_the_way(const TestGraph& test_graph) {
  const Adjacency& graph = test_graph.graph();
  std::vector<bool> one_way_in(graph.state_count(), true), passed(graph.state_count());
  for (StateId state = 0; state < graph.state_count(); ++state) {
    for (const StateId target : graph.successors(state)) {
      if (target != state && test_graph.parent(target) != state) one_way_in[target] = false;
    }
  }
  for (const StateId state : test_graph.order().subspan(1)) {
    if (one_way_in[state] && test_graph.can_end(state)) passed[test_graph.parent(state)] = true;
  }
  return passed;
}

// The cheapest tests that pass every state, if cycles that they do not touch came free. That is
// the best suite for a graph without cycles, and otherwise a guide and a bound.
Tours tours_through_states(const TestGraph& test_graph, Job& job) {
  // State s becomes a required edge from 2s to 2s + 1, which doubles the cost of every test.
  const Adjacency& graph = test_graph.graph();
  const std::vector<bool> passed = on_the_way(test_graph);
  OwnedGraph split;
  RequiredEdges required;
  std::vector<bool> ends;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    split.targets.push_back(2 * state + 1);
    split.end_state();
    required.push_back(test_graph.can_end(state) && !passed[state]);
    // A loop would cover its state for free, so it leads to a last state with no way out.
    for (const StateId target : graph.successors(state)) {
      split.targets.push_back(2 * (target == state ? graph.state_count() : target));
    }
    split.end_state();
    required.resize(split.targets.size());
    ends.insert(ends.end(), {false, test_graph.is_end(state)});
  }
  split.end_state();
  ends.push_back(false);

  const Tours doubled =
      shortest_tours(TestGraph(split.view(), ends, kUnlimited, job), required, job);
  Tours tours{.least_cost = doubled.least_cost / 2};
  for (std::size_t test = 0; test < doubled.walks.size(); ++test) {
    const Walk walk = doubled.walks[test];
    Path path;
    for (std::size_t i = 1; i < walk.size(); i += 2) {
      path.push_back(walk[i] - test_graph.end_of(path) - 1);
    }
    tours.walks.add(path);
  }
  return tours;
}

// Whether each edge is a transition of its own, as in a flat machine.
bool edges_are_transitions(const Graph& graph) {
  if (graph.steps().size() != graph.edge_count() || !graph.outline().start.transitions.empty())
    return false;
  std::vector<bool> met(graph.outline().transitions.size());
  for (const Step& step : graph.steps()) {
    if (step.transitions.size() != 1 || met[step.transitions[0]]) return false;
    met[step.transitions[0]] = true;
  }
  return true;
}

Goals requirement_goals(const Graph& graph, const std::vector<Requirement>& requirements,
                        const std::vector<CoverageCondition>& conditions) {
  std::vector<std::vector<Goal>> by_transition(graph.outline().transitions.size());
  std::vector<std::pair<Goal, const CoverageCondition*>> by_state;
  Goals goals{.count = requirements.size()};
  for (Goal goal = 0; goal < goals.count; ++goal) {
    for (const std::uint32_t fired : requirements[goal].transitions) {
      by_transition[fired].push_back(goal);
    }
    if (conditions[goal].names_states()) by_state.emplace_back(goal, &conditions[goal]);
    if (conditions[goal].met_at_start()) goals.at_start.push_back(goal);
  }
  for (const std::uint32_t fired : graph.outline().start.transitions) {
    goals.at_start.insert(goals.at_start.end(), by_transition[fired].begin(),
                          by_transition[fired].end());
  }
  goals.along = [&graph, by_transition, by_state](EdgeId edge, std::vector<Goal>& out) {
    for (const std::uint32_t fired : graph.step_of(edge).transitions) {
      out.insert(out.end(), by_transition[fired].begin(), by_transition[fired].end());
    }
    for (const auto& [goal, shown] : by_state) {
      if (shown->met_along(edge)) out.push_back(goal);
    }
  };
  return goals;
}

}  // namespace

Achieved state_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  const TestGraph test_graph(graph, options, job);
  const Goals goals{graph.state_count(), {kInitialState}, [&](EdgeId edge, std::vector<Goal>& out) {
                      out.push_back(graph.target(edge));
                    }};
  // The flow is worth having only where it is exact.
  constexpr std::size_t kMostStates = 30'000, kMostEdges = 500'000;
  const bool guided = test_graph.can_end(kInitialState) && graph.state_count() <= kMostStates &&
                      graph.edge_count() <= kMostEdges;
  const Tours guide = guided ? tours_through_states(test_graph, job) : Tours{};
  const Covering suite = cover_goals(test_graph, goals, guide.walks, job);
  suite.walks.send(sink);

  Achieved achieved = achieved_by(suite.covered, [&](Goal goal) { return graph.state_name(goal); });
  if (guided && (options.max_length == kUnlimited || achieved.infeasible == 0)) {
    achieved.least_cost = guide.least_cost;
  }
  for (const std::uint32_t part : unreached_states(graph, job)) {
    ++achieved.required;
    add_infeasible(achieved, [&] { return graph.outline().parts[part].name; });
  }
  return achieved;
}

Covering cover_nodes(const Graph& graph, const TestGraph& test_graph,
                     const TestOptions& /*options*/, Job& job) {
  const Outline& outline = graph.outline();
  const std::vector<std::uint32_t> nodes = nodes_of(outline);
  std::vector<Goal> by_part(outline.parts.size());
  for (Goal goal = 0; goal < nodes.size(); ++goal) by_part[nodes[goal]] = goal;
  std::optional<ActiveParts> active;
  if (!outline.notes_entered) active.emplace(graph, job);
  const auto along = [&](EdgeId edge, std::vector<Goal>& out) {
    const Step& step = edge == kNoEdge ? outline.start : graph.step_of(edge);
    for (const std::uint32_t part : active ? active->along(edge) : std::span(step.entered))
      out.push_back(by_part[part]);
  };
  Goals goals{.count = nodes.size(), .along = along};
  along(kNoEdge, goals.at_start);
  return cover_goals(test_graph, goals, {}, job);
}

Achieved node_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  const Covering suite = cover_nodes(graph, TestGraph(graph, options, job), options, job);
  suite.walks.send(sink);
  const std::vector<std::uint32_t> nodes = nodes_of(graph.outline());
  return achieved_by(suite.covered,
                     [&](Goal goal) { return graph.outline().parts[nodes[goal]].name; });
}

Covering cover_transitions(const Graph& graph, const TestGraph& test_graph,
                           const TestOptions& /*options*/, Job& job) {
  const std::vector<std::uint32_t>& first = graph.outline().start.transitions;
  const Goals goals{.count = graph.outline().transitions.size(),
                    .at_start = {first.begin(), first.end()},
                    .along = [&](EdgeId edge, std::vector<Goal>& out) {
                      const std::vector<std::uint32_t>& fired = graph.step_of(edge).transitions;
                      out.insert(out.end(), fired.begin(), fired.end());
                    }};
  return cover_goals(test_graph, goals, {}, job);
}

Achieved transition_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                          Job& job) {
  const std::vector<Transition>& transitions = graph.outline().transitions;
  const auto name = [&](Goal goal) { return transitions[goal].name; };
  const TestGraph test_graph(graph, options, job);
  if (!edges_are_transitions(graph)) {
    const Covering suite = cover_transitions(graph, test_graph, options, job);
    suite.walks.send(sink);
    return achieved_by(suite.covered, name);
  }
  std::vector<bool> covered(transitions.size());
  for (const StateId state : test_graph.order()) {
    for (const EdgeId edge : graph.edges(state)) {
      covered[graph.step_of(edge).transitions[0]] = test_graph.usable(state, edge);
    }
  }
  Achieved achieved = achieved_by(covered, name);
  achieved.least_cost = edge_tests(graph, options, sink, job).least_cost;
  return achieved;
}

Covering cover_requirements(const Graph& graph, const TestGraph& test_graph,
                            const TestOptions& options, Job& job) {
  const std::vector<Requirement> requirements = all_requirements(graph.outline(), options);
  const std::vector<CoverageCondition> conditions = coverage_conditions(graph, requirements, job);
  const Goals goals = requirement_goals(graph, requirements, conditions);

  // A formula about a whole run gets its witness as a test, and the other tests take up the rest.
  Walks walks;
  for (const CoverageCondition& shown : conditions) {
    for (Path& witness : shown.witnesses(test_graph)) {
      test_graph.lead_out(witness);
      walks.add(witness);
    }
  }
  const Walks rest = cover_goals(test_graph, goals, {}, job).walks;
  for (std::size_t test = 0; test < rest.size(); ++test) walks.add(rest[test]);

  std::vector<bool> covered(goals.count);
  const auto coverage_of = [&](Walk walk, std::vector<RequirementBits>& out) {
    std::vector<Goal> found = goals.at_start;
    for (const EdgeId edge : walk) goals.along(edge, found);
    for (Goal goal = 0; goal < goals.count; ++goal) {
      if (conditions[goal].witnessed_by(walk)) found.push_back(goal);
    }
    for (const Goal goal : found) {
      covered[goal] = true;
      out.push_back(RequirementBits::only(goal));
    }
  };
  std::vector<RequirementBits> unused;
  if (walks.size() == 1) coverage_of(walks[0], unused);
  drop_needless(walks, goals.count, coverage_of, job);
  return {std::move(walks), std::move(covered)};
}

Achieved requirement_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                           Job& job) {
  const RequirementGoals goals(graph, options, job);
  const Covering suite =
      cover_requirements(graph, TestGraph(graph, options, job), goals.options(), job);
  suite.walks.send(sink);
  Achieved achieved =
      achieved_by(goals.covered(suite.covered), [&](Goal goal) { return goals.id(goal); });
  achieved.vacuous = goals.vacuous();
  if (goals.size() == 0)
    achieved.notes.push_back(fmt::format("The model has no requirements; {} names a file of them.",
                                         spelled(Setting::requirements)));
  return achieved;
}

}  // namespace trawl
