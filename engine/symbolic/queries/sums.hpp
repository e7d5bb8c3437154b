// Linear sums of tokens on a diagram. The least and the greatest value below each node are those of
// its shortest and longest path. A comparison follows a path only while it can still go either way.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/symbolic/diagrams/saturation.hpp"

namespace trawl::diagrams {

// Use it within Forest::run(). It throws LimitReached if it cannot be exact: for a factor that is
// no whole number, or for huge values. The sum's constant is left out.
class SumOnDiagram {
 public:
  struct Range {
    double least, most;
  };

  // The terms are the tokens of places.
  SumOnDiagram(Diagram& diagram, std::span<const Sum::Term> terms);

  // The highest that it reads, or 0.
  Level top_level() const { return factors_.empty() ? 0 : factors_.rbegin()->first; }
  // Over the levels of a set that is not empty.
  Range range(Node set);
  // The markings of the set in which the sum is at most the limit.
  Node at_most(Node set, double limit);

 private:
  double factor_at(Level level) const;

  Forest& forest_;
  std::map<Level, double> factors_;
  std::vector<Range> ranges_;
  PairCache positions_, selected_;  // the former in `ranges_`
};

}  // namespace trawl::diagrams
