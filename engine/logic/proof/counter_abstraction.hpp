#pragma once

// The counter abstraction of Pnueli, Xu and Zuck, "Liveness with (0, 1, infinity)-counter
// abstraction", 2002. A part with the threshold K holds each value at most K times, and K stands
// for "K or more". A step that takes d from such a count may leave any of K - d to K.
//
// So each run of the model is a run of the abstraction, and what the abstraction cannot reach, the
// model cannot either. To learn d, a state is expanded with kMany in the place of K.

#include <cstdint>
#include <map>
#include <memory>

#include "engine/logic/formula.hpp"
#include "engine/model/abstraction.hpp"

namespace trawl {

// By part. Each is at least the part's `least_many`, and far below kMany.
using Thresholds = std::map<std::uint32_t, std::uint64_t>;

ModelPtr counter_abstraction(std::shared_ptr<const Abstraction> abstraction, Thresholds thresholds);

// A condition that holds in an abstract state if the given one holds in any state that it stands
// for. Of a bound: that the sum may be greater than it seems.
Formula possibly(const Formula& condition, const Thresholds& thresholds);

}  // namespace trawl
