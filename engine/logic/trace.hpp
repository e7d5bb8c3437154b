#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/timing.hpp"

namespace trawl {

// A run from the initial state, in the user's terms.
struct Trace {
  struct Move {
    std::string input, output;
    std::string state;                  // the one that it reaches
    std::vector<std::string> changes;   // such as "Buffer: 2 -> 1", "-idle" and "+busy"
    std::optional<Duration> wait = {};  // since the move before, in a model with timers
    std::string model = {};             // as in Outline::model_of()

    bool operator==(const Move&) const = default;
  };
  std::string initial_state;
  std::vector<Move> moves;
  std::optional<std::size_t> loop_start;  // the moves from this one on repeat for ever
  bool shortest = true;                   // false if a shorter trace may show the same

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
  const Model& model_;
  std::vector<Holding> held_;
  Trace trace_;
  bool timed_;
  std::vector<Timing> timings_;     // of all steps, if the model has timers
  std::vector<std::size_t> shown_;  // by move: its place among those
};

}  // namespace trawl
