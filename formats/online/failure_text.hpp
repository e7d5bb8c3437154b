#pragma once

#include <cstddef>
#include <string>

#include "engine/online/campaign.hpp"

namespace trawl::online {

// The last steps of the suite's one test, one a line. `dropped` is how many it has lost before.
std::string steps_text(const Suite& test, std::size_t most_steps, std::uint64_t dropped,
                       bool with_last_output);
// A failing test's steps, one a line, and its cause.
std::string failure_text(const TestReport& report, std::size_t most_steps);

}  // namespace trawl::online
