#pragma once

// Keeps a tester's inputs inside a restriction. The system is judged on the whole model, since it
// may take an output or an internal step across a cut. So the campaign's graph is the whole
// model's, and the fence tells which of its inputs the restricted model has too.

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/graph/model_graph.hpp"

namespace trawl::online {

// The model without its restriction, if any, but with the clock that a horizon has given it.
ModelPtr unfenced(const ModelPtr& model);

class Fence {
 public:
  // The graph is that of unfenced(model).
  Fence(ModelPtr model, ModelGraph& graph) : model_(std::move(model)), graph_(graph) {}

  bool is_up() const { return is_up_; }
  // For an input of the state, with its output.
  bool allows(StateId state, TextId input, TextId output) {
    return !is_up_ || !cut_from(state).contains({input, output});
  }

 private:
  using Inputs = std::set<std::pair<TextId, TextId>>;

  const Inputs& cut_from(StateId state);

  ModelPtr model_;
  bool is_up_ = model_->is_restricted();
  ModelGraph& graph_;
  ModelPtr packing_;              // of the graph, when the walker was made
  ModelPtr restricted_;           // in that packing
  std::optional<Walker> walker_;  // on the restricted model
  bool samples_ = false;
  std::uint64_t generation_ = 0;
  std::unordered_map<StateId, Inputs> cuts_;
};

}  // namespace trawl::online
