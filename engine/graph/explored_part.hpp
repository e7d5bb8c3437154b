#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/model_graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The part of a model's graph that one thread has chosen to look at.
class ExploredPart {
 public:
  explicit ExploredPart(ModelPtr model);

  // Expands the state. The arrows last until another is expanded.
  Arrows visit(StateId state);
  // Numbers the target of one of a visited state's arrows.
  StateId follow(StateId state, std::size_t position) {
    return lazy_.target(state, lazy_.arrows(state)[position]);
  }
  ModelGraph& lazy() { return lazy_; }
  const Step& step(LabelId label) const { return (*steps_)[label]; }

  // The visited states, with the arrows between them that were followed. All their other steps are
  // cuts, so it is like the graph of a restricted model. It is not numbered breadth first.
  Graph graph(Job& job);

 private:
  std::shared_ptr<std::vector<Step>> steps_ = std::make_shared<std::vector<Step>>();
  ModelGraph lazy_;
  std::vector<StateId> visited_;
  std::vector<StateId> numbers_;  // by state of `lazy_`: its position in `visited_`, or kNoState
};

// The part with so many of the states nearest to the start. This one is numbered breadth first.
Graph nearest_part(ModelPtr model, std::uint64_t states, Job& job);

}  // namespace trawl
