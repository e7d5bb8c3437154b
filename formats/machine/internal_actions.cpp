#include "formats/machine/internal_actions.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "engine/support/texts.hpp"

namespace trawl {
namespace {

void split_off_outputs(Machine& machine) {
  Texts inputs, owing;
  for (const std::string& input : machine.inputs) inputs.intern(input);
  const std::uint32_t own_states = machine.states.size();
  for (std::size_t arc = 0, own_arcs = machine.arcs.size(); arc < own_arcs; ++arc) {
    const std::string& output = machine.outputs[std::exchange(machine.arcs[arc].output, 0)];
    if (output.empty()) continue;
    const std::uint32_t target = machine.arcs[arc].target;
    const std::string name = fmt::format("{}, then {}", output, machine.states[target]);
    const std::uint32_t between = machine.arcs[arc].target = own_states + owing.intern(name);
    if (between < machine.states.size()) continue;
    machine.states.push_back(name);
    machine.arcs.push_back({between, inputs.intern(output), 0, target});
    machine.own_roles.push_back(Role::output);
  }
  machine.inputs = inputs.list();
  machine.outputs = {""};
}

}  // namespace

void hide_arcs(Machine& machine, const std::vector<std::uint32_t>& internal,
               const LoadOptions& options) {
  if (internal.empty()) return;
  machine.own_roles.assign(machine.arcs.size(), Role::input);
  for (const std::uint32_t arc : internal) machine.own_roles[arc] = Role::internal;
  if (std::ranges::all_of(machine.outputs, &std::string::empty)) return;
  if (options.for_tests) return split_off_outputs(machine);
  machine.why_untestable = "it has both internal actions and outputs";
}

}  // namespace trawl
