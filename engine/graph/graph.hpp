#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/graph/adjacency.hpp"
#include "engine/graph/cuts.hpp"
#include "engine/graph/narrow_array.hpp"
#include "engine/model/model.hpp"
#include "engine/search/explore.hpp"
#include "engine/support/error.hpp"

namespace trawl {

using LabelId = std::uint32_t;
using Path = std::vector<EdgeId>;
using StateTest = std::function<bool(StateId)>;

inline constexpr StateId kInitialState = 0;

// A graph's states, as its model packs them.
class PackedStates {
 public:
  virtual ~PackedStates() = default;
  // Replaces `out` with `count` consecutive states.
  virtual void read(StateId first, std::size_t count, std::vector<Word>& out) const = 0;

  // Calls `visit(state, packed state)`. It is much faster than asking for states one by one.
  template <class Visit>
  void for_each(std::size_t begin, std::size_t end, std::size_t words, Visit&& visit) const {
    constexpr std::size_t kBatch = 256;
    std::vector<Word> batch;
    for (std::size_t state = begin; state < end; ++state) {
      const std::size_t place = (state - begin) % kBatch;
      if (place == 0) read(state, std::min(kBatch, end - state), batch);
      visit(static_cast<StateId>(state), StateView(&batch[place * words], words));
    }
  }
};

// What a search had found when it stopped, without the edges.
struct FoundStates {
  ModelPtr model;
  std::shared_ptr<const PackedStates> states;
  StateId count = 0;
  std::vector<StateId> dead;  // among those that were expanded
  std::shared_ptr<const std::vector<Step>> steps;
};

// A limit that stopped a search, with the figures of the part that it had seen.
class GraphCutShort : public LimitReached {
 public:
  GraphCutShort(const LimitReached& limit, Exploration figures)
      : LimitReached(limit), figures_(std::move(figures)) {
    figures_.stopped = limit;
  }
  const Exploration& figures() const { return figures_; }

 private:
  Exploration figures_;
};

// All reachable states of a model and all edges between them. States are numbered as a
// breadth-first search from state 0 meets them, a state's edges keep the model's order, and labels
// are numbered by their first edge. It is immutable, and copies share their memory.
class Graph : public Adjacency {
 public:
  struct Pieces {
    Adjacency adjacency;
    NarrowArray labels;
    std::shared_ptr<const void> memory;  // keeps the two views valid
    std::shared_ptr<const std::vector<Step>> steps;
    ModelPtr model;
    std::shared_ptr<const PackedStates> states;
    Exploration figures;
    std::shared_ptr<const Cuts> cuts = std::make_shared<const Cuts>();
  };

  explicit Graph(Pieces pieces)
      : Adjacency(pieces.adjacency),
        labels_(pieces.labels),
        pieces_(std::make_shared<const Pieces>(std::move(pieces))) {}

  LabelId label(EdgeId edge) const { return labels_[edge]; }
  const NarrowArray& labels() const { return labels_; }
  // By LabelId. Steps that differ in any field have different labels, also if they share an input.
  const std::vector<Step>& steps() const { return *pieces_->steps; }
  const Step& step_of(EdgeId edge) const { return steps()[label(edge)]; }

  // The steps that a restriction has cut from the state, as indexes into cut_steps().
  std::span<const LabelId> cuts(StateId state) const { return all_cuts().from(state); }
  const std::vector<Step>& cut_steps() const { return all_cuts().steps; }
  const Cuts& all_cuts() const { return *pieces_->cuts; }
  // Whether no step is enabled in the state, cut or not.
  bool is_dead(StateId state) const { return edges(state).empty() && cuts(state).empty(); }

  // The model that the states are packed for. Its StepIds are not the labels.
  const ModelPtr& model() const { return pieces_->model; }
  const Outline& outline() const { return model()->outline(); }
  const Exploration& figures() const { return pieces_->figures; }

  std::vector<Word> packed(StateId state) const {
    std::vector<Word> words;
    pieces_->states->read(state, 1, words);
    return words;
  }
  const PackedStates& packed_states() const { return *pieces_->states; }
  template <class Visit>
  void for_each_state(std::size_t begin, std::size_t end, Visit&& visit) const {
    pieces_->states->for_each(begin, end, model()->state_words(), std::forward<Visit>(visit));
  }
  // For a limit that comes when the graph is built, but not yet analysed.
  FoundStates found_states() const {
    FoundStates found{model(), pieces_->states, state_count(), {}, pieces_->steps};
    for (StateId state = 0; state < state_count(); ++state) {
      if (is_dead(state)) found.dead.push_back(state);
    }
    return found;
  }

  // These are Model's functions, by number. Any thread may call them.
  std::string state_name(StateId state) const { return model()->state_name(packed(state)); }
  void contents(StateId state, std::vector<Holding>& out) const {
    model()->contents(packed(state), out);
  }
  std::string value_text(ValueId value) const { return model()->value_text(value); }

 private:
  NarrowArray labels_;
  std::shared_ptr<const Pieces> pieces_;
};

}  // namespace trawl
