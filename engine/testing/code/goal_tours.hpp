#pragma once

#include <vector>

#include "engine/testing/code/code_search.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// The edges of one test. The first leads from outside to where the model first rests.
using Tour = std::vector<const CodeSearch::Edge*>;

// Each test goes on to the nearest edge that meets a further goal, and among those to the one that
// meets most. It ends when a new test would get there sooner. `covered` is by goal.
std::vector<Tour> goal_tours(const CodeSearch& search, const TestOptions& options,
                             std::vector<bool>& covered, Job& job);

}  // namespace trawl
