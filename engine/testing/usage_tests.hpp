#pragma once

#include "engine/testing/criterion.hpp"

namespace trawl {

// The `usage` criterion: uses drawn by the job's seed from the model's probabilities or the given
// weights. It requires nothing, and counts the edges that a use can take.
Achieved usage_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);

}  // namespace trawl
