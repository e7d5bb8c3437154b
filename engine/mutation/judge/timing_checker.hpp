#pragma once

// A test gives a timer's expiry as an input, so a mutant that only changes when timers expire, say
// by starting one afresh, passes every test. It is not equivalent for that. This check follows the
// original and a mutant side by side, and asks that each step does the same to their timers. Then
// both also agree at every point in time. With marks the same goes for a net, whose steps must wait
// equally long.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/graph/model_graph.hpp"
#include "engine/support/job.hpp"

namespace trawl::mutation {

class TimingChecker {
 public:
  TimingChecker(const ModelPtr& original, Job& job) : original_(original), job_(job) {}

  // False also if that takes more pairs of states.
  bool agrees(const ModelPtr& mutant, std::uint64_t max_pairs);

 private:
  struct TimedGraph {
    explicit TimedGraph(const ModelPtr& model);

    // How long a net waits there.
    double waiting_time(StateId state);

    ModelPtr waiting_for;
    StateNumber waits;
    std::vector<std::string> steps;  // by label: the input and the timing
    ModelGraph graph;
  };

  TimedGraph original_;
  Job& job_;
};

}  // namespace trawl::mutation
