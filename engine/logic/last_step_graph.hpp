#pragma once

// The graph of the wrapper in last_step.hpp, made from the model's graph without running the model
// again. Each state is a copy of one of the model's, with the same edges in the same order.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/growing_array.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class LastStepGraph {
 public:
  LastStepGraph(const Graph& base, const StepEvents& events, Job& job);

  const Graph& graph() const { return graph_; }
  // The state of the model's graph that this one is a copy of.
  StateId original(StateId state) const { return copies_->originals[state]; }
  // The copy that an edge of the model's graph leads to, from whichever copy of its source.
  StateId after(EdgeId base_edge) const { return copies_->after[base_edge]; }
  // A path from the initial state, as edges of the model's graph.
  Path in_base(Path path) const;

 private:
  struct Copies : PackedStates {
    Copies(Graph graph, const StepEvents& events, Job& job);
    void read(StateId first, std::size_t count, std::vector<Word>& out) const override;

    Graph base;
    std::vector<std::vector<Word>> memories;  // the distinct ones, with the start's first
    std::vector<StateId> originals;           // by copy
    std::vector<std::uint32_t> memory_ids;    // by copy
    GrowingArray<StateId> after;              // by edge of the base
    std::vector<EdgeId> offsets{0};
    GrowingArray<StateId> targets;
    GrowingArray<char> labels;  // as narrow as those of the base
  };

  static Graph graph_of(const std::shared_ptr<const Copies>& copies, const StepEvents& events);

  std::shared_ptr<const Copies> copies_;
  Graph graph_;
};

}  // namespace trawl
