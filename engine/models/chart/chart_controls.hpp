#pragma once

#include <memory>

#include "engine/model/controls.hpp"
#include "engine/models/chart/chart_steps.hpp"
#include "engine/models/chart/packing.hpp"

namespace trawl {

// A trigger is an event. Its variables are the fields of its data, or else one that is called
// `data`. The packing must fit any value. They refer to all that they are given.
std::unique_ptr<Controls> make_chart_controls(const Model& model, const IndexedChart& chart,
                                              const ChartPacking& packing, ChartSteps& steps);

}  // namespace trawl
