// Checks a CTL formula from the initial state outwards, and explores only what the verdict needs. A
// pair of an operator and a state gets its value as soon as that is certain, true or false, as in
// Dalsgaard et al., "A distributed fixed-point algorithm for extended dependency graphs", 2018.
//
// In a huge model most inner operators can never be settled: `AG c` may be true, but no search will
// show it. So values have a third, unknown, and every search has a limit after which it gives that.
// The search is made many times over, for each verdict in turn, with the limits and the order of
// the steps drawn anew. Only the certain values are kept from one attempt to the next.
#pragma once

#include <optional>

#include "engine/graph/explored_part.hpp"
#include "engine/model/formula.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

// Whether it is CTL without deadlines, and not nested too deeply for the stack.
bool suits_local_search(const Formula& formula);

// Works on the calling thread, and the result depends on nothing but the arguments. The visited
// states of the part then show the verdict. A cycle is never taken for fair, so under fairness they
// may show one that this does not give. The model must remember what the formula asks about the
// last step.
std::optional<bool> search_locally(const Formula& formula, ExploredPart& part, Work work, Job& job);

}  // namespace trawl
