#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/duration.hpp"

namespace trawl {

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
  static Timing from_bytes(std::string_view bytes);
};

}  // namespace trawl
