#pragma once

// Facts about all runs that the equation does not know, found because a solution contradicts them.
//
// A trap is a set of places in which each rule that takes from it leaves a token, so that once
// marked it stays marked (Esparza and Melzer 2000). A set that is a trap only for the columns that
// a solution fires says that another column must fire to empty it. Dually, if each fired column
// that adds to a set first needs more tokens in it than there are at the start, another column must
// come before them. That rules out cycles that start from nothing, and read arcs on places never
// filled.

#include <cstdint>
#include <vector>

#include "engine/symbolic/equation/allowance.hpp"
#include "engine/symbolic/equation/incidence.hpp"

namespace trawl::equation {

// If one of the columns `if_fired` has fired, or if there is none, then one of `then_fired` has
// fired or one of the places `or_marked` holds a token.
struct Lemma {
  std::vector<std::uint32_t> if_fired = {}, then_fired = {}, or_marked = {};

  auto operator<=>(const Lemma&) const = default;
};

// Each gives a few lemmas that a solution breaks, from the places that it leaves empty and the
// columns that it fires.
std::vector<Lemma> broken_traps(const Incidence& net, std::vector<bool> empty,
                                const std::vector<bool>& fired, Allowance& allowance);
std::vector<Lemma> broken_causality(const Incidence& net, const std::vector<bool>& fired,
                                    Allowance& allowance);

}  // namespace trawl::equation
