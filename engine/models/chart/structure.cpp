#include "engine/models/chart/structure.hpp"

#include <algorithm>
#include <iterator>

namespace trawl {

std::vector<bool> reachable_states(const Statechart& chart) {
  using Kind = Statechart::State::Kind;
  // By state: those that are entered by default once it is active.
  std::vector<std::vector<std::uint32_t>> leads_to(chart.states.size());
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    const std::uint32_t parent = chart.states[state].parent;
    if (chart.states[parent].kind == Kind::parallel && !chart.states[state].is_history()) {
      leads_to[parent].push_back(state);
    }
  }
  // A shallow history restores a child, and then enters what that has by default.
  std::vector<bool> restores(chart.states.size());
  for (const Statechart::State& state : chart.states) {
    if (state.kind == Kind::shallow_history) restores[state.parent] = true;
  }
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    if (restores[chart.states[state].parent]) leads_to[state].push_back(state);
  }
  for (const Statechart::Transition& transition : chart.transitions) {
    if (transition.source == Statechart::kRoot) continue;
    std::ranges::copy(transition.targets, std::back_inserter(leads_to[transition.source]));
    if (transition.via) leads_to[transition.source].push_back(*transition.via);
  }
  std::vector<bool> reached(chart.states.size()), defaulted(chart.states.size());
  for (std::vector waiting{Statechart::kRoot}; !waiting.empty();) {
    std::uint32_t state = waiting.back();
    waiting.pop_back();
    if (defaulted[state]) continue;
    defaulted[state] = true;
    std::ranges::copy(chart.states[state].initial, std::back_inserter(waiting));
    for (; !reached[state]; state = chart.states[state].parent) {
      reached[state] = true;
      std::ranges::copy(leads_to[state], std::back_inserter(waiting));
    }
  }
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    if (chart.states[state].is_history()) reached[state] = reached[chart.states[state].parent];
  }
  return reached;
}

CutOff cut_off_in(const Statechart& chart) {
  const std::vector<bool> reached = reachable_states(chart);
  std::vector<bool> connected;
  for (const Statechart::Transition& transition : chart.transitions) {
    // GraphWalker's edges without a source leave the root, and never fire. Any other might.
    if (transition.source == Statechart::kRoot && !chart.nondeterministic) return {};
    const bool leaves = transition.source != Statechart::kRoot && reached[transition.source];
    if (!transition.copy_of) connected.push_back(leaves);
    if (transition.copy_of && leaves) connected[*transition.copy_of] = true;
  }
  CutOff cut;
  for (std::uint32_t id = 0; id < connected.size(); ++id) {
    if (!connected[id]) cut.transitions.push_back(id);
  }
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    if (!reached[state] && !chart.states[state].is_history()) cut.parts.push_back(state - 1);
  }
  return cut;
}

std::optional<Machine> as_flat_machine(const Statechart& chart) {
  constexpr std::uint32_t kTop = 1, kFirst = 2;
  const auto is_plain_child = [](const Statechart::State& state) {
    return state.parent == kTop && state.kind == Statechart::State::Kind::plain;
  };
  if (!chart.nondeterministic || chart.states.size() <= kFirst ||
      chart.states[kTop].initial.size() != 1 || !chart.watches.empty() ||
      !std::all_of(chart.states.begin() + kFirst, chart.states.end(), is_plain_child)) {
    return std::nullopt;
  }
  std::vector<const Statechart::Input*> input_for(chart.events.size());
  for (const Statechart::Input& input : chart.inputs) {
    if (input.event && input.rate) input_for[*input.event] = &input;
  }
  Machine machine{.initial = chart.states[kTop].initial[0] - kFirst};
  Texts inputs, outputs;
  for (const Statechart::Transition& arc : chart.transitions) {
    const auto* input = arc.events.size() == 1 ? input_for[arc.events[0]] : nullptr;
    const auto* send =
        arc.actions.size() == 1 ? std::get_if<Statechart::Send>(&arc.actions[0]) : nullptr;
    const bool only_outputs =
        send != nullptr && send->route == Statechart::Send::Route::outside && !send->delay;
    if (input == nullptr || arc.guard || arc.source < kFirst || arc.targets.size() != 1 ||
        arc.targets[0] < kFirst || !(arc.actions.empty() || only_outputs)) {
      return std::nullopt;
    }
    machine.arcs.push_back({arc.source - kFirst, inputs.intern(input->name),
                            outputs.intern(only_outputs ? send->name : ""),
                            arc.targets[0] - kFirst});
    machine.rates.push_back(input->rate.value_or(1) * arc.probability);
  }
  machine.states = chart.state_names.list();
  machine.states.erase(machine.states.begin(), machine.states.begin() + kFirst);
  machine.inputs = inputs.list();
  machine.outputs = outputs.list();
  return machine;
}

}  // namespace trawl
