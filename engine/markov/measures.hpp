#pragma once

// What follows from an x as Chain describes it, in the long run or at one time.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/markov/long_run.hpp"
#include "engine/model/formula.hpp"

namespace trawl {
class Conditions;
}

namespace trawl::markov {

// Evaluates the roots in each state. `take(first, count, conditions)` gets them for a few states at
// a time, on any thread.
void judge_states(const Chain& chain, const Formula& formula,
                  std::span<const Formula::NodeId> roots, Job& job,
                  const std::function<void(StateId, unsigned, const Conditions&)>& take);

// Throws InputError unless the formula speaks of one state alone.
StateFlags states_where(const Chain& chain, const Formula& condition, Job& job);

// The probability of each state that is not vanishing.
std::vector<double> probabilities(const Chain& chain, const Estimate& x);
// The sum of the absolute errors of those.
double total_error(const Chain& chain, const Estimate& x);

Figure probability_of(const StateFlags& states, const Chain& chain, const Estimate& x);
// The sum of x, with a weight for each state.
Figure weighted_sum(const std::vector<double>& weights, const Chain& chain, const Estimate& x);

// By transition: its firings in a unit of time, or in a step.
std::vector<Figure> throughputs(const Chain& chain, const Estimate& x, Job& job);

// By part: the tokens of a place, the probability of a state, or the value of a variable. Empty for
// a variable that is not always a number.
std::vector<std::optional<Figure>> means(const Chain& chain, const Estimate& x, Job& job);

}  // namespace trawl::markov
