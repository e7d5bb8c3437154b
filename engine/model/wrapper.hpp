#pragma once

// A model that is made from another one, as restrictions and products are in LTSmin (Kant et al.,
// "LTSmin: High-performance language-independent model checking", 2015). Its state is a few words
// of its own, if any, and then a state of the inner model. All that concerns the packing passes
// through: when the inner model is outgrown, or is repacked for another process, the wrapper is
// copied around the new one. So a derived class must keep no reference into the inner model.
//
// A wrapper is no ExploredModel, and net_of(), chart_of() and their like know nothing of it, so no
// shortcut for one kind of model can get past it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// The base of an expander that works on the edges of another.
class ExpanderWrapper : public Expander {
 public:
  explicit ExpanderWrapper(std::unique_ptr<Expander> inner) : inner_(std::move(inner)) {}

  TokenBounds token_bounds() const override { return inner_->token_bounds(); }
  bool reseed(std::uint64_t seed) override { return inner_->reseed(seed); }

 protected:
  Expander& inner() const { return *inner_; }

 private:
  std::unique_ptr<Expander> inner_;
};

// A number that a wrapper adds to the state, such as a depth. It is 0 in the initial state, and
// shows as a place with so many tokens, after the inner model's parts.
struct OwnWord {
  std::string name;
  Word largest = ~Word{0};  // a checkpoint that holds more is damaged
};

// Derive from this class to show the same states and edges in other terms, and from EdgeWrapper to
// change them.
class Wrapper : public virtual Model {
 public:
  explicit Wrapper(ModelPtr inner) : Wrapper(std::move(inner), {}) {}

  const Model& inner() const { return *inner_; }

  const Outline& outline() const override;
  std::size_t state_words() const final { return own_words() + inner_->state_words(); }
  std::vector<Word> initial_state() const final;
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override;
  Step step(StepId id) const override { return inner_->step(id); }
  void contents(StateView state, std::vector<Holding>& out) const override;
  std::string value_text(ValueId value) const override { return inner_->value_text(value); }
  std::string state_name(StateView state) const override;
  std::string why_disabled(StateView state, std::uint32_t transition) const override {
    return inner_->why_disabled(state.subspan(own_words()), transition);
  }
  std::vector<Word> adopt(const Model& narrower, StateView state) const final;
  Growth growth(const Batch& recent, std::uint64_t effort) const override;
  PumpTest pump_test() const override;
  CutOff cut_off() const override { return inner_->cut_off(); }
  StatePredicate predicate(std::string_view text) const override;
  StateNumber waiting_time() const final;
  StateNumber number(std::string_view text) const override;
  std::unique_ptr<StateCodec> codec() const final;

 protected:
  Wrapper(ModelPtr inner, std::vector<OwnWord> words);

  // Returns std::make_shared<Derived>(*this).
  virtual std::shared_ptr<Wrapper> copy() const = 0;
  // What the wrapper does, with its parameters. Only equal wrappers share states or a checkpoint.
  virtual std::string legend() const = 0;

  // Keeps the wrapper around the roomier inner model that the expander may throw.
  std::unique_ptr<Expander> rewrapped(std::unique_ptr<Expander> expander) const;

  const ModelPtr& inner_model() const { return inner_; }
  std::size_t own_words() const { return own_->words.size(); }
  // The inner model's states in a batch. They may lie in `room`.
  Batch inner_states(const Batch& batch, std::vector<Word>& room) const;

 private:
  class Codec;
  class Rewrapper;
  // What all packings of one wrapper share.
  struct Own {
    std::vector<OwnWord> words;
    std::once_flag outline_made;  // only on demand, since a large machine's outline takes long
    Outline outline;
  };

  ModelPtr around(ModelPtr inner) const;

  ModelPtr inner_;
  std::shared_ptr<Own> own_;
};

}  // namespace trawl
