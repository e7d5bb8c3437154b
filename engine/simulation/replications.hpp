#pragma once

// Independent runs of one plan, on all threads and ranks. Each run's seed follows from its number.
// The runs are summed in blocks that depend on their count alone, and the blocks in their order, so
// that not even the rounding depends on who did which.

#include <cstdint>
#include <optional>

#include "engine/search/cluster/ranks.hpp"
#include "engine/simulation/estimates.hpp"
#include "engine/support/job.hpp"

namespace trawl::simulation {

struct Replications {
  Summary summary;
  // If a limit has stopped them, the summary is that of the first runs, up to a gap.
  std::optional<LimitReached> stopped;
};

std::uint64_t seed_of_run(std::uint64_t seed, std::uint64_t run);

// Collective. Throws InputError for a fault in the model's code, and names the run's seed.
Replications replicate(const ModelPtr& model, const RunPlan& plan, std::uint64_t count, Job& job,
                       Ranks& ranks);

}  // namespace trawl::simulation
