#pragma once

// Proves that no state of a model meets a condition, also if the model is infinite. It explores an
// abstraction (see model/abstraction.hpp) that has every run of the model and more. If that never
// meets the condition, the model does not either. If it does, the run is tried on the model. If the
// model cannot follow it, "many" starts four times later, and the search is repeated (Clarke et
// al., "Counterexample-guided abstraction refinement", 2000).
//
// All limits are counts of states, so the outcome is the same on any machine and number of threads.

#include <cstdint>
#include <span>
#include <vector>

#include "engine/logic/proof/proof.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Each goal is a condition on one state, or a bound. No search takes more than about `states`.
// Throws LimitReached only for an interrupt or the time limit.
std::vector<Proof> prove(const ModelPtr& model, std::span<const Formula> goals,
                         std::uint64_t states, Job& job);

}  // namespace trawl
