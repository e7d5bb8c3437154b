#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/model/outline.hpp"

namespace trawl {

inline constexpr std::size_t kMostTimers = 100;  // that may run at once

// What a step does to the running timers, which are numbered from 0 in the order of their starting.
// A step in which no timer expires may come at any moment until the next one is due. Timers that
// are due at the same moment expire in their order.
struct Timing {
  std::optional<std::uint32_t> expires;  // the step is this timer's expiry
  std::vector<std::uint32_t> ends;       // those that expire or are cancelled, sorted
  std::vector<Duration> starts;          // the delays of the new ones

  bool empty() const { return ends.empty() && starts.empty(); }
  bool operator==(const Timing&) const = default;

  // As Step::timing holds it: no bytes if it is empty().
  std::string bytes() const;
  // Throws DamagedBytes.
  static Timing from_bytes(std::string_view bytes);
};

// The part of a state that says how long its running timers may still have to go.
inline constexpr std::string_view kDeadlinesPart = "timers.due";

// Whether the model has that part, and so steps with a Timing.
bool has_timers(const Outline& outline);

// The variable that holds the model time of the step into a state. A timed net calls it `time`. A
// chart's is in milliseconds, and is the earliest time at which its timers can be as they are.
inline constexpr std::string_view kClockPart = "timers.clock";
std::optional<std::uint32_t> clock_of(const Outline& outline);

}  // namespace trawl
