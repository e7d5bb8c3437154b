#pragma once

#include <vector>

#include "engine/testing/conformance/replay.hpp"

namespace trawl {

// By part: whether it is a place that the steps that passed have marked, or a state that they have
// entered. It follows the runs on the model, which may be infinite.
std::vector<bool> nodes_met(const Replayed& replayed, Job& job);

}  // namespace trawl
