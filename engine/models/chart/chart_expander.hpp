#pragma once

// The inner loop for statecharts. A step is interpreted once for each value of the bits that decide
// it, and is remembered as a move: the bits to keep and the bits to set. From then on the step is a
// look-up and two masks, whatever scripts, histories and internal events it involves. This is right
// because the footprint of an input holds all that its step can read.

#include <functional>
#include <memory>

#include "engine/models/chart/chart_steps.hpp"
#include "engine/models/chart/input_groups.hpp"
#include "engine/models/chart/packing.hpp"
#include "engine/models/chart/zone_cover.hpp"

namespace trawl {

struct PackedChart {
  const IndexedChart& chart;
  const ChartPacking& packing;
  const InputGroups& groups;
  ChartSteps& steps;
  std::function<ModelPtr(const Snapshot&)> roomier_for;
  const ZoneCover* cover = nullptr;  // widens the zone of each successor
};

std::unique_ptr<Expander> make_chart_expander(const PackedChart& packed, Edges edges);

}  // namespace trawl
