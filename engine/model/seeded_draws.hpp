#pragma once

// Makes a model that can only be simulated into one that can be followed and searched. In each
// state the model's random draws are made a few times, from a seed that depends on the state's
// content alone. So a state has the same edges whenever it is met, and a run can be replayed. Each
// edge is one of the model's, but the model has more. An outcome that is drawn twice makes two
// edges, which keeps its odds.

#include <cstdint>

#include "engine/model/model.hpp"

namespace trawl {

inline constexpr unsigned kDrawsInState = 8;

// The result is for a Walker. A search that starts again when it is outgrown might never end.
ModelPtr with_seeded_draws(ModelPtr model, std::uint64_t seed);

}  // namespace trawl
