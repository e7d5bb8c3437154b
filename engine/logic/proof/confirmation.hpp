#pragma once

// A run of an abstraction may be no run of the model. To confirm it, the model takes the same
// transitions in the same order. Values that the abstraction has forgotten may differ, so a step
// can have several matches, of which the first few are followed side by side.

#include <optional>

#include "engine/logic/trace.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A run of the model like `abstract` that ends in a state where the condition holds, if it finds
// one.
std::optional<Trace> confirmed(const ModelPtr& model, const Trace& abstract,
                               const Formula& condition, Job& job);

}  // namespace trawl
