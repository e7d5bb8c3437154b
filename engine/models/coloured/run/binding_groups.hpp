#pragma once

#include <cstdint>
#include <vector>

#include "engine/models/coloured/compiled_net.hpp"

namespace trawl::coloured {

// Splits a transition's input terms, conjuncts and variables into the smallest parts that share no
// variable and no place. Each part is given as a transition with only those, its plan and its
// enabling effects. A binding of the whole is any one binding of each part, so the bindings can be
// counted and drawn without being listed. The parts that are cheap to match come first.
std::vector<CompiledTransition> binding_groups_of(const CompiledNet& net, std::uint32_t transition);

ml::Effects effects_of(const std::vector<const ml::Expression*>& expressions);

}  // namespace trawl::coloured
