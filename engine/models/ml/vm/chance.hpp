#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/support/random.hpp"

namespace trawl::ml {

// Decides the outcomes of random draws.
class Chance {
 public:
  virtual ~Chance() = default;

  // One of `count` equally likely outcomes. `draw` names the function, for messages.
  virtual std::uint64_t uniform(std::string_view draw, std::uint64_t count) = 0;
  // An outcome by its probability. They are positive and add up to 1.
  virtual std::size_t weighted(std::string_view draw, std::span<const double> probabilities) = 0;
  // Random bits, for a draw with too many outcomes to list.
  virtual std::uint64_t bits(std::string_view draw) = 0;
  virtual bool lists_outcomes() const { return false; }
};

// For simulation.
class SeededChance final : public Chance {
 public:
  explicit SeededChance(std::uint64_t seed) : start_(seed), random_(seed) {}

  bool has_drawn() const { return random_ != start_; }

  std::uint64_t uniform(std::string_view draw, std::uint64_t count) override;
  std::size_t weighted(std::string_view draw, std::span<const double> probabilities) override;
  std::uint64_t bits(std::string_view draw) override;

 private:
  SplitMix start_, random_;
};

// For exploration: goes through every outcome of a computation's draws.
//
//   do { compute(); use(chance.probability()); } while (chance.next());
//
// A draw that cannot be listed makes the evaluator throw NotExplorable.
class EveryChance final : public Chance {
 public:
  static constexpr std::uint64_t kMaxOutcomes = 1000;         // of one draw
  static constexpr std::uint64_t kMaxCombinations = 100'000;  // of one computation

  // Of the outcomes since the last next().
  double probability() const { return probability_; }
  // Moves to the next combination. After the last one it is ready for another computation.
  bool next();
  // Abandons a computation.
  void restart();

  std::uint64_t uniform(std::string_view draw, std::uint64_t count) override;
  std::size_t weighted(std::string_view draw, std::span<const double> probabilities) override;
  std::uint64_t bits(std::string_view draw) override;
  bool lists_outcomes() const override { return true; }

 private:
  struct Choice {
    std::uint64_t taken, count;
  };

  std::uint64_t choose(std::string_view draw, std::uint64_t count);

  std::vector<Choice> choices_;
  std::size_t made_ = 0;
  double combinations_ = 1;
  double probability_ = 1;
};

}  // namespace trawl::ml
