#pragma once

// Suites for a model whose graph cannot be built: it is infinite, too large, or can only be
// simulated. The tests are runs of the model itself, so all that they cover is real. What they miss
// is infeasible only if the drawing, a proof or a counterexample rules it out. The rest is open.

#include <vector>

#include "engine/testing/coverage/criteria.hpp"
#include "engine/testing/partial/beginning.hpp"
#include "engine/testing/test_stream.hpp"
#include "engine/testing/violations.hpp"

namespace trawl {

// Searches for a run to each goal, and covers the goals on the excerpt along those runs. Appends
// the requirements that it finds to be violated.
Achieved searched_tests(const ModelPtr& model, Aims aims, GoalCover cover, Beginning beginning,
                        const TestOptions& options, TestStream& tests,
                        std::vector<Violation>& violations, Job& job);

// `usage`, with uses that are drawn step by step.
Achieved walked_uses(const ModelPtr& model, const Beginning& beginning, const TestOptions& options,
                     TestStream& tests, Job& job);

}  // namespace trawl
