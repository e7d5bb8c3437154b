#pragma once

// The meaning of LTL with deadlines on one run, straight from its definition.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/logic/trace.hpp"
#include "tests/engine/logic/deadlines/timed_systems.hpp"

#define SEEDS(n) (getenv("SEEDS") ? atoi(getenv("SEEDS")) : n)

namespace trawl::test {

struct TimedWord {
  // After the last position: nothing is known; a long time passes; the state repeats; a loop.
  enum class End { open, waits, dead, loop };

  std::int64_t unit = 1;
  std::vector<Position> positions;
  std::vector<std::int64_t> waits = {};  // by position: until the next
  End end = End::open;
  std::size_t loop_start = 0;  // the last wait leads back here

  void add(std::int64_t wait, Position next) {
    waits.push_back(wait);
    positions.push_back(std::move(next));
  }
  // No step leads to the repeats of a dead state.
  void end_dead() {
    Position repeat = positions.back();
    repeat.fired = false;
    add(0, repeat);
    waits.push_back((kLatestDeadline + 1) * unit);
    loop_start = positions.size() - 1;
    end = End::loop;
  }
};

// Nothing if the system cannot follow the trace with its waits. A loop is gone round once.
inline std::optional<TimedWord> replayed(const TimedSystem& system, const Trace& trace) {
  const bool is_net = system.fine_unit() == 1;
  TimedWord word{is_net ? 1 : kMillisecond};
  word.positions = {system.start(word.unit)};
  const std::vector<std::string> events = system.events();
  for (const Trace::Move& move : trace.moves) {
    const Position& at = word.positions.back();
    const std::optional<std::int64_t> wait = is_net ? system.waits(at).first : move.wait;
    const auto event = static_cast<int>(std::ranges::find(events, move.input) - events.begin());
    if (!wait || event == std::ssize(events)) return std::nullopt;
    std::optional<Position> next = system.after(at, *wait, event, word.unit);
    if (!next) return std::nullopt;
    word.add(*wait, std::move(*next));
  }
  return word;
}

}  // namespace trawl::test
