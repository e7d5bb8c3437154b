#include "engine/graph/excerpt.hpp"

#include <cstddef>
#include <memory>

#include "engine/graph/model_graph.hpp"
#include "engine/graph/owned_graph.hpp"

namespace trawl {
namespace {

struct ExcerptMemory : PackedStates {
  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    out.assign(states.data() + first * words, states.data() + (first + count) * words);
  }

  OwnedGraph edges;
  std::vector<LabelId> labels;
  std::size_t words = 0;
  std::vector<Word> states;
};

}  // namespace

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
  const auto memory = std::make_shared<ExcerptMemory>();
  for (StateId state = 0; state < passed.size(); ++state, memory->edges.end_state()) {
    job.check();
    for (const Arrow& arrow : state < expanded ? passed.arrows(state) : Arrows()) {
      memory->edges.targets.push_back(passed.target(state, arrow));
      memory->labels.push_back(passed.label(arrow));
    }
  }
  const auto cuts = std::make_shared<Cuts>();
  for (StateId state = 0; state < expanded; ++state) {
    for (const LabelId label : passed.cuts(state)) cuts->add(state, label);
  }
  if (!cuts->sources.empty()) cuts->steps = *steps;
  memory->words = passed.model()->state_words();
  for (StateId state = 0; state < passed.size(); ++state) {
    const StateView packed = passed.packed(state);
    memory->states.insert(memory->states.end(), packed.begin(), packed.end());
  }
  return {Graph({.adjacency = memory->edges.view(),
                 .labels = {memory->labels.data(), sizeof(LabelId)},
                 .memory = memory,
                 .steps = steps,
                 .model = passed.model(),
                 .states = memory,
                 .cuts = cuts}),
          expanded};
}

}  // namespace trawl
