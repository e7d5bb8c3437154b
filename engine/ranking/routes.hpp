#pragma once

#include <span>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/conformance/replay.hpp"

namespace trawl::ranking {

// Throws InputError if a test fails on the model.
Replayed passing_runs(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job);

// The edges that each test of a suite takes in a graph.
class Routes {
 public:
  Routes(const Graph& graph, std::span<const TestRun> runs, Job& job);

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const EdgeId> operator[](std::size_t test) const {
    return {edges_.data() + starts_[test], edges_.data() + starts_[test + 1]};
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<EdgeId> edges_;
};

}  // namespace trawl::ranking
