#pragma once

// A stopwatch measures the time since a step, for a deadline. In a zone it is one more timer, in
// front of the model's. Its delay is so long that it is never due, so it keeps no step from
// happening, and what it shows is that delay less the time that it has to go.

#include <cstddef>
#include <cstdint>

#include "engine/model/zone.hpp"

namespace trawl {

class Stopwatch {
 public:
  // So many other stopwatches are in front of it.
  explicit constexpr Stopwatch(std::size_t position) : row_(position + 1) {}

  void start(Zone& zone) const { start_up_to(zone, 0); }
  void start_up_to(Zone& zone, Duration shown) const {
    zone.insert(row_, kDelay - shown, Bound::at_most(kDelay));
  }
  void stop(Zone& zone) const { zone.erase(row_); }

  Duration most_in(const Zone& zone) const { return kDelay + zone(0, row_).limit(); }
  // From the least that it shows to the most.
  Duration range_in(const Zone& zone) const { return (zone(0, row_) + zone(row_, 0)).limit(); }

  // Each keeps some of the points, and returns false if none is left.
  bool keep_within(Zone& zone, Duration limit) const {
    return zone.constrain(0, row_, Bound::at_most(limit - kDelay));
  }
  bool keep_past(Zone& zone, Duration limit) const {
    return zone.constrain(row_, 0, Bound::below(kDelay - limit));
  }
  // Those at which no later timer is due until the limit has passed.
  bool keep_able_to_wait_past(Zone& zone, Duration limit) const {
    for (std::size_t timer = row_ + 1; timer <= zone.timers(); ++timer) {
      if (!zone.constrain(row_, timer, Bound::below(kDelay - limit))) return false;
    }
    return true;
  }

  // Adds the points at which it shows less; those at which it shows more.
  void allow_earlier(Zone& zone) const {
    zone.allow_more(row_);
    zone.constrain(row_, 0, Bound::at_most(kDelay));
  }
  void allow_later(Zone& zone) const { zone.allow_less(row_); }

 private:
  // Any timer can run out after any limit has passed.
  static constexpr Duration kDelay = 2 * kLongestDuration + 1;

  std::size_t row_;
};

inline constexpr Stopwatch kFirstStopwatch(0);

// The step for a zone with so many stopwatches.
inline Timing behind(std::size_t stopwatches, Timing step) {
  if (step.expires) *step.expires += stopwatches;
  for (std::uint32_t& timer : step.ends) timer += stopwatches;
  return step;
}

}  // namespace trawl
