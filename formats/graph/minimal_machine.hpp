#pragma once

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The graph with one state for each class of bisimilar ones, which has the name of the first. For a
// deterministic machine that is the smallest one that no test tells from it. Its steps have what a
// DOT file shows of them.
Graph minimal_machine(const Graph& graph, Job& job);

}  // namespace trawl
