#pragma once

// The weighted sums of places that no rule changes. A diagram must remember the part of each such
// sum that lies above a level, so an order is good if few of them cross each level. They only guide
// the choice of orders, so they are computed modulo a prime, and on a budget.

#include <cstdint>
#include <vector>

#include "engine/model/net_rules.hpp"
#include "engine/support/job.hpp"
#include "engine/symbolic/diagrams/hypergraph.hpp"

namespace trawl::diagrams {

class Flows {
 public:
  struct Term {
    std::uint32_t index, factor;
  };
  using Sum = std::vector<Term>;  // by index

  // Independent ones, without the places that are constant or reset.
  Flows(const petri::Rules& rules, const Job& job);

  // The places of each.
  std::vector<Hypergraph::Edge> supports() const;
  // How many independent flows cross a level, summed over the levels: the i-rank of Amparore,
  // Ciardo, Donatelli and Miner (2019). Too high if that would take long to find.
  std::uint64_t crossings(const Row& places) const;

 private:
  std::uint64_t sum_of_last_positions(const Row& places) const;

  std::vector<Sum> flows_;
};

}  // namespace trawl::diagrams
