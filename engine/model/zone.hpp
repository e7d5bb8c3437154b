#pragma once

// A zone is a convex set of points in time, where a point says how long each running timer still
// has to go. It is kept as a bound on the difference of every two timers, and of each timer and
// zero (Dill, "Timing assumptions and verification of finite-state concurrent systems", 1989). So
// its size depends on the number of timers, and not on how long their delays are.
//
// Invariant: no bound can be tightened by going through a third timer. Equal sets therefore have
// equal bounds, and inclusion is a comparison bound by bound.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "engine/model/timing.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

// "At most" or "below" a duration. A tighter bound compares as less.
class Bound {
 public:
  static constexpr Bound at_most(Duration limit) { return Bound(2 * limit + 1); }
  static constexpr Bound below(Duration limit) { return Bound(2 * limit); }
  static constexpr Bound none() { return Bound(std::numeric_limits<std::int64_t>::max()); }

  Duration limit() const { return code_ >> 1; }
  bool is_strict() const { return (code_ & 1) == 0; }
  // If this bounds a - b, the result bounds b - a at just the other points.
  Bound complement() const { return Bound(1 - code_); }

  Bound operator+(Bound other) const {
    if (*this == none() || other == none()) return none();
    return Bound(code_ + other.code_ - ((code_ | other.code_) & 1));
  }
  auto operator<=>(const Bound&) const = default;

 private:
  explicit constexpr Bound(std::int64_t code) : code_(code) {}

  std::int64_t code_;
};

// Rows and columns are numbered from 1 for the timers. Number 0 stands for the constant zero.
class Zone {
 public:
  static Zone of_all_points(std::size_t timers);

  std::size_t timers() const { return size_ - 1; }
  // The bound on row's time to go minus column's.
  Bound operator()(std::size_t row, std::size_t column) const {
    return bounds_[row * size_ + column];
  }
  bool operator==(const Zone&) const = default;
  bool includes(const Zone& other) const;

  // Each of these returns false if no point is left. The zone is then of no further use.
  bool constrain(std::size_t row, std::size_t column, Bound bound);
  // `other` lacks the first timers if it has fewer.
  bool intersect(const Zone& other);
  bool wait(Duration duration);
  // From the points just before a step to those just after it, and back. Where points are whole
  // nanoseconds, `gap` is 1: it is how much earlier "earlier" must at least be.
  bool take(const Timing& step);
  bool take_back(const Timing& step, Duration gap = 0);

  // Adds the points that waiting leads to; those that lead here by waiting.
  void let_time_pass();
  void let_time_go_back();
  // Adds the points at which this timer has more to go; those at which it has less.
  void allow_more(std::size_t row);
  void allow_less(std::size_t row);

  // The new timer has from `least` to `most` to go, whatever the others have.
  void insert(std::size_t row, Duration least, Bound most);
  void erase(std::size_t row);

  // Whether the timer, numbered as in a Timing, is the next to expire at some point of the zone.
  bool may_be_next(std::uint32_t timer) const;
  // Appends disjoint zones that together hold the points that `other` lacks.
  void subtract(const Zone& other, std::vector<Zone>& rest) const;

  // Only for a zone with no infinite bound. read() throws DamagedBytes.
  void write(ByteWriter& out) const;
  void read(ByteReader& in, std::size_t timers);
  // Whether the invariant holds, and there is a point.
  bool is_sound() const;
  // Such as `a <= 10ms, b - a = 290ms`, without the bounds that others imply.
  std::string text(std::span<const std::string> names) const;

 private:
  Bound& at(std::size_t row, std::size_t column) { return bounds_[row * size_ + column]; }
  bool make_due(std::uint32_t timer, Duration gap);

  std::size_t size_ = 1;
  std::vector<Bound> bounds_{Bound::at_most(0)};
};

}  // namespace trawl
