#pragma once

// Proposes orders of the levels. They come from the file, from heuristics on the graph of rules and
// flows, and from groups of places that are kept together. Each is also tried after FORCE, and in
// both directions. They are ranked by how far the rules and the flows stretch over the levels.

#include <cstdint>
#include <vector>

#include "engine/symbolic/diagrams/level_order.hpp"

namespace trawl::diagrams {

using Groupings = std::vector<std::vector<std::uint32_t>>;  // as in a PlainNet

// Different orders, the most promising first. Constant places are at the top.
std::vector<LevelOrder> candidate_orders(const petri::Rules& rules, const Groupings& groupings,
                                         Job& job);

}  // namespace trawl::diagrams
