// Chooses the states of a model in which a counterexample to a formula is likely to lie. It does
// not look for cycles itself: the part that it has explored is checked like any other graph.
//
// The scout follows the product with each of the formula's automata, breadth first for the short
// runs, and then depth first many times over, to several depths. Among many concurrent steps a
// random path would never close a cycle. So where the automaton can stay, a dive takes steps by
// fixed priorities, which soon repeat a state, or else by turns, which is fair as well.
#pragma once

#include <cstdint>

#include "engine/graph/explored_part.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Visits about so many states, on the calling thread. The result depends on nothing but the
// arguments. The model must remember what the formula asks about the last step.
void scout_for(const Formula& formula, ExploredPart& part, std::uint64_t visits, Job& job);

}  // namespace trawl
