#pragma once

#include <string_view>

#include "engine/logic/reward.hpp"
#include "engine/model/formula.hpp"
#include "formats/logic/vocabulary.hpp"

namespace trawl {

// docs/checking.md has the grammar. All throw InputError.

// Reads a CTL formula, a condition on one state, or `max(SUM)`.
Formula parse_formula(std::string_view text, Vocabulary& vocabulary);
// Reads an LTL formula, as the question whether all paths satisfy it.
Formula parse_ltl(std::string_view text, Vocabulary& vocabulary);
// Reads `NAME = SUM` or `SUM`, such as `2 * Busy + 5 * fired(Repair)`: see docs/risk.md.
Reward parse_reward(std::string_view text, Vocabulary& vocabulary);

}  // namespace trawl
