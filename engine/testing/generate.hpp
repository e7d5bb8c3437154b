#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/testing/criterion.hpp"
#include "engine/testing/test_sink.hpp"
#include "engine/testing/violations.hpp"

namespace trawl {

struct Generated {
  std::uint64_t tests = 0, steps = 0;
  Achieved achieved;
  std::vector<Violation> violations = {};  // for `requirements`, from a model

  std::uint64_t cost() const { return tests + steps; }
};

// The members of TestOptions that only some criteria read, and simulate_tests() as a further one.
enum class CriterionSetting : std::uint8_t {
  none,
  chain,
  requirements,
  outcomes,
  scenarios,
  simulation,
  usage,
  extra_states
};

std::vector<std::string> criterion_names();
// Whether the model must be loaded with LoadOptions::inspect_code.
bool inspects_code(std::string_view criterion);
// False for a criterion that needs to see every step.
bool takes_marks(std::string_view criterion);
std::vector<std::string> criteria_that_read(CriterionSetting setting);

// Streams a suite into the sink, or with no sink only measures it. Throws InputError, and
// LimitReached for a suite over the size limit.
Generated generate_tests(const Graph& graph, std::string_view criterion, const TestOptions& options,
                         TestSink* sink, Job& job);

// The same from a model, of which it explores what the criterion needs. `nodes`, `transitions`,
// `requirements` and `usage` have a suite even if the model is infinite, too large, or can only be
// simulated. The ordered pairs have one if it is infinite or too large.
Generated generate_tests(const ModelPtr& model, std::string_view criterion,
                         const TestOptions& options, TestSink* sink, Job& job);

// The distinct observable sequences among so many seeded random runs. It needs no graph.
Generated simulate_tests(const ModelPtr& model, std::uint64_t runs, const TestOptions& options,
                         TestSink* sink, Job& job);

}  // namespace trawl
