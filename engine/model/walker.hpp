#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// Moves through a model one step at a time, with no store. When the model is outgrown, the walker
// carries its state over to the roomier one.
class Walker {
 public:
  explicit Walker(ModelPtr model, Edges edges = Edges::every, std::uint64_t seed = 1);

  // The model that state() is packed for. It can change whenever edges() is called.
  const ModelPtr& model() const { return model_; }
  StateView state() const { return state_; }

  // The edges that leave the current state; their labels are StepIds.
  const Successors& edges();
  void take(std::size_t edge);
  void reset();
  // For Edges::sampled: the next edges are drawn from this seed alone.
  void reseed(std::uint64_t seed) { draws_ = seed, expanded_ = false; }
  // After that: whether they rest on any draw.
  bool has_drawn() const { return has_drawn_; }
  // Goes to a state that was packed for `model`, which is this walker's or an earlier one.
  void go_to(const Model& model, StateView state);

 private:
  ModelPtr model_;
  Edges mode_;
  std::uint64_t seed_;
  std::unique_ptr<Expander> expander_;
  std::vector<Word> state_;
  Successors edges_;
  std::optional<std::uint64_t> draws_;
  bool expanded_ = false, has_drawn_ = false;
};

}  // namespace trawl
