#pragma once

// The long run of any finite chain, and first passages (Kemeny and Snell, "Finite Markov Chains",
// 1960). A chain ends up in one of its closed classes, so the long run is each class's own balance,
// weighted by the probability of reaching that class. Those probabilities, and passage times, come
// from a chain in which every end leads back to the start. That chain is irreducible, so
// solve_balance() serves every question.

#include <cmath>
#include <optional>
#include <vector>

#include "engine/markov/chain.hpp"

namespace trawl::markov {

using StateFlags = std::vector<bool>;

// A number and its absolute error.
struct Figure {
  void operator+=(Figure other) { *this = {value + other.value, error + other.error}; }
  Figure operator*(double factor) const { return {value * factor, error * std::abs(factor)}; }

  double value = 0, error = 0;
};

inline Figure figure_at(const Estimate& estimate, StateId state) {
  return {estimate.value[state], estimate.error[state]};
}

// A set of states that the chain never leaves once it is there.
struct ClosedClass {
  StateId first_state = 0, states = 0;
  Figure probability;  // of ending up in it
};

struct LongRun {
  Estimate x;                        // as Chain describes it
  std::vector<ClosedClass> classes;  // those that can be reached, the most likely first
  Figure time_to_settle;             // until it is in one
  Estimate settling;  // the x of that time, as in a Passage; empty if the chain is irreducible
  StateFlags recurs;  // the states of the classes
};

// The average over all time from the chain's start, which periodic and reducible chains have too.
// The shares of the `watched` sets, and the `sums` of x, get the tolerance as their relative error.
LongRun long_run(const Chain& chain, const std::vector<StateFlags>& watched,
                 const SolverOptions& options, Job& job,
                 const std::vector<StateWeights>& sums = {});

struct Passage {
  Figure probability;          // of ever reaching the goal
  std::optional<Figure> time;  // expected until then; empty, for infinite, unless that is certain
  // For a state on the way, its x in one passage. For a state of the goal, or from which the goal
  // cannot be reached, the probability of its being the first such state.
  Estimate x;
};

Passage passage_to(const Chain& chain, const StateFlags& goal, const SolverOptions& options,
                   Job& job, const std::vector<StateWeights>& sums = {});

}  // namespace trawl::markov
