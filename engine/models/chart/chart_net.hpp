#pragma once

#include <optional>

#include "engine/model/plain_net.hpp"
#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// A place for each local state and a rule for each local step: see local_steps.hpp. It knows
// nothing of partners. None if the steps are not local, or if the chart has timers, services,
// watches, chances or guessed inputs.
std::optional<PlainNet> plain_net_of(const IndexedChart& chart);

}  // namespace trawl
