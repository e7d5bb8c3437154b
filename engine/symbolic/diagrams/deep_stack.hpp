#pragma once

#include <cstddef>
#include <functional>

#include "engine/support/job.hpp"

namespace trawl::diagrams {

// Calls `work` for the job, on a stack with room for a few calls at each of so many levels. What it
// throws is thrown on.
void with_deep_stack(std::size_t levels, const Job& job, const std::function<void()>& work);

}  // namespace trawl::diagrams
