#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A run from the initial state, with each step as its position among the edges of its state.
using Choices = std::vector<std::uint32_t>;

Choices choices_of(const Adjacency& graph, std::span<const EdgeId> path);
Path path_of(const Adjacency& graph, const Choices& run);

// A part of a model's graph. The first `expanded` states have all their edges. The others are its
// frontier: they have none, whatever the model can do there.
struct Excerpt {
  Graph graph;
  StateId expanded = 0;
};

// The states that the runs pass are expanded, and are numbered as the runs meet them.
Excerpt excerpt_along(const ModelPtr& model, std::span<const Choices> runs, Job& job);

}  // namespace trawl
