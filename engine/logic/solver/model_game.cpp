#include "engine/logic/solver/model_game.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/support/assertion.hpp"

namespace trawl {

ModelGame::ModelGame(const ModelPtr& model, std::span<const Formula> goals, std::uint64_t seed)
    : walker_(model, Edges::every, seed) {
  for (const Formula& goal : goals) {
    all_goals_.push_back(roots_.size());
    roots_.push_back(all_.include(goal));
  }
}

void ModelGame::restart() {
  start_packed_ ? walker_.go_to(*start_packed_, start_) : walker_.reset();
  arrive();
}

void ModelGame::start_here() {
  start_packed_ = packed_;
  start_.assign(state().begin(), state().end());
}

bool ModelGame::make(Move move) {
  const auto edge = std::ranges::find(moves_, move);
  if (edge == moves_.end()) return false;
  walker_.take(edge - moves_.begin());
  arrive();
  return true;
}

// The work must not depend on the packing, or on what other threads have left in a cache.
void ModelGame::arrive() {
  constexpr Work kState = 1000, kEdge = 100, kNode = 50;
  const Successors& edges = walker_.edges();
  if (walker_.model() != packed_) {
    conditions_.emplace(*walker_.model(), all_, roots_);
    packed_ = walker_.model();
    initial_ = packed_->initial_state();
    by_step_.clear();
  }
  const auto step_of = [&](StepId step) { return packed_->step(step); };
  conditions_->clear();
  conditions_->add_state(walker_.state(), std::ranges::equal(walker_.state(), initial_));
  moves_.clear();
  ++arrivals_;
  for (const Word step : std::span(edges.labels(), edges.size())) {
    conditions_->add_edge(step, step_of);
    Move move = move_of(step, 0);
    for (std::uint32_t outcome = 1; last_seen_[move] == arrivals_; ++outcome)
      move = move_of(step, outcome);
    last_seen_[moves_.emplace_back(move)] = arrivals_;
  }
  for (const Cut& cut : edges.cuts) {
    conditions_->add_edge(cut.label, step_of);
    conditions_->mark_cut();
  }
  conditions_->evaluate();
  work_ += kState + kEdge * edges.size() + kNode * all_.nodes().size();
}

Game::Move ModelGame::move_of(StepId step, std::uint32_t outcome) {
  if (step >= by_step_.size()) by_step_.resize(std::size_t{step} + 1);
  std::vector<Move>& moves = by_step_[step];
  if (outcome == moves.size()) {
    moves.push_back(keys_.intern(fmt::format("{} {}", outcome, packed_->step(step).input)));
    last_seen_.resize(keys_.size());
  }
  return moves[outcome];
}

double ModelGame::score(std::size_t goal) {
  if (all_[roots_[goal]].op == Formula::Op::bound) return conditions_->greatest(roots_[goal]).first;
  return conditions_->lanes(roots_[goal]) != 0 ? 0 : -1;
}

Choices ModelGame::choices_of(std::span<const Move> run) {
  Choices choices;
  restart();
  for (const Move move : run) {
    choices.push_back(std::ranges::find(moves_, move) - moves_.begin());
    const bool made = make(move);
    TRAWL_ASSERT(made);
  }
  return choices;
}

}  // namespace trawl
