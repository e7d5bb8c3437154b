#pragma once

#include <optional>
#include <vector>

#include "engine/model/step_weights.hpp"
#include "engine/model/walker.hpp"
#include "engine/support/random.hpp"

namespace trawl {

// Chooses the steps of random runs with the probabilities of the model's Markov chain. It serves
// one thread, and walkers with Edges::sampled, which have drawn each step's outcome already.
class StepChooser {
 public:
  StepChooser(const Outline& outline, const NamedNumbers& weights) : given_(outline, weights) {}

  // The position of one of the walker's edges, or none if no edge has any weight. `allowed`, unless
  // it is empty, says by position which edges take part.
  std::optional<std::size_t> choose(Walker& walker, Random& random,
                                    const std::vector<bool>& allowed = {});

  // Of the last choice.
  struct Pace {
    std::optional<double> rate;  // the sum of those that took part, if any did
    bool lacks_odds = false;     // a step has neither a rate nor a weight
  };
  const Pace& pace() const { return pace_; }
  const GivenWeights& given() const { return given_; }

 private:
  struct Odds {
    double amount = -1;  // negative until known
    bool immediate = false, timed = false, has_own = false;
  };
  const Odds& odds_of(StepId id);

  GivenWeights given_;
  ModelPtr model_;  // whose steps are known
  std::vector<Odds> odds_;
  WeightedChoice choice_;
  Pace pace_;
};

}  // namespace trawl
