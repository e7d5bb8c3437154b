#include "engine/graph/excerpt.hpp"

#include <cstddef>
#include <memory>

#include "engine/graph/listed_graph.hpp"
#include "engine/graph/model_graph.hpp"

namespace trawl {

Choices choices_of(const Adjacency& graph, std::span<const EdgeId> path) {
  Choices run;
  for (StateId state = kInitialState; const EdgeId edge : path) {
    run.push_back(edge - graph.edges(state).first);
    state = graph.target(edge);
  }
  return run;
}

Path path_of(const Adjacency& graph, const Choices& run) {
  Path path;
  for (StateId state = kInitialState; const std::uint32_t choice : run)
    state = graph.target(path.emplace_back(graph.edges(state).first + choice));
  return path;
}

Excerpt excerpt_along(const ModelPtr& model, std::span<const Choices> runs, Job& job) {
  const auto steps = std::make_shared<std::vector<Step>>();
  ModelGraph passed(model, {}, {[&](const Step& step, LabelId) { steps->push_back(step); }});
  for (const Choices& run : runs) {
    for (StateId state = kInitialState; const std::uint32_t choice : run) {
      job.check();
      state = passed.target(state, passed.arrows(state)[choice]);
    }
  }
  const StateId expanded = passed.size();
  ListedGraph listed;
  for (StateId state = 0; state < passed.size(); ++state, listed.edges.end_state()) {
    job.check();
    if (state >= expanded) continue;
    for (const Arrow& arrow : passed.arrows(state)) {
      listed.edges.targets.push_back(passed.target(state, arrow));
      listed.labels.push_back(passed.label(arrow));
    }
    for (const LabelId label : passed.cuts(state)) listed.cuts.add(state, label);
  }
  listed.model = passed.model();
  for (StateId state = 0; state < passed.size(); ++state) {
    const StateView packed = passed.packed(state);
    listed.states.insert(listed.states.end(), packed.begin(), packed.end());
  }
  return {ListedGraph::graph_of(std::move(listed), steps), expanded};
}

}  // namespace trawl
