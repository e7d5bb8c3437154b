#pragma once

#include <vector>

#include "engine/online/guide.hpp"

namespace trawl::online {

// False if a state holds what only its own model knows, as a net's assigned references are.
bool can_carry(const std::vector<State>& states);

// Turns the states into the same ones of `fresh`, which was loaded from the same file. Returns the
// model that they are now packed for.
ModelPtr carry(std::vector<State>& states, const Model& widest, ModelPtr fresh);

}  // namespace trawl::online
