#pragma once

namespace trawl {

// The outcomes of one step are consecutive edges whose probabilities add up to 1. Takes them off
// the front of the range from `first` to `last`, and returns the one on which `drawn` falls.
template <class Edge, class ProbabilityOf>
Edge take_outcome(Edge& first, Edge last, double drawn, const ProbabilityOf& probability_of) {
  constexpr double kAll = 1 - 1e-9;
  Edge chosen = first;
  for (double total = 0; total < kAll && first != last; ++first) {
    if (total <= drawn) chosen = first;
    total += probability_of(first);
  }
  return chosen;
}

}  // namespace trawl
