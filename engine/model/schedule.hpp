#pragma once

// Finds a moment for each step of a run. A pass from the last step back gives the zone in which
// each step must happen for the rest of the run to be possible. A pass forward then follows one
// point through those zones. An expiry has one moment. Other steps are spread evenly over the time
// that they have, so that a real system which is a little early or late takes the same run.

#include <optional>
#include <span>
#include <vector>

#include "engine/model/timing.hpp"

namespace trawl {

// By step: the time since the one before, or since the start. It is 0 while no timer runs. Nothing
// if no timing allows the run.
std::optional<std::vector<Duration>> schedule(const Timing& start, std::span<const Timing> steps);

}  // namespace trawl
