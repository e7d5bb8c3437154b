#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/logic/trace.hpp"
#include "tests/engine/logic/deadlines/timed_systems.hpp"

namespace trawl::test {

// A run with its times.
struct TimedWord {
  std::int64_t unit = 1;
  std::vector<Position> positions = {};
  std::vector<std::int64_t> waits = {};        // by position: until the next
  std::optional<std::size_t> loop_start = {};  // the last wait leads back here

  void add(std::int64_t wait, Position next) {
    waits.push_back(wait);
    positions.push_back(std::move(next));
  }
  // The last position is this one again.
  void close_at(std::size_t position) {
    positions.pop_back();
    loop_start = position;
  }
  // A dead state repeats at once, by no step, and then lasts.
  void end_dead() {
    Position repeat = positions.back();
    repeat.fired = false;
    add(0, repeat);
    add((kLatestDeadline + 1) * unit, repeat);
    close_at(positions.size() - 2);
  }
};

// Nothing if the system cannot follow the trace with its waits. A net's loop is closed. That of a
// chart is gone round once, as later rounds may need other waits.
inline std::optional<TimedWord> replayed(const TimedSystem& system, const Trace& trace) {
  const bool is_net = system.fine_unit() == 1, closes = is_net && trace.loop_start;
  TimedWord word{is_net ? 1 : kMillisecond};
  word.positions = {system.start(word.unit)};
  std::vector<Trace::Move> moves = trace.moves;
  if (closes) moves.insert(moves.end(), trace.moves.begin() + *trace.loop_start, trace.moves.end());
  const std::vector<std::string> events = system.events();
  for (const Trace::Move& move : moves) {
    const Position& at = word.positions.back();
    const std::optional<std::int64_t> wait = is_net ? system.waits(at).first : move.wait;
    const auto event = static_cast<int>(std::ranges::find(events, move.input) - events.begin());
    if (!wait || event == std::ssize(events)) return std::nullopt;
    std::optional<Position> next = system.after(at, *wait, event, word.unit);
    if (!next) return std::nullopt;
    word.add(*wait, std::move(*next));
  }
  if (closes) {
    if (word.positions.back() != word.positions[trace.moves.size()]) return std::nullopt;
    word.close_at(trace.moves.size());
  } else if (system.is_dead(word.positions.back())) {
    word.end_dead();
  }
  return word;
}

}  // namespace trawl::test
