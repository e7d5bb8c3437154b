#pragma once

// Guesses which counts pile up: those in which a state exceeds an earlier one on its path while all
// else is equal (Karp and Miller, "Parallel program schemata", 1969). No proof rests on the guess.

#include <cstdint>
#include <memory>

#include "engine/logic/proof/counter_abstraction.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Looks at the first `states` states of the counter abstraction. Returns whether it has added a
// value.
bool add_piles(const std::shared_ptr<const Abstraction>& abstraction, Piles& piles,
               std::uint64_t states, Job& job);

}  // namespace trawl
