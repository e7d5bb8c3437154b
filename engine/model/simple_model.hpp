#pragma once

// A model written in C++: a plain struct for the state, and a function that lists its steps.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// What a step may have besides its transition. The texts need only last for the call.
struct StepDetails {
  std::string_view input{};  // what a tester does, such as "call(3)"; by default the transition
  std::string_view output{};
  std::optional<double> rate{};    // of an exponential delay
  std::optional<double> weight{};  // against the other steps of the state
};

// The part that does not depend on the type of the state.
namespace simple {

struct Field {
  std::string name;
  std::size_t offset = 0, size = 0;  // in bytes
  bool is_signed = false;
};

class StepSink {
 public:
  // Returns zeroed room for the next state.
  virtual void* add(std::string_view transition, const StepDetails& details) = 0;

 protected:
  ~StepSink() = default;
};

struct Definition {
  std::string initial;  // as bytes
  std::vector<Field> fields;
  std::vector<std::string> transitions;
  std::function<void(const void* state, StepSink&)> list_steps;
};

ModelPtr model_of(Definition definition);

template <class Number>
Field field_of(std::string name, const void* state, const Number& member) {
  static_assert((std::is_integral_v<Number> || std::is_enum_v<Number>)&&sizeof(Number) <= 8,
                "a variable is an integer, a bool, an enum, or a std::array of those");
  using Integer = typename std::conditional_t<std::is_enum_v<Number>, std::underlying_type<Number>,
                                              std::type_identity<Number>>::type;
  const auto offset = reinterpret_cast<const char*>(&member) - static_cast<const char*>(state);
  return {std::move(name), static_cast<std::size_t>(offset), sizeof(Number),
          std::is_signed_v<Integer>};
}

}  // namespace simple

// Names a member of the state: {"floor", &Lift::floor}. An array's elements are name_0, name_1...
template <class State>
struct StateVariable {
  template <class Number>
  StateVariable(std::string name, Number State::*member) {
    const State state{};
    fields.push_back(simple::field_of(std::move(name), &state, state.*member));
  }
  template <class Number, std::size_t kSize>
  StateVariable(const std::string& name, std::array<Number, kSize> State::*member) {
    const State state{};
    for (const Number& element : state.*member) {
      fields.push_back(
          simple::field_of(name + '_' + std::to_string(fields.size()), &state, element));
    }
  }

  std::vector<simple::Field> fields;
};

// Takes the steps that are possible in one state.
template <class State>
class NextSteps {
 public:
  explicit NextSteps(simple::StepSink& sink) : sink_(sink) {}

  void add(std::string_view transition, const State& next, const StepDetails& details = {}) {
    std::memcpy(sink_.add(transition, details), &next, sizeof(State));
  }

 private:
  simple::StepSink& sink_;
};

template <class State>
struct SimpleModel {
  State initial{};
  std::vector<StateVariable<State>> variables;  // every member
  std::vector<std::string> transitions;         // the kinds of step, so that dead ones are known
  // Many threads call it at once. What it adds, and in what order, must depend on the state alone.
  std::function<void(const State&, NextSteps<State>&)> steps;
};

// Throws InputError, for example if a member of the state is not among the variables.
template <class State>
ModelPtr make_model(SimpleModel<State> model) {
  static_assert(std::has_unique_object_representations_v<State>,
                "states are compared as bytes, so the struct may have no padding: give its members "
                "one size, or put the larger first and fill the end with a spare member");
  simple::Definition definition;
  definition.initial.assign(reinterpret_cast<const char*>(&model.initial), sizeof(State));
  for (const StateVariable<State>& variable : model.variables)
    for (const simple::Field& field : variable.fields) definition.fields.push_back(field);
  definition.transitions = std::move(model.transitions);
  definition.list_steps = [steps = std::move(model.steps)](const void* bytes,
                                                           simple::StepSink& sink) {
    State state;
    std::memcpy(static_cast<void*>(&state), bytes, sizeof(State));
    NextSteps<State> next(sink);
    steps(state, next);
  };
  return simple::model_of(std::move(definition));
}

}  // namespace trawl
