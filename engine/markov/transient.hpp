#pragma once

// The distribution of a chain at a given time, by uniformisation (Jensen, "Markoff chains as an aid
// in the study of Markoff processes", 1953). A continuous chain is read as a discrete one whose
// steps come at the ticks of a Poisson process, a little faster than any state is left. The result
// is the mean of the distributions after each number of ticks, weighted by the probability of that
// number. The ticks stop early once the distribution is close to that of the long run.

#include "engine/markov/long_run.hpp"

namespace trawl::markov {

// The chain's x at a time after its start, or after so many steps. Vanishing states get 0.
// Throws InputError for a time that the chain does not have.
Estimate distribution_at(const Chain& chain, double time, const SolverOptions& options, Job& job);
// The sum of those over all the time until then. Its error grows with the time.
Estimate distribution_until(const Chain& chain, double time, const SolverOptions& options,
                            Job& job);

// The probability that the chain has been in a state of the goal by that time, if only in passing.
struct TimelyPassage {
  Figure probability;
  Quality quality;
};
TimelyPassage passage_by(const Chain& chain, const StateFlags& goal, double time,
                         const SolverOptions& options, Job& job);

}  // namespace trawl::markov
