#include "engine/graph/explored_part.hpp"

#include <utility>

#include "engine/graph/listed_graph.hpp"
#include "engine/graph/path_search.hpp"

namespace trawl {

ExploredPart::ExploredPart(ModelPtr model)
    : lazy_(std::move(model), {},
            {[steps = steps_](const Step& step, LabelId) { steps->push_back(step); }}) {
  visit(kInitialState);
}

Arrows ExploredPart::visit(StateId state) {
  const Arrows arrows = lazy_.arrows(state);
  numbers_.resize(lazy_.size(), kNoState);
  if (numbers_[state] == kNoState) {
    numbers_[state] = visited_.size();
    visited_.push_back(state);
  }
  return arrows;
}

void ExploredPart::visit_nearest(std::uint64_t states, const Job& job) {
  PathSearch<std::size_t> search;
  for (search.start(kInitialState); search.advance();) {
    job.check();
    const StateId state = search.current().state;
    for (std::size_t arrow = 0, arrows = visit(state).size(); arrow < arrows; ++arrow) {
      const StateId target = follow(state, arrow);
      if (search.visits().size() < states) search.reach(arrow, target);
    }
  }
}

Graph ExploredPart::graph(Job& job) {
  taken_.clear();
  ListedGraph listed;
  listed.model = lazy_.model();
  for (const StateId state : visited_) {
    job.check();
    for (std::uint32_t position = 0; const Arrow& arrow : lazy_.arrows(state)) {
      if (arrow.target < numbers_.size() && numbers_[arrow.target] != kNoState) {
        listed.edges.targets.push_back(numbers_[arrow.target]);
        listed.labels.push_back(lazy_.label(arrow));
        taken_.push_back({arrow.input, position});
      } else {
        listed.cuts.add(numbers_[state], lazy_.label(arrow));
      }
      ++position;
    }
    for (const LabelId label : lazy_.cuts(state)) listed.cuts.add(numbers_[state], label);
    listed.edges.end_state();
    const StateView packed = lazy_.packed(state);
    listed.states.insert(listed.states.end(), packed.begin(), packed.end());
  }
  return ListedGraph::graph_of(std::move(listed), steps_);
}

std::vector<ExploredPart::Taken> ExploredPart::taken_along(const Path& path) const {
  std::vector<Taken> taken;
  taken.reserve(path.size());
  for (const EdgeId edge : path) taken.push_back(taken_[edge]);
  return taken;
}

void ExploredPart::start_again() {
  for (const StateId state : std::exchange(visited_, {})) numbers_[state] = kNoState;
  visit(kInitialState);
}

}  // namespace trawl
