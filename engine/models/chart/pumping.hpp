#pragma once

#include <cstdint>
#include <span>

#include "engine/models/chart/chart_steps.hpp"
#include "engine/models/chart/indexed_chart.hpp"
#include "engine/models/chart/packing.hpp"

namespace trawl {

// Looks near some states for a cycle of inputs that changes only variables and pending sends,
// and changes them again each time.
// Their growth is proven if the cycle's scripts only add to them, and compare them with
// constants that they have left behind.
Growth find_growth(const IndexedChart& chart, std::span<const Snapshot> starts,
                   std::uint64_t effort);

// The same proof for a given cycle. The test refers to all three.
PumpTest make_pump_test(const IndexedChart& chart, const ChartPacking& packing,
                        const ChartSteps& steps);

}  // namespace trawl
