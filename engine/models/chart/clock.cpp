#include "engine/models/chart/clock.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/bytes.hpp"

namespace trawl {
namespace {

constexpr char kClockMark = '\3';  // no value of a script starts with it

}  // namespace

bool ChartClock::is_value(std::string_view value) { return value.starts_with(kClockMark); }

ChartClock::ChartClock(std::string_view value) {
  if (value.empty()) {
    row_ = {Bound::at_most(0)};
    return;
  }
  require_sound(is_value(value) && value.size() > 1, "the clock has no time");
  for (ByteReader in(value.substr(1)); !in.at_end();) {
    // A timer may start at the longest horizon, and run as long again.
    const auto code = static_cast<Duration>(in.number_below(8 * kLongestDuration));
    row_.push_back((code & 1) != 0 ? Bound::below(-(code >> 1)) : Bound::at_most(-(code >> 1)));
  }
}

std::string ChartClock::bytes() const {
  ByteWriter out{{kClockMark}};
  for (const Bound bound : row_) out.number(-2 * bound.limit() + (bound.is_strict() ? 1 : 0));
  return out.bytes;
}

void ChartClock::take(Zone before, const Timing& step) {
  before.take({.expires = step.expires});
  std::vector<Bound> after;
  for (std::size_t column = 0; column < row_.size(); ++column) {
    if (column != 0 && std::ranges::binary_search(step.ends, column - 1)) continue;
    Bound tightest = row_[column];
    for (std::size_t via = 0; via < row_.size(); ++via)
      tightest = std::min(tightest, row_[via] + before(via, column));
    after.push_back(tightest);
  }
  for (const Duration delay : step.starts) after.push_back(after[0] + Bound::at_most(-delay));
  row_ = std::move(after);
}

}  // namespace trawl
