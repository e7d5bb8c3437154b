#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/testing/test_graph.hpp"

namespace trawl {

// The parts that are places or drawn states, in increasing order.
std::vector<std::uint32_t> nodes_of(const Outline& outline);

// Where a run meets the model's places and drawn states: a place while it is marked, and a state
// while it is active or when a step passes through it.
class ActiveParts {
 public:
  ActiveParts(const Graph& graph, Job& job);

  // Those that the edge enters or leaves active. kNoEdge stands for the start.
  std::span<const std::uint32_t> along(EdgeId edge) const {
    if (by_edge_) return parts_.view().successors(edge == kNoEdge ? 0 : edge + 1);
    return parts_.view().successors(edge == kNoEdge ? kInitialState : graph_.target(edge));
  }

 private:
  Adjacency graph_;
  // Unless some step passes through a state, the edges into one state share their list.
  bool by_edge_ = false;
  OwnedGraph parts_;
};

}  // namespace trawl
