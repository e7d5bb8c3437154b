#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/testing/conformance/replay.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

struct Measured {
  std::uint64_t required = 0, covered = 0;
  std::vector<std::string> missed;    // the first of the states, transitions or requirements
  std::vector<Vacuity> vacuous = {};  // among the requirements that are missed
  std::string doubt = {};             // why fewer may be required; it completes "stopped: ..."
};

std::vector<std::string> measurable_criteria();

// The coverage of the steps that passed. It is worked out from the definitions, apart from the
// generators, so that it can check them. It explores the model only if the criterion needs that
// and the graph is not given.
Measured measure_coverage(const ModelPtr& model, const Replayed& replayed,
                          std::string_view criterion, const TestOptions& options, Job& job,
                          const Graph* explored = nullptr);

}  // namespace trawl
