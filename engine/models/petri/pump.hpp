#pragma once

// Proves a net unbounded. If a firing sequence leads from a reachable marking to a larger one, it
// can repeat for ever (Karp and Miller, 1969), unless the new tokens stop it by an inhibitor arc, a
// capacity, a reset or a more urgent rule. Random walks look for such a sequence, so finding none
// proves nothing.

#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/net_rules.hpp"

namespace trawl::petri {

// The places that grew while these rules fired, provided that none shrank, and that the new tokens
// cannot stop the rules from firing again.
std::vector<std::uint32_t> pumped_places(const Rules& rules, const Marking& before,
                                         const Marking& after,
                                         std::span<const std::uint32_t> fired);

// Seeks, in about `steps` firings from the given reachable markings, a sequence that can repeat for
// ever and adds tokens each time. Returns the places that it fills, or none.
std::vector<std::uint32_t> find_pump(const Rules& rules, const std::vector<Marking>& starts,
                                     std::uint64_t steps);

}  // namespace trawl::petri
