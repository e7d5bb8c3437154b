#pragma once

// Markov reward models (Howard, "Dynamic Probabilistic Systems", 1971). Whatever a chain earns in
// its states and by its steps comes down to one number for each state. Every expected reward is
// then the sum of those numbers, weighted by an x as Chain describes it: that of the long run, of
// one passage, of a moment, or of all the time up to a moment.

#include <optional>
#include <string>
#include <vector>

#include "engine/logic/reward.hpp"
#include "engine/markov/long_run.hpp"

namespace trawl::markov {

struct Earnings {
  std::string name;
  std::vector<double> by_state;  // for an x of 1
  double at_start = 0;
};

// Throws InputError if the reward is no number in some state.
Earnings earnings_of(const Chain& chain, const Reward& reward, Job& job);
// The rewards in the files of a ListedChain. None for another model.
std::vector<Earnings> listed_earnings(const Chain& chain);
// Earns 1 for each step that ends in one of the states, and for starting there.
Earnings visits_to(const Chain& chain, const StateFlags& states, std::string name);

// The sums that a solver must get right for these.
std::vector<StateWeights> wanted_for(const std::vector<Earnings>& all);

// What is earned in a unit of time, or in a step. For the x of a moment, which has no vanishing
// states, the earnings must be those of on_tangible_states().
Figure earning_rate(const Earnings& earnings, const Chain& chain, const Estimate& x);
// The same for the x of a stretch of time from the start.
Figure earned(const Earnings& earnings, const Chain& chain, const Estimate& x);
// These two are empty for infinite. As in PRISM, that is so unless the goal is certain.
std::optional<Figure> earned_on_passage(const Earnings& earnings, const Chain& chain,
                                        const Passage& passage, const StateFlags& goal);
std::optional<Figure> earned_in_all(const Earnings& earnings, const Chain& chain,
                                    const LongRun& run);

}  // namespace trawl::markov
