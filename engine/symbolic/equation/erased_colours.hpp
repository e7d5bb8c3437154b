#pragma once

// A coloured net without its colours, which is often thousands of times smaller than its unfolding.
// The places of one coloured place are merged, and so are rules that then are alike. The merged net
// can follow every run of the unfolding, so what it cannot reach, the unfolding cannot either.

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/symbolic/equation/goal_search.hpp"

namespace trawl::equation {

class ErasedColours {
 public:
  // Null if too few places merge, or if a rule resets one. The rules must have small numbers.
  static std::unique_ptr<ErasedColours> of(const PlainNet& net, Allowance& allowance,
                                           const Job& job);
  // `merged` gives each place of the unfolding its place in `rules`.
  ErasedColours(std::vector<std::uint32_t> merged, std::unique_ptr<const petri::Rules> rules,
                Allowance& allowance, const Job& job);

  const LinearNet& net() const { return net_; }
  // A goal that holds in the image of each marking that meets the given one. An objective is at
  // least as great there.
  LinearGoal weakened(const LinearGoal& goal) const;

 private:
  SparseVector least_weights(const SparseVector& weights) const;

  std::vector<std::uint32_t> merged_;
  std::vector<std::uint32_t> sizes_;  // by merged place
  std::unique_ptr<const petri::Rules> rules_;
  LinearNet net_;
};

}  // namespace trawl::equation
