#pragma once

// Decides whether a cycle of a coloured net can repeat for ever, and changes the state each time.
// After the cycle, each place must be as it was, with its stamps taken relative to the clock, or
// differ in a way that cannot stop the next round:
//
// - It has gained tokens. More tokens disable no step, unless the cycle has an inhibitor or reset
//   arc on the place, or they enable a rival: a step that is more urgent, or is ready earlier.
// - Its one token is a counter or a list, which the cycle only adds to, and never looks at.
//
// The clock may have moved, if no inscription reads it and the cycle sets no stamp with @.

#include "engine/model/model.hpp"
#include "engine/models/coloured/core.hpp"
#include "engine/models/coloured/packing.hpp"

namespace trawl::coloured {

// The test refers to both.
PumpTest make_pump_test(const Core& core, const Packing& packing);

}  // namespace trawl::coloured
