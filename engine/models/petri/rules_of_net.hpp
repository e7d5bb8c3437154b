#pragma once

#include <cstdint>

#include "engine/model/net_rules.hpp"
#include "engine/models/petri/net.hpp"

namespace trawl::petri {

// What the transition does, with every arc.
Rule rule_of(const Net& net, std::uint32_t transition);
// Throws InputError for a place that starts above its capacity.
Rules rules_of(const Net& net);

}  // namespace trawl::petri
