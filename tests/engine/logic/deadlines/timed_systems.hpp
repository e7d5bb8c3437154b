#pragma once

// Random timed nets and charts with whole delays, and their runs worked out tick by tick.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/logic/fairness/constraints.hpp"
#include "engine/models/coloured/model.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/formats/machine/timed_oracle.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {

// A position of a run. Formulas ask for the atoms s0 to s3, and for fired(i0).
struct Position {
  int state = 0;                                      // of a chart
  std::vector<std::pair<int, std::int64_t>> running;  // timers or tokens, and their ticks to go
  bool fired = false;

  auto operator<=>(const Position&) const = default;
};

inline constexpr int kFiredAtom = 4, kLatestDeadline = 4;

// In all of these, a unit of time has `unit` ticks.
class TimedSystem {
 public:
  virtual ~TimedSystem() = default;

  virtual ModelPtr model() const = 0;
  virtual std::vector<std::string> events() const = 0;
  virtual Action action(int event) const = 0;
  virtual Position start(std::int64_t unit) const = 0;
  // The least and the most ticks before the next step. The most are none if no timer runs.
  virtual std::pair<std::int64_t, std::optional<std::int64_t>> waits(const Position& at) const = 0;
  virtual std::optional<Position> after(Position at, std::int64_t wait, int event,
                                        std::int64_t unit) const = 0;
  virtual bool has(const Position& at, int atom) const = 0;
  // Enough ticks to tell all positions apart.
  virtual std::int64_t fine_unit() const = 0;

  struct Move {
    int event;
    std::int64_t wait;
    Position to;
  };
  std::vector<Move> moves(const Position& at) const {
    std::vector<Move> all;
    const std::int64_t unit = fine_unit();
    const auto [least, most] = waits(at);
    const int count = static_cast<int>(events().size());
    for (std::int64_t wait = least; wait <= most.value_or(kLatestDeadline * unit + 1); ++wait) {
      for (int event = 0; event < count; ++event) {
        if (auto next = after(at, wait, event, unit))
          all.push_back({event, wait, std::move(*next)});
      }
    }
    return all;
  }

  bool is_dead(const Position& at) const { return !waits(at).second && moves(at).empty(); }
  bool holds(const Position& at, int atom) const {
    return atom == kFiredAtom ? at.fired : has(at, atom);
  }
};

class RandomChart final : public TimedSystem {
 public:
  explicit RandomChart(unsigned seed) : machine_(seed) {
    // A chart that lacks the input refuses fired(i0).
    machine_.arcs.try_emplace({3, 0}, TimedMachine::Arc{1});
    // With fewer inputs more deadlines are kept.
    if (seed % 2 == 0)
      std::erase_if(machine_.arcs, [](const auto& arc) { return arc.first.second == 1; });
  }

  ModelPtr model() const override { return load_text("m.scxml", machine_.scxml()); }
  std::vector<std::string> events() const override { return {"i0", "i1", "t0", "t1", "t2"}; }
  Action action(int event) const override { return {{}, events()[event]}; }
  Position start(std::int64_t unit) const override {
    const TimedPoint point(machine_, unit);
    return {point.state, point.running};
  }
  std::pair<std::int64_t, std::optional<std::int64_t>> waits(const Position& at) const override {
    std::optional<std::int64_t> most;
    for (const auto& [timer, ticks] : at.running) most = std::min(ticks, most.value_or(ticks));
    return {0, most};
  }
  std::optional<Position> after(Position at, std::int64_t wait, int event,
                                std::int64_t unit) const override {
    point_.state = at.state;
    point_.running = std::move(at.running);
    if (!point_.wait(wait) || !point_.react(machine_, event, unit)) return std::nullopt;
    return Position{point_.state, std::move(point_.running), event == 0};
  }
  bool has(const Position& at, int atom) const override { return at.state == atom; }
  // Two ticks for the fraction of each timer, of a deadline, and for none.
  std::int64_t fine_unit() const override { return 2 * (TimedMachine::kTimers + 2); }

 private:
  TimedMachine machine_;
  mutable TimedPoint point_{machine_, 1};
};

// Three tokens move between the places s0 to s3.
class RandomNet final : public TimedSystem {
 public:
  explicit RandomNet(unsigned seed) {
    std::mt19937 random(seed);
    for (int place = 0; place < 3; ++place) {
      if (place == 0 || random() % 2 == 0) start_.running.emplace_back(place, random() % 3);
    }
    for (int number = 0; number < 6; ++number) {
      Transition& transition = transitions_.emplace_back();
      transition.taken.push_back(static_cast<int>(random() % 4));
      if (random() % 4 == 0) transition.taken.push_back((transition.taken[0] + 1) % 4);
      for (std::size_t token = 0; token < transition.taken.size(); ++token)
        transition.given.emplace_back(random() % 4, random() % 4);
    }
  }

  ModelPtr model() const override {
    std::string lines = "colset U = unit timed;\n";
    for (int place = 0; place < 4; ++place) {
      lines += fmt::format("place s{} : U =", place);
      for (const auto& [marked, stamp] : start_.running)
        lines += marked == place ? fmt::format(" ()@{}", stamp) : "";
      lines += '\n';
    }
    for (std::size_t number = 0; const auto& [taken, given] : transitions_) {
      lines += fmt::format("transition i{}\n", number++);
      for (const int place : taken) lines += fmt::format("take s{} ()\n", place);
      for (const auto& [place, delay] : given)
        lines += fmt::format("give s{} ()@+{}\n", place, delay);
    }
    return coloured::make_model(coloured_net(lines));
  }
  std::vector<std::string> events() const override { return {"i0", "i1", "i2", "i3", "i4", "i5"}; }
  Action action(int event) const override { return {{static_cast<std::uint32_t>(event)}}; }
  Position start(std::int64_t /*unit*/) const override { return start_; }
  std::pair<std::int64_t, std::optional<std::int64_t>> waits(const Position& at) const override {
    for (std::int64_t wait = 0; wait < 4; ++wait) {
      for (int event = 0; event < std::ssize(transitions_); ++event) {
        if (after(at, wait, event, 1)) return {wait, wait};
      }
    }
    return {0, std::nullopt};
  }
  std::optional<Position> after(Position at, std::int64_t wait, int event,
                                std::int64_t /*unit*/) const override {
    for (auto& [place, ticks] : at.running) ticks = std::max<std::int64_t>(ticks - wait, 0);
    for (const int place : transitions_[event].taken) {
      const auto ready = std::ranges::find(at.running, std::pair(place, std::int64_t{0}));
      if (ready == at.running.end()) return std::nullopt;
      at.running.erase(ready);
    }
    for (const auto& token : transitions_[event].given) at.running.push_back(token);
    std::ranges::sort(at.running);
    at.fired = event == 0;
    return at;
  }
  bool has(const Position& at, int atom) const override {
    return std::ranges::any_of(at.running, [&](const auto& token) { return token.first == atom; });
  }
  std::int64_t fine_unit() const override { return 1; }

 private:
  struct Transition {
    std::vector<int> taken;
    std::vector<std::pair<int, std::int64_t>> given;  // places and delays
  };

  Position start_;
  std::vector<Transition> transitions_;
};

inline std::string atom_text(int atom) {
  return atom == kFiredAtom ? "fired(i0)" : fmt::format("s{}", atom);
}

}  // namespace trawl::test
