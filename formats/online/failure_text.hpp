#pragma once

#include <cstddef>
#include <string>

#include "engine/online/campaign.hpp"

namespace trawl::online {

// A failing test's steps, one a line, and its cause.
std::string failure_text(const TestReport& report, std::size_t most_steps);

}  // namespace trawl::online
