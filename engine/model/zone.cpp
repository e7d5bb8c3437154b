#include "engine/model/zone.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

namespace trawl {
namespace {

constexpr Bound kZeroBound = Bound::at_most(0);

}  // namespace

Zone Zone::of_all_points(std::size_t timers) {
  Zone zone;
  for (std::size_t row = 1; row <= timers; ++row) zone.insert(row, 0, Bound::none());
  return zone;
}

bool Zone::includes(const Zone& other) const {
  return std::ranges::equal(bounds_, other.bounds_, std::greater_equal());
}

bool Zone::constrain(std::size_t row, std::size_t column, Bound bound) {
  if (bound >= at(row, column)) return true;
  if (bound + at(column, row) < kZeroBound) return false;
  for (std::size_t from = 0; from < size_; ++from) {
    const Bound to_column = at(from, row) + bound;
    if (to_column >= at(from, column)) continue;
    for (std::size_t to = 0; to < size_; ++to) {
      at(from, to) = std::min(at(from, to), to_column + at(column, to));
    }
  }
  return true;
}

bool Zone::intersect(const Zone& other) {
  const auto own = [&](std::size_t row) { return row == 0 ? 0 : row + size_ - other.size_; };
  for (std::size_t row = 0; row < other.size_; ++row) {
    for (std::size_t column = 0; column < other.size_; ++column) {
      if (!constrain(own(row), own(column), other(row, column))) return false;
    }
  }
  return true;
}

bool Zone::wait(Duration duration) {
  for (std::size_t row = 1; row < size_; ++row) {
    if (!constrain(0, row, Bound::at_most(-duration))) return false;
  }
  for (std::size_t row = 1; row < size_; ++row) {
    at(row, 0) = at(row, 0) + Bound::at_most(-duration);
    at(0, row) = at(0, row) + Bound::at_most(duration);
  }
  return true;
}

bool Zone::make_due(std::uint32_t timer, Duration gap) {
  if (!constrain(timer + 1, 0, kZeroBound)) return false;
  const Bound later = gap == 0 ? Bound::below(0) : Bound::at_most(-gap);
  for (std::size_t earlier = 1; earlier <= timer; ++earlier) {
    if (!constrain(0, earlier, later)) return false;
  }
  return true;
}

bool Zone::take(const Timing& step) {
  if (step.expires && !make_due(*step.expires, 0)) return false;
  for (std::size_t i = step.ends.size(); i-- > 0;) erase(step.ends[i] + 1);
  for (const Duration delay : step.starts) insert(size_, delay, Bound::at_most(delay));
  return true;
}

bool Zone::take_back(const Timing& step, Duration gap) {
  for (std::size_t i = step.starts.size(); i-- > 0;) {
    if (!constrain(timers(), 0, Bound::at_most(step.starts[i])) ||
        !constrain(0, timers(), Bound::at_most(-step.starts[i]))) {
      return false;
    }
    erase(timers());
  }
  for (const std::uint32_t timer : step.ends) insert(timer + 1, 0, Bound::none());
  return !step.expires || make_due(*step.expires, gap);
}

// Waiting keeps the differences, and ends when some timer has nothing left to go.
void Zone::let_time_pass() {
  for (std::size_t column = 1; column < size_; ++column) {
    Bound least = kZeroBound;
    for (std::size_t row = 1; row < size_; ++row) least = std::min(least, at(row, column));
    at(0, column) = least;
  }
}

void Zone::let_time_go_back() {
  for (std::size_t row = 1; row < size_; ++row) at(row, 0) = Bound::none();
}

void Zone::allow_more(std::size_t row) {
  for (std::size_t other = 0; other < size_; ++other) {
    if (other != row) at(row, other) = Bound::none();
  }
}

void Zone::allow_less(std::size_t row) {
  for (std::size_t other = 0; other < size_; ++other) {
    if (other != row) at(other, row) = at(other, 0);
  }
}

// The new bounds all start at this timer, so no cycle holds two of them: each is tried by itself.
bool Zone::may_be_next(std::uint32_t timer) const {
  for (std::size_t other = 0; other < timers(); ++other) {
    const Bound no_later = other < timer ? Bound::below(0) : kZeroBound;
    if (no_later + (*this)(other + 1, timer + 1) < kZeroBound) return false;
  }
  return true;
}

void Zone::subtract(const Zone& other, std::vector<Zone>& rest) const {
  if (Zone common = *this; !common.intersect(other)) return rest.push_back(*this);
  Zone inside = *this;
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column < size_; ++column) {
      const Bound bound = other(row, column);
      if (bound >= inside(row, column)) continue;
      rest.push_back(inside);
      rest.back().constrain(column, row, bound.complement());
      inside.constrain(row, column, bound);
    }
  }
}

