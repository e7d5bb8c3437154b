#pragma once

// Takes back the answers that rest on a guess about the model's inputs (see model/guesses.hpp).
//
// An answer is a claim: the formula, its negation, or that no state passes the bound. The claim
// stands if it is sure in the model, whose guesses are cuts (see partial_model.hpp). Otherwise it
// stands if it is sure whichever of the withheld events come from outside. A claim about all paths
// needs only the model that has them all. Any other is asked of each subset, since one event can
// lead into a trap from which only another leads out.

#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {

// Collective. Sets `answers.stopped` if it takes an answer back.
void withdraw_guessed_answers(const ModelPtr& model, const std::vector<Question>& questions,
                              Answers& answers, Job& job, Ranks* ranks = nullptr);

}  // namespace trawl
