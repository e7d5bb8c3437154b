#pragma once

#include <cstdint>
#include <string>

#include "engine/models/coloured/stepper.hpp"

namespace trawl::coloured {

// Model::why_disabled() in the stepper's state, with the values that the stepper was given.
std::string obstacle_to(std::uint32_t transition, Stepper& stepper, const Core& core);

}  // namespace trawl::coloured
