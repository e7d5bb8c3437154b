#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/owned_graph.hpp"

namespace trawl {

// The memory of a Graph that is put together by hand, a state at a time.
struct ListedGraph : PackedStates {
  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    const std::size_t words = model->state_words();
    out.assign(states.data() + first * words, states.data() + (first + count) * words);
  }

  // The cuts have the labels of the edges.
  static Graph graph_of(ListedGraph listed, const std::shared_ptr<const std::vector<Step>>& steps) {
    if (!listed.cuts.sources.empty()) listed.cuts.steps = *steps;
    const auto memory = std::make_shared<const ListedGraph>(std::move(listed));
    return Graph({.adjacency = memory->edges.view(),
                  .labels = {memory->labels.data(), sizeof(LabelId)},
                  .memory = memory,
                  .steps = steps,
                  .model = memory->model,
                  .states = memory,
                  .cuts = {memory, &memory->cuts}});
  }

  ModelPtr model;
  OwnedGraph edges;
  std::vector<LabelId> labels;
  Cuts cuts;
  std::vector<Word> states;
};

}  // namespace trawl
