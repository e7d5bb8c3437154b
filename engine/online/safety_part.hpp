#pragma once

// The part of a formula that one finite run without a clock can break, as a formula of LTL that the
// whole implies. So a run that breaks the part certainly breaks the whole.
//
// What holds on all paths holds on the one at hand, so CTL's `A` is simply dropped. What only an
// endless run, another run or a clock could refute is taken to hold: `a U b` becomes `a W b`, and
// `F b`, `EF b` and `AG<=3 b` become true.

#include <span>
#include <vector>

#include "engine/model/formula.hpp"

namespace trawl::online {

struct SafetyPart {
  // Path formulas that must all hold. With none, no run can break the formula.
  std::vector<Formula> conjuncts;
  // What was taken to hold.
  bool omits_liveness = false, omits_time = false, omits_other_runs = false;
};

// Of the claim that one of the alternatives holds.
SafetyPart safety_part(std::span<const Formula> alternatives);

}  // namespace trawl::online
