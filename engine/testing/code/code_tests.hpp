#pragma once

#include "engine/testing/code/code_goals.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/suite.hpp"
#include "engine/testing/test_stream.hpp"

// The criteria `branches`, `mcdc`, `boundaries` and `refusals`. They need no graph, so the model
// may be infinite. It must have been loaded with LoadOptions::inspect_code.
namespace trawl {

Achieved code_tests(const ModelPtr& model, CodeCriterion criterion, const TestOptions& options,
                    TestStream& tests, Job& job);
// Counts the steps up to the first that fails in each test.
Measured measure_code(const ModelPtr& model, const Suite& suite, CodeCriterion criterion,
                      const TestOptions& options, Job& job);
// The inputs of the tests that a short search finds for the transitions, branches, conditions and
// limits.
std::vector<std::vector<std::string>> telling_tests(const ModelPtr& model, std::uint64_t seed);
// A net lists few values of its open variables. This gives it those of the telling tests. Any
// other model comes back as it is.
ModelPtr with_telling_samples(const ModelPtr& model, std::uint64_t seed);

}  // namespace trawl
