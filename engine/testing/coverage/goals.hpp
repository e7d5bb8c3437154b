#pragma once

// Covers goals that any one of several edges meets, such as a state or a transition. The cheapest
// such suite is NP-hard to find, so the suites are greedy: a test goes on to the nearest open goal
// while that is cheaper than a reset. Every test can still end within the limits after each of its
// steps.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/testing/test_graph.hpp"
#include "engine/testing/walks.hpp"

namespace trawl {

using Goal = std::uint64_t;

// Requirements that a test covers by starting, or by taking any one of some edges.
struct Goals {
  std::uint64_t count = 0;
  std::vector<Goal> at_start;
  std::function<void(EdgeId, std::vector<Goal>&)> along;  // appends; any thread may call it
};

// Goal number `edge - first` for each edge from `first` on.
Goals edge_goals(const Adjacency& graph, EdgeId first = 0);

struct Covering {
  Walks walks;
  std::vector<bool> covered;  // by goal; no test that fits covers the others
};

// The cheapest of several greedy suites, some of which follow the guide as far as its tests fit.
Covering cover_goals(const TestGraph& test_graph, const Goals& goals, const Walks& guide, Job& job);

void drop_needless(Walks& walks, const Goals& goals, Job& job);

// Counts an infeasible requirement, and asks for its name unless very many are listed already.
void add_infeasible(Achieved& achieved, const std::function<std::string()>& name);
// The same for an open requirement.
void add_open(Achieved& achieved, const std::function<std::string()>& name);
Achieved achieved_by(const std::vector<bool>& covered,
                     const std::function<std::string(Goal)>& name);

}  // namespace trawl
