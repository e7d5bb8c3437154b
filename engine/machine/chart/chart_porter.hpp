#pragma once

#include <functional>
#include <memory>

#include "engine/machine/chart/chart_steps.hpp"
#include "engine/machine/chart/packing.hpp"

namespace trawl {

struct PortedChart {
  const IndexedChart& chart;
  const ChartPacking& packing;
  const Snapshot& first;
  ChartSteps& steps;
  std::function<ModelPtr(ChartPacking)> repacked;
};

// All slots share one dictionary, in which a value is spelled by its text.
std::unique_ptr<Porter> make_chart_porter(PortedChart ported);

}  // namespace trawl
