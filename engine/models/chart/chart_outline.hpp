#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/outline.hpp"
#include "engine/models/chart/footprints.hpp"
#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// All of the outline but its `start`, for which the chart must run.
Outline outline_of(const IndexedChart& chart, const std::vector<Footprint>& footprints);

// Adds the parts that stand for these cells, and keeps `parts` sorted.
void add_parts(std::vector<std::uint32_t>& parts, const std::vector<std::uint32_t>& cells);

}  // namespace trawl
