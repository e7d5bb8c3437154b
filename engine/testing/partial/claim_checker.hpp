#pragma once

// Verdicts on the requirements of a model whose graph cannot be built. check() gets about as many
// states as the suite's own search has had, and the prover then tries the invariants that are left.

#include <optional>

#include "engine/testing/partial/beginning.hpp"
#include "engine/testing/requirements/goals.hpp"

namespace trawl {

// For `AG safe`: the condition that is true where `safe` is not.
std::optional<Formula> breach_of(const Formula& formula);

// The arguments must outlive it.
RequirementGoals::Checker claim_checker(const ModelPtr& model, const Beginning& beginning,
                                        Job& job);

}  // namespace trawl
