#pragma once

#include "engine/models/chart/statechart.hpp"
#include "formats/checkpoint/correction.hpp"

namespace trawl {

// Those that can bear on a chart that was read from SCXML. What an earlier release refused needs
// none.
Corrections corrections_of_scxml(const Statechart& chart);

}  // namespace trawl
