#pragma once

#include "engine/testing/complete/input_graph.hpp"
#include "engine/testing/complete/size_guard.hpp"

namespace trawl::complete {

// Lets the guard refuse a huge machine's suite before the machine is minimised, which takes long.
void forecast_size(const InputGraph& graph, const SizeGuard& guard, Job& job);

}  // namespace trawl::complete
