#pragma once

// The counter abstraction of Pnueli, Xu and Zuck, "Liveness with (0, 1, infinity)-counter
// abstraction", 2002. A part with the threshold K holds each value at most K times, and K stands
// for "K or more". A step that takes d from such a count may leave any of K - d to K.
//
// So each run of the model is a run of the abstraction, and what the abstraction cannot reach, the
// model cannot either. To learn d, a state is expanded with kMany in the place of K.

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>

#include "engine/model/abstraction.hpp"
#include "engine/model/formula.hpp"

namespace trawl {

// A part in which some values pile up.
struct Pile {
  std::uint64_t threshold = 1;  // as the part's Treatment allows, and far below kMany
  std::set<ValueId> values;

  // A single token of another value, such as a signal in the same queue, must not become many.
  std::uint64_t threshold_of(ValueId value) const {
    return values.contains(value) ? threshold : std::max<std::uint64_t>(threshold, 1) + 1;
  }
};
using Piles = std::map<std::uint32_t, Pile>;  // by part

ModelPtr counter_abstraction(std::shared_ptr<const Abstraction> abstraction, Piles piles);

// A condition that holds in an abstract state if the given one holds in any state that it stands
// for. Of a bound: that the sum may be greater than it seems.
Formula possibly(const Formula& condition, const Piles& piles);

}  // namespace trawl
