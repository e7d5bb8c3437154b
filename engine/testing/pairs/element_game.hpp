#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/logic/solver/model_game.hpp"
#include "engine/testing/pairs/pair_terms.hpp"

namespace trawl {

// A walk in any model that tells which elements it meets. Its one goal is a state that has just met
// one of the aims, or that has a step along one.
class ElementGame final : public Game {
 public:
  ElementGame(const ModelPtr& model, const PairTerms& terms, std::uint64_t seed);

  // Goes to the model's initial state.
  void begin_test();
  // From now on restart() comes back to this state. The aims must last.
  void aim_from_here(ConstElementBits aims);

  // Those of the last step or the start, and of the state. They may repeat.
  Elements met() const { return met_; }
  // Those that the move at this position in moves() would meet, as far as they may be new. They
  // last until the next call.
  Elements ahead(std::size_t choice);

  void restart() override;
  std::span<const Move> moves() override { return game_.moves(); }
  bool make(Move move) override;
  double score(std::size_t goal) override;
  std::span<const std::uint32_t> news() override { return {&kOnlyGoal, 1}; }
  Work work() const override { return game_.work() + work_; }

 private:
  static constexpr std::uint32_t kOnlyGoal = 0;

  Elements along(std::size_t choice);
  void add_held(StateView state, std::vector<Element>& elements);

  ModelGame game_;
  PairTerms terms_;
  ConstElementBits aims_;
  std::vector<Element> met_, met_at_restart_, ahead_;
  std::vector<Holding> held_;
  ModelPtr packed_;  // whose steps are known
  std::vector<std::optional<std::vector<Element>>> by_step_;
  Work work_ = 0;
};

}  // namespace trawl
