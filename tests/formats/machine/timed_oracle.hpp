#pragma once

// Random machines with timers, and their meaning worked out point by point, with no zone in sight.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace trawl::test {

struct TimedMachine {
  static constexpr int kStates = 4, kInputs = 2, kTimers = 3;

  // Starting a timer first cancels it, so the machine is finite.
  struct Arc {
    int target = 0;
    std::vector<std::pair<int, int>> sets;  // a timer and its delay in ms, where 0 only cancels
  };

  explicit TimedMachine(unsigned seed) {
    std::mt19937 random(seed);
    const auto make_arc = [&] {
      Arc arc{static_cast<int>(random() % kStates)};
      for (int timer = 0; timer < kTimers; ++timer) {
        if (random() % 3 == 0) arc.sets.emplace_back(timer, random() % 4);
      }
      std::ranges::shuffle(arc.sets, random);
      return arc;
    };
    start = {0, {{0, 3}}};
    for (int state = 0; state < kStates; ++state) {
      for (int event = 0; event < kInputs + kTimers; ++event) {
        if (random() % 4 != 0) arcs[{state, event}] = make_arc();
      }
    }
  }

  static std::string event_name(int event) {
    return event < kInputs ? fmt::format("i{}", event) : fmt::format("t{}", event - kInputs);
  }

  std::string scxml() const {
    const auto transition = [](const std::string& event, const Arc& arc) {
      std::string text = fmt::format(R"(<transition {} target="s{}">)", event, arc.target);
      for (const auto& [timer, delay] : arc.sets) {
        text += fmt::format(R"(<cancel sendid="t{}"/>)", timer);
        if (delay > 0)
          text += fmt::format(R"(<send id="t{0}" event="t{0}" delay="{1}ms"/>)", timer, delay);
      }
      return text + "</transition>";
    };
    std::string text = R"(<scxml><state id="boot">)" + transition("", start) + "</state>";
    for (int state = 0; state < kStates; ++state) {
      text += fmt::format(R"(<state id="s{}">)", state);
      for (int event = 0; event < kInputs + kTimers; ++event) {
        if (const auto arc = arcs.find({state, event}); arc != arcs.end())
          text += transition(fmt::format(R"(event="{}")", event_name(event)), arc->second);
      }
      text += "</state>";
    }
    // This state is never entered. It makes each timer one that the chart sends itself.
    text +=
        R"(<state id="spare">)" + transition(R"(event="t0 t1 t2")", {0, {{0, 1}, {1, 1}, {2, 1}}});
    return text + "</state></scxml>";
  }

  Arc start;
  std::map<std::pair<int, int>, Arc> arcs;  // by state and event
};

// A machine at one moment.
struct TimedPoint {
  // A millisecond has `unit` ticks.
  TimedPoint(const TimedMachine& machine, std::int64_t unit) { take(machine.start, unit); }

  void take(const TimedMachine::Arc& arc, std::int64_t unit) {
    state = arc.target;
    for (const auto& [timer, delay] : arc.sets) {
      std::erase_if(running, [ended = timer](const auto& one) { return one.first == ended; });
      if (delay > 0) running.emplace_back(timer, delay * unit);
    }
  }

  bool wait(std::int64_t ticks) {
    for (auto& one : running) one.second -= ticks;
    return std::ranges::all_of(running, [](const auto& one) { return one.second >= 0; });
  }

  // Whether the event can happen at this very moment.
  bool react(const TimedMachine& machine, int event, std::int64_t unit) {
    const auto arc = machine.arcs.find({state, event});
    if (event >= TimedMachine::kInputs) {
      const auto due = std::ranges::find_if(running, [](auto one) { return one.second == 0; });
      if (due == running.end() || due->first != event - TimedMachine::kInputs) return false;
      running.erase(due);
    }
    if (arc != machine.arcs.end()) take(arc->second, unit);
    return arc != machine.arcs.end() || event >= TimedMachine::kInputs;
  }

  auto operator<=>(const TimedPoint&) const = default;

  int state = 0;
  std::vector<std::pair<int, std::int64_t>> running;  // in their order: timers and ticks to go
};

// One point of each region (Alur and Dill, "A theory of timed automata", 1994). Only the order of
// the fractions of a millisecond matters, so they are kept two ticks apart. Waiting a tick at a
// time then meets every moment that differs from the others.
struct RegionGraph {
  static constexpr std::int64_t kUnit = 2 * (TimedMachine::kTimers + 1);

  explicit RegionGraph(const TimedMachine& machine) : points{TimedPoint(machine, kUnit)} {
    std::map<TimedPoint, std::size_t> numbers{{points[0], 0}};
    for (std::size_t at = 0; at < points.size(); ++at) {
      edges.emplace_back();
      TimedPoint now = points[at];
      do {
        for (int event = 0; event < TimedMachine::kInputs + TimedMachine::kTimers; ++event) {
          TimedPoint next = now;
          if (!next.react(machine, event, kUnit)) continue;
          spread_fractions(next);
          const auto [found, is_new] = numbers.try_emplace(next, points.size());
          if (is_new) points.push_back(next);
          edges[at].emplace(TimedMachine::event_name(event), found->second);
        }
      } while (!now.running.empty() && now.wait(1));
    }
  }

  static void spread_fractions(TimedPoint& point) {
    std::set<std::int64_t> fractions{0};
    for (const auto& one : point.running) fractions.insert(one.second % kUnit);
    for (auto& [timer, ticks] : point.running) {
      ticks += 2 * std::distance(fractions.begin(), fractions.find(ticks % kUnit)) - ticks % kUnit;
    }
  }

  std::vector<TimedPoint> points;
  std::vector<std::set<std::pair<std::string, std::size_t>>> edges;  // by point
};

}  // namespace trawl::test
