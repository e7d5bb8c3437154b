#pragma once

// A partial model has only real edges, but lacks some in the states where a condition, the cut,
// holds. Those edges may lead anywhere. A formula is sure if it holds whatever they are, as in
// Bruns and Godefroid, "Model checking partial state spaces with 3-valued temporal logics", 1999.
//
// Each node is rewritten twice: to where it surely holds, and to where it may hold. A negation
// swaps the two. A path that meets a cut may reach any goal, and a state with a cut is not surely
// dead. The result is plain CTL, and a safety question stays one, so every search can answer it.

#include <optional>

#include "engine/model/formula.hpp"

namespace trawl {

// A formula that holds in the partial model only if `claim` holds in each of its completions. None
// if that is the claim itself, since no further edge can make it false.
std::optional<Formula> surely(const Formula& claim, const Formula& cut);

// The same for a restricted model. The cut is Op::cut, and it is known which steps are enabled.
std::optional<Formula> surely_despite_cuts(const Formula& claim);

// The same for an ExploredPart, in which the model's own cuts cannot be told from the others. It
// is the claim itself if that needs no change.
Formula surely_in_part(const Formula& claim);

// Whether the claim, where it holds, holds with any further edges too, as `EF p` does.
bool survives_more_edges(const Formula& claim);

}  // namespace trawl
