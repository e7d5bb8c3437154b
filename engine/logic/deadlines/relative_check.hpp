#pragma once

// With its clock in the state, a cyclic timed net is infinite and has no cycle. A deadline needs
// the whole graph, and LTL and fairness need cycles, but none of them speaks of the clock itself.
// So if neither the net nor a question reads the clock, the question is asked of the net with
// relative time, which has the same runs. Its trace is then followed in the net as it was given,
// and so shows the clock and the true stamps.

#include <functional>
#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {

using CheckOnModel = std::function<Answers(const ModelPtr&, const std::vector<Question>&)>;

// The answers of `ask`. If no question is of those kinds, it just gets the model and all questions.
Answers in_relative_time(const ModelPtr& model, const std::vector<Question>& questions,
                         const CheckOnModel& ask, Job& job);

}  // namespace trawl
