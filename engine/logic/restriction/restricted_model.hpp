#pragma once

// A model without some of its steps, as with the state constraints of TLC (Yu, Manolios and
// Lamport, "Model checking TLA+ specifications", 1999). Its states, parts, transitions and StepIds
// are those of the whole model, and each of its paths is a run of the whole model.
//
// A step that is left out is a *cut*. It is still enabled, but its target is not known. So a state
// with a cut is neither dead nor silent, and does not refuse that step's input. Each user of a
// model learns of the cuts in its own terms:
//
//   an Expander, a Walker   Successors::cuts; Successors::deadlocks counts only truly dead states
//   a Graph                 cuts(state), which are indexes into cut_steps(); is_dead(state)
//   a ModelGraph            cuts(state), which are labels like those of its arrows
//   a formula               Op::cut; `enabled` and `deadlock` see the cuts as edges
//   a search's figures      Exploration::cut
//
// Outline::restrictions says what is left out, also in a saved graph. load_model() applies
// LoadOptions::restrictions, and formats/restrict.hpp makes a Restriction of those texts.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/model/model.hpp"

namespace trawl {

// Restrictions, read for one model's outline.
struct Restriction {
  Restrictions record;
  std::optional<Formula> constraint;    // all conditions together
  std::vector<std::uint32_t> disabled;  // transitions, sorted
  // On the variable kClockPart. The model must have a clock, or else gain one by with_clock().
  std::optional<double> horizon;
};

// Throws InputError for a fault in the constraint's code.
ModelPtr make_restricted(ModelPtr whole, Restriction restriction);

// The model that make_restricted() was given, without a clock that it has added. Null for any other
// model, also for the saved graph of a restricted one.
ModelPtr whole_of(const Model& model);
// The same, but any other model stands for itself.
inline ModelPtr uncut(const ModelPtr& model) {
  const ModelPtr whole = whole_of(*model);
  return whole ? whole : model;
}

// What make_restricted() was given with that model. Null if whole_of() is.
const Restriction* restriction_of(const Model& model);

// Restricts `whole`, such as a mutant, as `like` is. It must have the same parts and transitions
// under the same numbers. Returns it as it is if whole_of(like) is null.
ModelPtr restricted_like(const Model& like, ModelPtr whole);

}  // namespace trawl
