#pragma once

#include <vector>

#include "engine/testing/coverage/flow.hpp"

namespace trawl {

// One closed walk from the initial state that takes each edge and reset as often as the flow says,
// but for cycles that it cannot reach. A reset is kNoEdge, and the walk ends with one. The flow
// must leave each state as often as it enters it.
std::vector<EdgeId> euler_circuit(const Adjacency& graph, const Flow& flow, Job& job);

}  // namespace trawl
