#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/testing/criterion.hpp"
#include "engine/testing/replay.hpp"

namespace trawl {

// The edges that a run on the graph's model has taken.
Path path_in(const Graph& graph, const TestRun& run);

// A requirement, and the tests whose passed steps cover it.
struct TracedRequirement {
  std::string id;
  std::uint64_t tests = 0;
  std::vector<std::size_t> first_tests;
};

// As all_requirements() orders them, each with at most `listed` tests. The graph may be null if no
// requirement has a formula.
std::vector<TracedRequirement> trace_requirements(const ModelPtr& model, const Graph* graph,
                                                  const Replayed& replayed,
                                                  const TestOptions& options, std::size_t listed,
                                                  Job& job);

}  // namespace trawl
