#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "engine/symbolic/counting/polynomial.hpp"
#include "engine/symbolic/counting/reduction.hpp"

namespace trawl::counting {

// Says what the tokens in a place of a reduced net stand for: the ways to lay them out over the
// original places of its tree. It recurses over the trees, and so needs a deep stack.
class Layouts {
 public:
  // `most` has the most tokens that each place of the reduced net ever holds.
  Layouts(const Reduction& reduction, const petri::Marking& most);

  // Whether there is just one way, whatever the tokens.
  bool is_unique(std::uint32_t place) const { return !has_sum_[reduction_.roots[place]]; }
  const Polynomial& all(std::uint32_t place) const { return ways_[reduction_.roots[place]]; }
  // By place that is not unique and that the original rule tests: the ways that pass its tests.
  std::map<std::uint32_t, Polynomial> enabling(const petri::Rule& original) const;

  petri::Tokens most_in(std::uint32_t original) const { return most_[original]; }

 private:
  // For some nodes of the trees: the tokens that a place must hold, or 0 for a node above it.
  using Needs = std::map<std::uint32_t, petri::Tokens>;

  Polynomial ways_of(std::uint32_t node, const Needs& needs) const;

  const Reduction& reduction_;
  // By node of the trees.
  petri::Marking most_;
  std::vector<std::uint32_t> place_over_;
  std::vector<bool> has_sum_;
  std::vector<Polynomial> ways_;
};

// The greatest weighted sum of the original places that some tokens in a place of the reduced net
// stand for. It needs a deep stack too.
class HeaviestLayout {
 public:
  // By original place.
  HeaviestLayout(const Reduction& reduction, std::vector<std::uint64_t> weights);

  BigCount of(std::uint32_t place, petri::Tokens tokens) const {
    return under(reduction_.roots[place], tokens);
  }

 private:
  BigCount under(std::uint32_t node, petri::Tokens tokens) const;

  const Reduction& reduction_;
  std::vector<std::uint64_t> weights_;
  std::vector<BigCount> when_empty_;  // by node
};

}  // namespace trawl::counting
