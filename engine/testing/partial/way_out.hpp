#pragma once

#include <cstdint>

#include "engine/graph/excerpt.hpp"
#include "engine/graph/model_graph.hpp"
#include "engine/graph/path_search.hpp"
#include "engine/support/random.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// Leads runs on to where a test may end, in a model that has no graph. It tries the nearest states
// first, and then a few random walks.
class WayOut {
 public:
  WayOut(const ModelPtr& model, const TestOptions& options, Job& job);

  // Extends the run to the user's ending, and returns whether it has found one. Where a test may
  // end anywhere, a marked run takes the outputs that its last input causes, if those end soon.
  bool lead(Choices& run);

 private:
  bool is_end(StateId state);
  bool may_take(const Arrow& arrow) const {
    return ending_ != Ending::anywhere || !arrow.is_input();
  }
  bool search(StateId from, Choices& run);
  bool walk(StateId from, Choices& run);

  Ending ending_;
  Job& job_;
  ModelGraph graph_;
  PathSearch<std::uint32_t> nearest_;
  Random random_;
};

}  // namespace trawl
