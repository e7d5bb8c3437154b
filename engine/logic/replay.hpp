#pragma once

#include <functional>

#include "engine/graph/excerpt.hpp"
#include "engine/logic/trace.hpp"
#include "engine/model/formula.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

// Follows a run of the model's plain net in the model itself. It is a fault of trawl's if the model
// cannot follow.
Choices choices_of(const ModelPtr& model, const PlainNet& net, const RuleRun& run, Job& job);

// If a trace of so many steps is, that is added to the method's text.
bool is_too_long_to_show(const Model& model, std::size_t steps, std::string& method);

// The trace of a run, which is not taken for the shortest. `at_end` may look at the last state.
Trace trace_along(const ModelPtr& model, const Choices& run, Job& job,
                  const std::function<void(const Model&, StateView)>& at_end = {});

}  // namespace trawl
