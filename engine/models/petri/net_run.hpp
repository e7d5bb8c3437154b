#pragma once

#include <memory>

#include "engine/model/random_run.hpp"
#include "engine/models/petri/net.hpp"

namespace trawl::petri {

// Null unless either all transitions have a rate or a weight, or none has. The net and its outline
// must outlive the run.
std::unique_ptr<RandomRun> make_run(const Net& net, const Outline& outline);

}  // namespace trawl::petri
