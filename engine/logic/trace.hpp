#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/timing.hpp"

namespace trawl {

// A run from the initial state, in the user's terms.
struct Trace {
  // So many tokens of one value. That of a plain token is empty.
  struct Tokens {
    std::string value;
    std::uint64_t count = 0;

    bool operator==(const Tokens&) const = default;
  };
  // How one part changes.
  struct Edit {
    std::uint32_t part = 0;
    std::string name;
    Part::Kind kind = Part::Kind::place;
    bool is_aside = false;  // other parts or the waits tell the same, so `changes` leaves it out
    std::vector<Tokens> lost, gained;

    bool operator==(const Edit&) const = default;
  };
  struct Move {
    std::string input, output;
    std::string state;                  // the one that it reaches
    std::vector<std::string> changes;   // such as "Buffer: 2 -> 1", "-idle" and "+busy"
    std::optional<Duration> wait = {};  // since the move before, in a model with timers
    std::string model = {};             // as in Outline::model_of()
    std::vector<Edit> edits = {};
    double elapsed = 0;  // the time since the move before, in a timed net that has no clock

    bool operator==(const Move&) const = default;
  };
  // A deadline that passes. It runs from the moment after `from` moves, and is over while the run
  // waits after `last` of them, or in its loop.
  struct Overrun {
    std::size_t from, last;
    std::string limit;

    bool operator==(const Overrun&) const = default;
  };
  std::string initial_state;
  std::vector<Move> moves;
  std::optional<std::size_t> loop_start;  // the moves from this one on repeat for ever
  bool shortest = true;                   // false if a shorter trace may show the same
  std::vector<Edit> start = {};           // they lead from nothing to the initial state
  bool has_edits = false;  // false if it comes from a checkpoint that holds only the texts
  std::optional<Overrun> overrun = {};

  bool operator==(const Trace&) const = default;
};

class TraceBuilder {
 public:
  explicit TraceBuilder(const Model& model);

  void add(const Step& step, StateView reached);
  // For a step that the trace leaves out. The waits of the others still depend on it.
  void pass_over(const Step& step);
  // The moves have no waits if no timing allows them all.
  Trace finish() &&;

 private:
  std::vector<Trace::Edit> move_to(StateView state, std::vector<std::string>* changes);

  const Model& model_;
  StateNumber waiting_time_;  // null unless the moves need `elapsed`
  std::vector<Word> state_;
  std::vector<Holding> held_;
  Trace trace_;
  bool timed_;
  std::vector<Timing> timings_;     // of all steps, if the model has timers
  std::vector<std::size_t> shown_;  // by move: its place among those
};

}  // namespace trawl
