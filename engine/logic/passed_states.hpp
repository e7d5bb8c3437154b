#pragma once

// A formula sees a chart only at rest. If steps enter a state but always leave it again, `AG
// !state` would hold, and say the opposite of what its author means. So a formula that names such a
// state is refused, with a pointer to `entered`.
//
// Only the whole state space shows that a state is never active at rest. A chart notes it while it
// makes its steps (see PassingStates), so a search that has seen everything has nothing more to do.
// A search that ended early goes on only if its verdict might change were the state counted as
// active where a step passes through it.

#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/logic/check.hpp"

namespace trawl {

// These throw InputError for such a formula.

// A graph that is only a beginning shows nothing.
void refuse_passed_states(const Graph& graph, const Formula& formula, Job& job);

// Before a search: refuses what shows at once, so that even an infinite model gets the message.
void refuse_passed_states(const ModelPtr& model, const std::vector<Question>& questions, Job& job);

// After a search, which has seen every state if `whole`. It is collective. If a limit leaves a
// state in doubt, the answers that depend on that are taken back.
void review_passed_states(const ModelPtr& model, const std::vector<Question>& questions, bool whole,
                          Answers& answers, Job& job, Ranks& ranks);

}  // namespace trawl
