#pragma once

// Removes a chain's vanishing states, which an immediate step leaves at once (Ajmone Marsan, Conte
// and Balbo, "A class of generalized stochastic Petri nets", 1984). The states are removed one by
// one, as in elimination.hpp, so each tangible state keeps its probability of being the next
// tangible state.

#include <vector>

#include "engine/markov/rewards.hpp"

namespace trawl::markov {

// A chain without its vanishing states: an edge into one is split among where it ends up.
struct Tangible {
  // The chain's label of the step that the edge begins with.
  LabelId first_label(EdgeId edge) const {
    return first_labels.empty() ? graph.labels[edge] : first_labels[edge];
  }

  RateGraph graph;
  std::vector<StateId> states;  // the chain's, in their order
  std::vector<double> start;    // the probability of each
  std::vector<LabelId> first_labels;
};

// Throws InputError if immediate steps can go on for ever.
Tangible tangible_part(const Chain& chain, Job& job);

// Gives what vanishing states earn to the tangible states, or the start, that lead to them.
Earnings on_tangible_states(const Chain& chain, Earnings earnings, Job& job);

// The error for a vanishing state from which no tangible one can be reached.
InputError timeless_trap(const Chain& chain, StateId state);

}  // namespace trawl::markov
