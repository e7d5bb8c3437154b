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
  // An arrow that was followed, and its position among those of its state.
  struct Taken {
    TextId input;
    std::uint32_t position;
  };

  explicit ExploredPart(ModelPtr model);

  // Expands the state. The arrows last until another is expanded.
  Arrows visit(StateId state);
  // Numbers the target of one of a visited state's arrows.
  StateId follow(StateId state, std::size_t position) {
    return lazy_.target(state, lazy_.arrows(state)[position]);
  }
  // Visits so many states, from the start. If no others were, graph() is numbered breadth first.
  void visit_nearest(std::uint64_t states, const Job& job);
  std::size_t visited_count() const { return visited_.size(); }
  ModelGraph& lazy() { return lazy_; }
  const Step& step(LabelId label) const { return (*steps_)[label]; }

  // The visited states, with the arrows between them that were followed. All their other steps are
  // cuts, so it is like the graph of a restricted model. It is not numbered breadth first.
  Graph graph(Job& job);
  // For a path in the last of those graphs.
  std::vector<Taken> taken_along(const Path& path) const;
  // From now on only the initial state counts as visited.
  void start_again();

 private:
  std::shared_ptr<std::vector<Step>> steps_ = std::make_shared<std::vector<Step>>();
  ModelGraph lazy_;
  std::vector<StateId> visited_;
  std::vector<StateId> numbers_;  // by state of `lazy_`: its position in `visited_`, or kNoState
  std::vector<Taken> taken_;      // by edge of the last graph
};

}  // namespace trawl
