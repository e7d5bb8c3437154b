#pragma once

#include <cstdint>
#include <span>

#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// Looks near some states for a cycle of inputs that changes only variables and pending sends,
// and changes them again each time.
// Their growth is proven if the cycle's scripts only add to them, and compare them with
// constants that they have left behind.
Growth find_growth(const IndexedChart& chart, std::span<const Snapshot> starts,
                   std::uint64_t effort);

}  // namespace trawl
