#pragma once

// The time since a chart's start, which a horizon needs and a zone forgets. It is one more row of
// the zone, as for a timer that was started at the start and never expires. Only the earliest times
// matter to a horizon, so that timer has no column, and the zone of the others stays as it is.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/zone.hpp"

namespace trawl {

class ChartClock {
 public:
  static bool is_value(std::string_view value);

  // An unset slot has no bytes, and is the start. Throws DamagedBytes.
  explicit ChartClock(std::string_view value);
  std::string bytes() const;

  std::size_t timers() const { return row_.size() - 1; }
  // Of the points in the zone, in whole nanoseconds.
  Duration earliest() const { return (row_[0].is_strict() ? 1 : 0) - row_[0].limit(); }
  // Moves on by a step from some point of this zone.
  void take(Zone before, const Timing& step);

 private:
  // Upper bounds: on minus the time, and then on minus the time at which each timer is due.
  std::vector<Bound> row_;
};

}  // namespace trawl
