#pragma once

#include "engine/model/seeded_draws.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The draws with which a model that can only be simulated is tested, from the job's seed. A few in
// each state do for a model that keeps coming to new states. One that forgets what it drew comes
// back to the same few outcomes, and would never show a rare one. So the number grows for as long
// as the draws give only a small graph.
Draws enough_draws(const ModelPtr& model, Job& job);

}  // namespace trawl
