#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/model/walker.hpp"
#include "engine/support/texts.hpp"
#include "engine/symbolic/walks/game.hpp"

namespace trawl {

// A walk in any model. A move stands for an input, and for which of its outcomes is taken.
class ModelGame final : public Game {
 public:
  ModelGame(const ModelPtr& model, std::span<const Formula> goals, std::uint64_t seed);

  void restart() override;
  std::span<const Move> moves() override { return moves_; }
  bool make(Move move) override;
  double score(std::size_t goal) override;
  std::span<const std::uint32_t> news() override { return all_goals_; }
  Work work() const override { return work_; }

  // Where restart() goes from now on. At first that is the initial state.
  void start_here();
  void start_at_initial_state() { start_packed_ = nullptr; }

  // These are for the present state. The edges are in the order of moves().
  const ModelPtr& packed() const { return packed_; }
  StateView state() const { return walker_.state(); }
  const Successors& edges() { return walker_.edges(); }

  Choices choices_of(std::span<const Move> run);

 private:
  void arrive();
  Move move_of(StepId step, std::uint32_t outcome);

  Walker walker_;
  ModelPtr start_packed_;  // for `start_`; null for the initial state
  std::vector<Word> start_;
  Formula all_;
  std::vector<Formula::NodeId> roots_;  // by goal
  std::vector<std::uint32_t> all_goals_;
  ModelPtr packed_;  // that the next three are for
  std::optional<Conditions> conditions_;
  std::vector<Word> initial_;
  std::vector<std::vector<Move>> by_step_;  // and by outcome
  Texts keys_;
  std::vector<Move> moves_;               // by edge
  std::vector<std::uint64_t> last_seen_;  // by move: the last of the arrivals that had it
  std::uint64_t arrivals_ = 0;
  Work work_ = 0;
};

}  // namespace trawl
