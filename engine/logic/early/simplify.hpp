// Rewrites a formula of CTL or LTL to a smaller one that holds in the same states (after Bønneland
// et al., "Simplification of CTL formulae for efficient model checking of Petri nets", 2018).
// Constants are folded, and nested operators that say no more than one of them collapse, as
// `EF AF a` does to `EF a`. Conditions that are known to be never or always true count as
// constants.
//
// The rules need every finite path to go on to a maximal one, so they do not hold within a
// restriction. A witness of the result is the beginning of one of the original.
#pragma once

#include <functional>

#include "engine/model/formula.hpp"

namespace trawl {

// Whether it is known that no reachable state meets the condition.
using IsNeverMet = std::function<bool(const Formula& condition)>;

// The formula is no bound. One that has deadlines or speaks of the last step stays as it is.
Formula simplified(const Formula& formula, const IsNeverMet& is_never_met = {});

// The value of a formula that is `true` or `false` and no more.
std::optional<bool> constant_value(const Formula& formula);

}  // namespace trawl
