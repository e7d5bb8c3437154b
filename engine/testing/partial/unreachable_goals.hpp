#pragma once

#include <vector>

#include "engine/testing/partial/aims.hpp"

namespace trawl {

// By goal: whether no run of the whole model meets it. The drawing may show that, or for the goals
// that are `wanted` the prover, within a small budget of work.
std::vector<bool> unreachable_goals(const ModelPtr& model, const Aims& aims,
                                    std::vector<bool> wanted, Job& job);

}  // namespace trawl
