#pragma once

// The time between the steps of a test without marks, on a model with timers.

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/graph/model_graph.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/zone.hpp"
#include "engine/testing/suite.hpp"

namespace trawl {

// Follows the moments that a test names through the model's timers.
class Stopwatch {
 public:
  explicit Stopwatch(const Timing& start) { now_.take(start); }

  // Without a wait, any time may pass. False if a timer is due before the wait is over.
  bool wait(std::optional<Duration> wait);
  // Whether the step can happen after that wait.
  bool allows(const Timing& step) const { return Zone(now_).take(step); }
  void take(const Timing& step) { now_.take(step); }

 private:
  Zone now_;
};

// Works out the waits of tests, on one thread.
class WaitFinder {
 public:
  explicit WaitFinder(const ModelPtr& model);

  // By step. A refused step has none, nor has one that the model does not get to.
  std::vector<std::optional<Duration>> waits_of(const Suite& suite, std::size_t test);

 private:
  std::vector<Timing> timings_;  // by label
  ModelGraph graph_;
};

}  // namespace trawl
