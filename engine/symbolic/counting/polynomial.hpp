#pragma once

#include <cstddef>
#include <vector>

#include "engine/model/net_rules.hpp"
#include "engine/symbolic/diagrams/paths.hpp"

namespace trawl::counting {

using diagrams::BigCount;

// The number of ways to lay out m tokens, as a function of m. It is 0 below some start s, and from
// there a polynomial, kept in Newton's form: the sum of c[k] * C(m - s, k). Its first terms give
// its first values, so a `most` below says up to which m it must be right, and further terms are
// dropped.
class Polynomial {
 public:
  // Over so many places, at least one.
  static Polynomial of_places(std::size_t places, petri::Tokens most);

  BigCount at(petri::Tokens tokens) const;

  // So many of the tokens have a given place.
  void reserve(petri::Tokens tokens) { start_ += tokens; }
  // The tokens are shared out between the two.
  Polynomial convolved(const Polynomial& other, petri::Tokens most) const;
  // Each lays all the tokens out, and the other `surplus` more.
  Polynomial times(const Polynomial& other, petri::Tokens surplus, petri::Tokens most) const;

  bool operator<(const Polynomial& other) const {
    return start_ != other.start_ ? start_ < other.start_ : terms_ < other.terms_;
  }

 private:
  petri::Tokens start_ = 0;
  std::vector<BigCount> terms_;
};

}  // namespace trawl::counting
