#pragma once

// What a test should do for a formula about all paths, such as `G (a -> F b)`. Every run obeys such
// a formula, but a run on which `a` never holds shows nothing of it. An exercise asks for an
// "interesting witness" instead (Beer, Ben-David, Eisner and Rodeh, "Efficient detection of vacuity
// in temporal model checking", 2001): a run that comes to the premise, and goes on until the
// response is seen. Here that is `EF (a & EF b)`.
//
// The formula is read from the outside in. `G`, `F` and `U` lead to some later state, `X` to the
// next, and an implication puts its premise before all that its conclusion asks. The response of
// `F b`, `a U b` and `a W b` is b. A test is finite, so of `G a` it sees only the first state.

#include <vector>

#include "engine/model/formula.hpp"

namespace trawl {

// Whether only the checker can tell that the formula holds, and no test: it is about all paths, or
// has a deadline.
bool is_claim(const Formula& formula);

// Both are CTL formulas whose witness is one finite run.
struct Exercise {
  Formula with_response;
  // For a response that no run has, as `a W b` allows.
  Formula premise_alone;
};

// For a claim: one for each premise and each part of a conjunction, and at least one. Throws
// InputError for a formula that has too many.
std::vector<Exercise> exercises_of(const Formula& formula);

}  // namespace trawl
