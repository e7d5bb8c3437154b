#include "engine/ranking/routes.hpp"

#include <fmt/core.h>

#include "engine/support/memory.hpp"

namespace trawl::ranking {

Replayed passing_runs(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job) {
  Replayed replayed = replay(model, suite, roles, job);
  const std::vector<TestRun>& runs = replayed.runs;
  for (std::size_t test = 0; test < runs.size(); ++test) {
    if (runs[test].failed()) {
      throw InputError(fmt::format("the test '{}' fails on the model, at {}: {}", suite.name(test),
                                   runs[test].wrong_at_start
                                       ? "the start"
                                       : fmt::format("step {}", runs[test].steps_passed + 1),
                                   verdict_name(runs[test].verdict)));
    }
  }
  return replayed;
}

Routes::Routes(const Graph& graph, std::span<const TestRun> runs, Job& job) {
  for (const TestRun& run : runs) starts_.push_back(starts_.back() + run.choices.size());
  require_memory(starts_.back() * sizeof(EdgeId));
  edges_.resize(starts_.back());
  job.for_each_block(runs.size(), 1024, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t test = begin; test < end; ++test) {
      StateId state = kInitialState;
      EdgeId* edge = edges_.data() + starts_[test];
      for (const std::uint32_t choice : runs[test].choices) {
        state = graph.target(*edge++ = graph.edges(state).first + choice);
      }
    }
  });
}

}  // namespace trawl::ranking
