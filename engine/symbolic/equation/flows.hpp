#pragma once

// Finds weighted sums of places that no rule changes (flows), and some that no rule increases. It
// is Gaussian elimination on the rows of the incidence matrix, each of which carries the weights
// that it was made from; a row that becomes zero is a flow. Columns with one entry of its sign go
// first, because their rows are added and not subtracted, and only a sum with positive weights
// limits its places. A row whose numbers grow too large is dropped, which only loses flows.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/symbolic/equation/allowance.hpp"
#include "engine/symbolic/equation/incidence.hpp"

namespace trawl::equation {

struct Flow {
  SparseVector weights;  // by place
  bool is_exact = true;  // otherwise the sum may also decrease
};

// If the allowance runs out, those that were found until then.
std::vector<Flow> find_flows(const Incidence& net, Allowance& allowance, const Job& job);

// What the signs of the effects and the flows with positive weights say of every reachable marking.
class TokenLimits {
 public:
  TokenLimits(const Incidence& net, std::span<const Flow> flows);

  // A limit on a weighted sum of places, if one is known.
  std::optional<Int128> greatest(const SparseVector& weights) const;
  // Whether no marking has at least these tokens.
  bool excludes(const SparseVector& tokens) const;

 private:
  struct Cover {
    std::size_t places;
    Int128 total;
  };

  std::vector<Cover> covers_;
  std::vector<SparseVector> covers_of_;  // by place: the tightest covers, with its weight in each
  std::vector<std::int64_t> least_;      // by place
};

}  // namespace trawl::equation
