#pragma once

// The witness that a model is infinite: the way to a cycle that pumps it, and once round. A search
// only learns that there is such a cycle, since it keeps no paths. So this looks for one afresh,
// first from the initial state, and then from states that lie ever further away.

#include <optional>
#include <vector>

#include "engine/logic/trace.hpp"
#include "engine/search/rises.hpp"
#include "engine/support/job.hpp"

namespace trawl {

struct Pump {
  Trace trace;  // the cycle begins at its loop_start
  std::vector<Rise> rises;
};

// None if the job's limits come first.
std::optional<Pump> trace_pump(const ModelPtr& model, Job& job);

// The pump of a model that this limit calls infinite, or none. The limit may have stopped the job,
// so the work has limits of its own.
std::optional<Pump> pump_behind(const LimitReached& limit, const ModelPtr& model, const Job& job);

}  // namespace trawl
