#pragma once

#include <span>
#include <vector>

#include "engine/interface/wiring.hpp"

namespace trawl {

// Controls::fire() for triggers with variables whose values the system makes up, such as an id. One
// value that the guard allows stands for all, so that the model always has its step. Each value
// that is anywhere in the system's answer, if that is given, is tried too.
void fire_making_up(Controls& controls, const Wiring& wiring, StateView state,
                    std::span<const Stimulus> stimuli, const Datum* given, std::vector<Firing>& out,
                    Inspection* inspection);

}  // namespace trawl
