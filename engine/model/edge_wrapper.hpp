#pragma once

// A wrapper that drops, relabels or multiplies the edges of a model, and may add words to its
// state. A derived class gives a rule, which sees one state with all of the inner model's edges and
// adds those that the wrapper has. With one word of its own, this rule bounds the depth:
//
//   Rule rule() const override {
//     return [most = most_](Expansion& from) {
//       if (from.own(0) == most) return;
//       for (const InnerEdge& edge : from.edges()) from.add(edge, {from.own(0) + 1});
//     };
//   }
//
// Nothing that the inner model knows of its whole state space is taken over. No commuting edge is
// skipped, since the other way round may be closed. The inner model's cuts stay, and a state
// without one is dead if the rule adds no edge. The token bounds are those of the states that are
// reached, and no growth counts as proved.

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/model/wrapper.hpp"

namespace trawl {

struct InnerEdge {
  StepId step;
  StateView target;  // a state of the inner model
};

// One state of a wrapper while it is expanded.
class Expansion {
 public:
  Expansion(StateView state, std::size_t own_words, std::span<const InnerEdge> edges,
            std::uint32_t source, Successors& out)
      : state_(state), own_words_(own_words), edges_(edges), source_(source), out_(out) {}

  Word own(std::size_t word) const { return state_[word]; }
  StateView inner_state() const { return state_.subspan(own_words_); }
  std::span<const InnerEdge> edges() const { return edges_; }

  // The edge need not be one of edges(). A StepId of the wrapper's own needs its step() to know it.
  void add(const InnerEdge& edge, std::initializer_list<Word> own_words = {}) {
    add_with(edge, own_words);
  }
  void add_with(const InnerEdge& edge, std::span<const Word> own_words) {
    assert(own_words.size() == own_words_ && edge.target.size() == inner_state().size());
    Word* target = out_.add(source_, edge.step);
    std::ranges::copy(edge.target, std::ranges::copy(own_words, target).out);
  }

 private:
  StateView state_;
  std::size_t own_words_;
  std::span<const InnerEdge> edges_;
  std::uint32_t source_;
  Successors& out_;
};

class EdgeWrapper : public Wrapper {
 public:
  // What it adds, and in what order, must depend on the content of the state alone.
  using Rule = std::function<void(Expansion&)>;

  explicit EdgeWrapper(ModelPtr inner, std::vector<OwnWord> words = {})
      : Wrapper(std::move(inner), std::move(words)) {}

  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const final;
  Growth growth(const Batch& recent, std::uint64_t effort) const override;
  PumpTest pump_test() const override { return nullptr; }
  CutOff cut_off() const override { return {}; }

 protected:
  // Each expander gets a rule of its own, which may keep scratch space and refer to inner().
  virtual Rule rule() const = 0;

 private:
  class RuleExpander;
};

}  // namespace trawl
