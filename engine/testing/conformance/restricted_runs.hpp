#pragma once

// A restriction says where tests should go, and not what a system may do. So a test is judged on
// the whole model, and only what it covers is counted inside the restriction.

#include "engine/testing/conformance/replay.hpp"

namespace trawl {

// The model that judges tests, which is the given one unless that is restricted. Throws InputError
// for the saved graph of a restricted model.
ModelPtr judging_model(const ModelPtr& model);

// Turns runs of the whole model into runs of the restricted one. Each ends at its first cut, and
// keeps its verdict.
Replayed inside(const ModelPtr& restricted, Replayed whole, Job& job);

}  // namespace trawl
