#pragma once

// Gives a trace the times that its deadlines and its loop rest on.
//
// A chart's run has many timings, and not all keep to its spans. Its timers, its zones and its
// spans each bound the difference between the times of two steps, so the earliest timing is a
// longest path in the graph of those bounds (Bellman and Ford).

#include "engine/graph/graph.hpp"
#include "engine/logic/labelling.hpp"
#include "engine/logic/trace.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The trace has a move for each edge of the run.
void add_times(const Graph& graph, const Witness& run, Trace& trace, Job& job);

}  // namespace trawl
