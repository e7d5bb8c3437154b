#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// A flat Mealy machine as the user wrote it, with any parts that cannot be reached. It may be
// partial and nondeterministic. A Moore machine's arcs carry the outputs of their targets.
struct Machine {
  struct Arc {
    std::uint32_t source = 0, input = 0, output = 0, target = 0;

    bool operator==(const Arc&) const = default;
  };

  std::vector<std::string> states, inputs, outputs;  // the empty output is none
  std::vector<Arc> arcs;
  std::vector<double> rates;  // by arc, or empty
  std::uint32_t initial = 0;
  std::string start_output = {};  // given before any input, as a Moore machine's initial state does

  // Something that a formula can ask of a state, such as whether it accepts.
  struct Variable {
    std::string name;
    std::vector<std::string> values;  // by state, as a formula writes them
  };
  std::vector<Variable> variables = {};
  // By arc, or empty: the probabilities of a chain's steps.
  std::vector<double> weights = {};
  // By arc, or empty: how likely it is once its input is given. The arcs of one state and input are
  // then consecutive, and the likeliest is last.
  std::vector<double> probabilities = {};
  // As in an Outline.
  bool outputs_are_cubes = false;
  std::vector<Role> own_roles = {};
  std::string why_untestable = {};
  std::vector<std::uint32_t> final_states = {};
};

// By state: whether a path from the initial state leads there.
std::vector<bool> reachable_states(const Machine& machine);

// The model's parts are the machine's states and then its variables, and its transitions and steps
// are the machine's arcs, all in their order.
ModelPtr make_model(Machine machine);

// The machine that make_model() was given, or null for any other model.
const Machine* machine_of(const Model& model);

}  // namespace trawl
