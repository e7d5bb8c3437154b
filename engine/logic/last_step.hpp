#pragma once

// Atoms such as `entered(x)` speak of the step into a state, which the state itself does not tell.
// A wrapper therefore remembers, with a bit for each of the formulas' events, which ones the last
// step had. The start counts as a step. This is the usual way from a logic of actions to one of
// states (De Nicola and Vaandrager, "Action versus state based logics for transition systems",
// 1990), cut down to the events that are asked about.
//
// The wrapper has the model's edges in their order, and hides its bits from the outline, contents
// and names. So each of its paths is a path of the model, and reads the same. Only the number of
// states differs, and that must be taken from the model.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/model/model.hpp"

namespace trawl {

// Something that a step has if its list holds one of the members, or, if there are none, if it has
// the input.
struct StepEvent {
  std::vector<std::uint32_t> Step::*list = &Step::entered;
  std::vector<std::uint32_t> members;
  std::string input = {};

  bool operator==(const StepEvent&) const = default;
};
using StepEvents = std::vector<StepEvent>;

// What `entered`, `fired` or `enabled` asks of a step.
StepEvent event_in(const Formula::Node& atom);

// In a flat machine and a listed chain, a step enters just what is active after it.
inline bool enters_what_is_active(const Outline& outline) {
  return outline.is_flat() || outline.state_parts_are_labels;
}

// Adds the formula's events that the model's states cannot tell, unless they are listed already.
void add_untold_events(const Model& model, const Formula& formula, StepEvents& events);

// The model itself if there are no events.
ModelPtr remembering(ModelPtr model, StepEvents events);
const Model& without_memory(const Model& model);

// The words that remembering() puts in front of the model's state after this step. They hold how
// the step differs from the start, since a wrapper's words are 0 in the initial state.
std::vector<Word> memory_of(const Step& step, const Step& start, const StepEvents& events);

// For `entered` or `fired`. Throws InputError if the model cannot tell.
StatePredicate last_step_predicate(const Model& model, const Formula::Node& atom);
// Whether a state is the initial one, whatever it remembers. Null if the model remembers nothing.
StatePredicate initial_predicate(const Model& model);
// The state's name with all that it remembers, which tells it from all other states.
std::string name_with_memory(const Model& model, StateView state);

}  // namespace trawl
