#pragma once

#include <cstdint>
#include <string>

#include "engine/testing/criterion.hpp"

namespace trawl {

// A use that may never end is cut off after so many steps.
inline constexpr std::uint64_t kEndlessUse = 1000;
std::string cut_off_note(std::uint64_t uses, std::uint64_t steps);

// The `usage` criterion: uses drawn by the job's seed from the model's probabilities or the given
// weights. It requires nothing, and counts the edges that a use can take.
Achieved usage_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job);

}  // namespace trawl
