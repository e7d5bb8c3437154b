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

Graph ExploredPart::graph(Job& job) {
  ListedGraph listed;
  listed.model = lazy_.model();
  for (const StateId state : visited_) {
    job.check();
    for (const Arrow& arrow : lazy_.arrows(state)) {
      if (arrow.target < numbers_.size() && numbers_[arrow.target] != kNoState) {
        listed.edges.targets.push_back(numbers_[arrow.target]);
        listed.labels.push_back(lazy_.label(arrow));
      } else {
        listed.cuts.add(numbers_[state], lazy_.label(arrow));
      }
    }
    for (const LabelId label : lazy_.cuts(state)) listed.cuts.add(numbers_[state], label);
    listed.edges.end_state();
    const StateView packed = lazy_.packed(state);
    listed.states.insert(listed.states.end(), packed.begin(), packed.end());
  }
  return ListedGraph::graph_of(std::move(listed), steps_);
}

Graph nearest_part(ModelPtr model, std::uint64_t states, Job& job) {
  ExploredPart part(std::move(model));
  PathSearch<std::size_t> search;
  for (search.start(kInitialState); search.advance();) {
    job.check();
    const StateId state = search.current().state;
    for (std::size_t arrow = 0, arrows = part.visit(state).size(); arrow < arrows; ++arrow) {
      const StateId target = part.follow(state, arrow);
      if (search.visits().size() < states) search.reach(arrow, target);
    }
  }
  return part.graph(job);
}

}  // namespace trawl
