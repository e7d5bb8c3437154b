#pragma once

#include <cstdint>
#include <vector>

#include "engine/symbolic/diagrams/level_order.hpp"

namespace trawl::diagrams {

using Groupings = std::vector<std::vector<std::uint32_t>>;  // as in a PlainNet

// Different orders that are worth a try, the most promising first.
std::vector<LevelOrder> candidate_orders(const petri::Rules& rules, const Groupings& groupings);

}  // namespace trawl::diagrams
