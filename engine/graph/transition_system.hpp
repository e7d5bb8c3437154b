#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/graph/adjacency.hpp"
#include "engine/model/cubes.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

// An edge as a tester sees it. Without marks, each arrow has an input and an output. With marks it
// has only an input, only an output, or neither, which makes it internal.
struct Arrow {
  TextId input = kNoText, output = kNoText;
  StateId target = kNoState;  // that of an input may not be known yet; see TransitionSystem::target

  bool is_input() const { return input != kNoText; }
  bool is_output() const { return !is_input() && output != kNoText; }
  bool is_internal() const { return !is_input() && output == kNoText; }
  bool operator==(const Arrow&) const = default;
};
using Arrows = std::span<const Arrow>;

// What a tester sees of a step with marks, whose input text is `name`. It has no target yet.
template <class Interner>
Arrow marked_arrow(Role role, std::string_view name, Interner& inputs, Interner& outputs) {
  if (role == Role::input) return {.input = inputs.intern(name)};
  return {.output = role == Role::output ? outputs.intern(name) : kNoText};
}

template <class Interner>
Arrow arrow_of(const Step& step, const Roles& roles, Interner& inputs, Interner& outputs) {
  if (roles.marked()) return marked_arrow(roles.of(step), step.input, inputs, outputs);
  return {inputs.intern(step.input), outputs.intern(step.output)};
}

// A labelled transition system that one thread reads a state at a time: a model, a mutant, or a
// stored graph. It may be infinite, and may find a state's arrows only when they are asked for.
class TransitionSystem {
 public:
  virtual ~TransitionSystem() = default;

  // Whether there may be arrows without an input.
  virtual bool marked() const = 0;
  virtual StateId initial() = 0;
  // The result lasts until the arrows of another state are asked for.
  virtual Arrows arrows(StateId state) = 0;
  // A part of those that holds all with this input.
  virtual Arrows arrows_for(StateId state, TextId /*input*/) { return arrows(state); }
  // Whether arrows() lists only a sample of the steps, and asked() finds the others.
  virtual bool asks() const { return false; }
  // If it does: a state that stands in for this one, and has just its
  // arrows with this input, or with marks this input or output. With a further output, it has only
  // those that explain that.
  virtual std::optional<StateId> asked(StateId /*state*/, TextId /*step*/, TextId /*output*/) {
    return std::nullopt;
  }
  // `arrow` is one of the source's, and not a copy.
  StateId target(StateId source, const Arrow& arrow) {
    return arrow.target != kNoState ? arrow.target : find_target(source, arrow);
  }
  // Tells the steps of a model apart, also those that look alike to a tester.
  virtual std::uint32_t label(const Arrow& /*arrow*/) const { return 0; }
  // Numbers in Outline::models, or kNoText in a system without those. A name that is none of them
  // gets a number that no arrow has.
  virtual TextId model_of_arrow(const Arrow& /*arrow*/) const { return kNoText; }
  virtual TextId model_id(std::string_view /*name*/) const { return kNoText; }

  virtual std::string state_name(StateId state) = 0;
  virtual TextId input_id(std::string_view text) = 0;
  virtual TextId output_id(std::string_view text) = 0;
  virtual std::string_view output_text(TextId output) const = 0;
  // Without marks: whether an arrow's output may leave bits open.
  virtual bool outputs_are_cubes() const { return false; }
  bool allows_output(std::string_view expected, std::string_view seen) const {
    return expected == seen || (outputs_are_cubes() && cube_allows(expected, seen));
  }

  // A system that is followed for long must not remember all that it has met. Once it is large,
  // forget() drops every state but the initial one and those that are kept, which get new numbers.
  virtual bool is_large() const { return false; }
  virtual void forget(std::span<StateId> /*kept*/) {}

 private:
  virtual StateId find_target(StateId /*source*/, const Arrow& arrow) { return arrow.target; }
};

}  // namespace trawl
