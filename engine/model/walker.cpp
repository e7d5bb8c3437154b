#include "engine/model/walker.hpp"

#include <utility>

#include "engine/model/spot_checks.hpp"

namespace trawl {

Walker::Walker(ModelPtr model, Edges edges, std::uint64_t seed)
    : model_(std::move(model)),
      mode_(edges),
      seed_(seed),
      expander_(model_->expander(mode_, seed_)),
      state_(model_->initial_state()),
      edges_(model_->state_words()) {}

const Successors& Walker::edges() {
  while (!expanded_) {
    try {
      edges_.clear();
      if (draws_) expander_->reseed(*draws_);
      expander_->expand({.states = state_.data(), .size = 1}, edges_);
      has_drawn_ = draws_ && expander_->reseed(*draws_);
      expanded_ = true;
    } catch (const Outgrown& outgrown) {
      state_ = outgrown.roomier->adopt(*model_, state_);
      expander_ = outgrown.roomier->expander(mode_, ++seed_);
      model_ = outgrown.roomier;
      edges_ = Successors(model_->state_words());
    }
  }
  return edges_;
}

void Walker::take(std::size_t edge) {
  // A caller may have the edge's position from an earlier expansion of this state.
  if (edge >= edges().size()) throw steps_changed();
  const StateView target = edges().state(edge);
  go_to(*model_, target);
}

void Walker::reset() { go_to(*model_, model_->initial_state()); }

void Walker::go_to(const Model& model, StateView state) {
  if (&model == model_.get()) {
    state_.assign(state.begin(), state.end());
  } else {
    state_ = model_->adopt(model, state);
  }
  expanded_ = false;
}

}  // namespace trawl
