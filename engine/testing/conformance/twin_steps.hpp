#pragma once

// A restricted model and the whole one have the same steps, but not at the same positions, and
// each may pack its states in its own way. So a run is carried from one to the other by what its
// steps do, and where that leaves a choice, by the names of its states.

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "engine/graph/model_graph.hpp"

namespace trawl {

// A model's lazy graph that keeps its steps, for one thread.
class TwinSteps {
 public:
  TwinSteps(ModelPtr model, Roles roles);
  TwinSteps(const TwinSteps&) = delete;
  TwinSteps& operator=(const TwinSteps&) = delete;

  ModelGraph& graph() { return graph_; }
  const Step& step_of(StateId state, std::uint32_t choice) {
    return steps_[graph_.label(graph_.arrows(state)[choice])];
  }
  StateId target_of(StateId state, std::uint32_t choice) {
    return graph_.target(state, graph_.arrows(state)[choice]);
  }
  // The arrow of the state that takes the other model's step. None if that is cut here.
  std::optional<std::uint32_t> twin_of(StateId state, const Step& step,
                                       const std::function<std::string()>& target_name);

 private:
  std::deque<Step> steps_;  // by label
  ModelGraph graph_;
};

}  // namespace trawl
