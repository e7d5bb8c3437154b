#pragma once

// Works out which scripts can run while `_event` is still the event that a transition took: its
// guard and actions, those of the states that it leaves and enters, and those of the eventless
// transitions that may follow. The next internal event replaces `_event`, so nothing after that
// counts. The list may be too long, but never too short.

#include <cstdint>
#include <vector>

#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// These are sorted.
std::vector<ScriptId> scripts_under_event(const IndexedChart& chart, std::uint32_t transition);
// The same for an event that an invoked service returns, before any transition takes it.
std::vector<ScriptId> scripts_under_return(const IndexedChart& chart, std::uint32_t state,
                                           std::uint32_t invocation);

// Whether the chart may come to rest in the state: no transition leaves it at once and always.
bool may_rest_in(const IndexedChart& chart, std::uint32_t state);

}  // namespace trawl
