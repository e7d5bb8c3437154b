#pragma once

#include <memory>

#include "engine/models/chart/walker_project.hpp"
#include "engine/online/briefing.hpp"

namespace trawl::online {

// Tells an adapter what a GraphWalker test class is told: the edge's model, its ends, and the
// model's variables after the step.
std::unique_ptr<Briefing> make_walker_briefing(std::shared_ptr<const WalkerProject> project);

}  // namespace trawl::online
