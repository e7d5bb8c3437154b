#pragma once

// The criteria that ask for each element of a set to be covered once. `edges` and `switch` are
// postman problems (tours.hpp); for `switch` (Chow, 1978) the graph is a line graph, whose edges
// are chains of the model's edges. `states`, `nodes`, `transitions` and `requirements` are goals
// (goals.hpp). The ordered pairs are covered greedily, and a search for each pair that is left
// covers it or shows that no test can.

#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

Achieved state_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved node_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved edge_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved switch_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved transition_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved requirement_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                           Job& job);
Achieved state_pair_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);
Achieved transition_pair_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                               Job& job);

// The tests of three of these criteria, for a caller that has its own say on where tests may end.
// cover_requirements() takes the options of RequirementGoals.
using GoalCover = Covering (*)(const Graph&, const TestGraph&, const TestOptions&, Job&);
Covering cover_nodes(const Graph& graph, const TestGraph& test_graph, const TestOptions& options,
                     Job& job);
Covering cover_transitions(const Graph& graph, const TestGraph& test_graph,
                           const TestOptions& options, Job& job);
Covering cover_requirements(const Graph& graph, const TestGraph& test_graph,
                            const TestOptions& options, Job& job);

// Such as "idle -coin-> paid -push-> idle". The walk may start anywhere, and is not empty.
std::string walk_name(const Graph& graph, Walk walk);

}  // namespace trawl