void Zone::insert(std::size_t row, Duration least, Bound most) {
  // Moving each bound to its new place from the last one on overwrites none that is still needed.
  const std::size_t old = size_++;
  bounds_.resize(size_ * size_, kZeroBound);
  for (std::size_t from = old; from-- > 0;) {
    for (std::size_t to = old; to-- > 0;) {
      at(from + (from >= row ? 1 : 0), to + (to >= row ? 1 : 0)) = bounds_[from * old + to];
    }
  }
  for (std::size_t other = 0; other < size_; ++other) {
    at(row, other) = other == row ? kZeroBound : most + at(0, other);
    at(other, row) = other == row ? kZeroBound : at(other, 0) + Bound::at_most(-least);
  }
}

void Zone::erase(std::size_t row) {
  auto kept = bounds_.begin();
  for (std::size_t from = 0; from < size_; ++from) {
    for (std::size_t to = 0; from != row && to < size_; ++to) {
      if (to != row) *kept++ = at(from, to);
    }
  }
  bounds_.erase(kept, bounds_.end());
  --size_;
}

// A bound is a number whose low bits say: strict, negative, and in milliseconds, which is short.
void Zone::write(ByteWriter& out) const {
  for (const Bound bound : bounds_) {
    const std::uint64_t size = std::abs(bound.limit());
    const bool coarse = size % kMillisecond == 0;
    out.number((coarse ? size / kMillisecond : size) << 3 | (coarse ? 4 : 0) |
               (bound.limit() < 0 ? 2 : 0) | (bound.is_strict() ? 1 : 0));
  }
}

void Zone::read(ByteReader& in, std::size_t timers) {
  size_ = timers + 1;
  bounds_.resize(size_ * size_, kZeroBound);
  for (Bound& bound : bounds_) {
    const std::uint64_t code = in.number();
    const Duration unit = (code & 4) != 0 ? kMillisecond : 1;
    require_sound(code >> 3 <= std::uint64_t{kLongestDuration} / unit, "a delay is too long");
    const Duration limit = static_cast<Duration>(code >> 3) * ((code & 2) != 0 ? -unit : unit);
    bound = (code & 1) != 0 ? Bound::below(limit) : Bound::at_most(limit);
  }
}

bool Zone::is_sound() const {
  const Zone& self = *this;
  for (std::size_t row = 0; row < size_; ++row) {
    if (self(row, row) != kZeroBound || self(0, row) > kZeroBound) return false;
    for (std::size_t column = 0; column < size_; ++column) {
      for (std::size_t via = 0; via < size_; ++via) {
        if (self(row, via) + self(via, column) < self(row, column)) return false;
      }
    }
  }
  return true;
}

// A bound is said only if those said so far do not imply it. Fixed distances imply most.
std::string Zone::text(std::span<const std::string> names) const {
  Zone said = of_all_points(timers());
  std::vector<std::string> bounds;
  const auto say = [&](std::size_t row, std::size_t column) {
    const Bound most = (*this)(row, column), least = (*this)(column, row);
    const std::string term = names[row - 1] + (column == 0 ? "" : " - " + names[column - 1]);
    const bool new_most = most < said(row, column), new_least = least < said(column, row);
    if (!new_most && !new_least) return;
    said.constrain(row, column, most);
    said.constrain(column, row, least);
    if (most + least == kZeroBound) {
      return bounds.push_back(fmt::format("{} = {}", term, duration_text(most.limit())));
    }
    const auto sign = [](Bound bound) { return bound.is_strict() ? " < " : " <= "; };
    bounds.push_back((new_least ? duration_text(-least.limit()) + sign(least) : "") + term +
                     (new_most ? sign(most) + duration_text(most.limit()) : ""));
  };
  for (std::size_t row = 2; row < size_; ++row) {
    for (std::size_t column = 1; column < row; ++column) {
      if ((*this)(row, column) + (*this)(column, row) == kZeroBound) say(row, column);
    }
  }
  for (std::size_t row = 1; row < size_; ++row) say(row, 0);
  for (std::size_t apart = 1; apart < timers(); ++apart) {
    for (std::size_t column = 1; column + apart < size_; ++column) say(column + apart, column);
  }
  return fmt::format("{}", fmt::join(bounds, ", "));
}

}  // namespace trawl
