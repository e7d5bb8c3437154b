#pragma once

#include <optional>
#include <vector>

#include "engine/markov/long_run.hpp"
#include "engine/model/formula.hpp"

// What follows from an x as Chain describes it, in the long run or at one time.
namespace trawl::markov {

// Throws InputError unless the formula speaks of one state alone.
StateFlags states_where(const Chain& chain, const Formula& condition, Job& job);

// The probability of each state that is not vanishing.
std::vector<double> probabilities(const Chain& chain, const Estimate& x);
// The sum of the absolute errors of those.
double total_error(const Chain& chain, const Estimate& x);

Figure probability_of(const StateFlags& states, const Chain& chain, const Estimate& x);

// By transition: its firings in a unit of time, or in a step.
std::vector<Figure> throughputs(const Chain& chain, const Estimate& x, Job& job);

// By part: the tokens of a place, the probability of a state, or the value of a variable. Empty for
// a variable that is not always a number.
std::vector<std::optional<Figure>> means(const Chain& chain, const Estimate& x, Job& job);

}  // namespace trawl::markov
