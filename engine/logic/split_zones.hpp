#pragma once

#include <optional>
#include <span>

#include "engine/graph/graph.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A graph of the same runs in which all points in time of a state agree on every part of these
// formulas, so that CtlChecker is exact on it. Nothing if the given graph is one, as it is unless
// two timers can run at once, or one beside a deadline. See ZonedGraph.
std::optional<Graph> split_zones_for(const Graph& graph, std::span<const Formula> formulas,
                                     Job& job);

// Whether a condition on one state can differ between that state's points in time.
bool asks_about_points(const Outline& outline, const Formula& formula);

}  // namespace trawl
