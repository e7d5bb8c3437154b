#pragma once

// Makes a model that can only be simulated into one that can be followed and searched. In each
// state the model's random draws are made a few times, from a seed that depends on the state's
// content alone. So a state has the same edges whenever it is met, and a run can be replayed. Each
// edge is one of the model's, but the model has more. An outcome that is drawn twice makes two
// edges, which keeps its odds.

#include <cstdint>
#include <string_view>

#include "engine/model/model.hpp"

namespace trawl {

struct Draws {
  // For Expander::reseed(). The number is below `in_state`.
  std::uint64_t seed_for(std::string_view state_name, unsigned number) const;

  std::uint64_t seed = 1;
  unsigned in_state = 8;
};

// The result is for a Walker. A search that starts again when it is outgrown might never end.
ModelPtr with_seeded_draws(ModelPtr model, Draws draws);

}  // namespace trawl
