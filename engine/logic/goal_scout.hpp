#pragma once

#include <cstdint>
#include <span>

#include "engine/logic/formula.hpp"
#include "engine/model/model.hpp"
#include "engine/support/job.hpp"

namespace trawl {

struct Scouted {
  bool none_reachable = false;
  std::uint64_t states = 0;  // that it has seen
};

// Looks for a state that meets one of the conditions, and ends at the first. It needs no order, and
// mostly not every edge, so it is several times as fast as a search that can give a trace. It also
// ends, with nothing shown, at anything that such a search would report. Only the time limit and
// an interrupt throw LimitReached.
Scouted scout_for_goals(const ModelPtr& model, const Formula& formula,
                        std::span<const Formula::NodeId> goals, Job& job);

}  // namespace trawl
