#pragma once

#include <cstdint>
#include <span>

#include "engine/symbolic/net_question.hpp"

namespace trawl {

// A model and some goals, as one walk sees them. Each goal is a condition on one state, or a bound.
class Game {
 public:
  // A small number that tells a step from the others of its state, and is the same for like steps
  // in other states. It depends on nothing but the moves made so far.
  using Move = std::uint32_t;

  virtual ~Game() = default;

  virtual void restart() = 0;
  // They last until the state changes.
  virtual std::span<const Move> moves() = 0;
  // False, with nothing changed, if the move is not enabled or cannot be made.
  virtual bool make(Move move) = 0;
  // Only if has_slopes(), and once after make().
  virtual void take_back() {}

  // A bound's value. For a condition it is 0 where that is met, and negative elsewhere.
  virtual double score(std::size_t goal) = 0;
  // Whether a condition's score rises towards the states that meet it.
  virtual bool has_slopes() const { return false; }
  // The bounds that may have changed, and the conditions that may have come true, since the last
  // call. After restart() that is all.
  virtual std::span<const std::uint32_t> news() = 0;
  // From now on the goal need not be in the news.
  virtual void forget(std::size_t /*goal*/) {}

  virtual Work work() const = 0;
};

}  // namespace trawl
