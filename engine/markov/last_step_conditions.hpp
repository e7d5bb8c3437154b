#pragma once

// Conditions such as `entered(x)`, which speak of the step into a state. They are judged on a chain
// whose states remember that step (see logic/last_step.hpp). A dead end repeats, and no step leads
// to the repeats, so a condition may hold on arrival there and not afterwards.

#include <optional>
#include <span>

#include "engine/markov/long_run.hpp"
#include "engine/model/formula.hpp"

namespace trawl::markov {

// None if the states of `chain` tell all that the conditions ask.
std::optional<Chain> remembering_chain(const Chain& chain, std::span<const Formula> conditions,
                                       const ChainOptions& options, Job& job);

// As states_where(), but with each dead end judged as it is while it repeats.
StateFlags lasting_states_where(const Chain& chain, const Formula& condition, Job& job);

// The states in which the condition holds at some time. Throws InputError if it holds in a dead
// end only one step after the arrival, since the steps to reach it would be miscounted.
StateFlags goal_states_of(const Chain& chain, const Formula& condition, Job& job);

// What to add to the probability of lasting_states_where() in `x`, the distribution at that time,
// for the runs that have only just come to a dead end.
Figure correction_for_arrivals(const Chain& chain, const Formula& condition, const Estimate& x,
                               double time, const SolverOptions& options, Job& job);

}  // namespace trawl::markov
