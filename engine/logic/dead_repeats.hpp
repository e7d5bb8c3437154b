#pragma once

// A dead state repeats for ever, and no step leads to the repeats, so `entered` and `fired` are
// false in them. A graph has no edge for that: its paths just end. The formulas say it instead. All
// repeats of a state are alike and have no step ahead, so what holds in them is a condition on the
// dead state, `repeated(a)`. Then `E[a U b]` may also end in `deadlock & a & repeated(b)`, and `EG
// a` may end in a dead state only if `repeated(a)` holds there. LTL takes a dead state for its own
// successor, so there `X a` is `repeated(a)`.

#include "engine/model/formula.hpp"

namespace trawl {

bool speaks_of_last_step(const Formula& formula);

// The formula with its path operators rewritten as above.
Formula with_dead_repeats(const Formula& formula);

// A condition that holds in a dead state if this one holds while the state repeats.
Formula while_repeating(const Formula& condition);

}  // namespace trawl
