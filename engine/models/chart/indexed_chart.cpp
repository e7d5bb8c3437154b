#include "engine/models/chart/indexed_chart.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "engine/support/bytes.hpp"

namespace trawl {
namespace {

// By script. No step runs the set-up, so only the functions that it declares count.
std::vector<Noting> noting_for(const Statechart& chart) {
  if (!chart.note_branches) return {};
  std::vector<Noting> noting(chart.scripts.size(), Noting::code);
  for (const Statechart::Transition& transition : chart.transitions) {
    if (transition.guard) noting[*transition.guard] = Noting::guard;
  }
  for (const ScriptId script : chart.auxiliary) noting[script] = Noting::functions;
  for_each_action(chart, [&](const Statechart::Action& action) {
    if (const auto* choose = std::get_if<Statechart::Choose>(&action)) {
      for (const Statechart::Branch& branch : choose->branches) {
        if (branch.condition) noting[*branch.condition] = Noting::outcome;
      }
    }
  });
  for (const Statechart::Block& block : chart.set_up) {
    for (const Statechart::Action& action : block) {
      const auto* run = std::get_if<Statechart::Run>(&action);
      if (run != nullptr) noting[run->script] = Noting::functions;
    }
  }
  return noting;
}

}  // namespace

IndexedChart::IndexedChart(Statechart chart)
    : Statechart(std::move(chart)),
      linked(scripts, scopes, state_names, noting_for(*this), dialect),
      nodes(states.size()),
      takers(events.size()),
      event_inputs(events.size()),
      service_inputs(invocations.size()),
      values(linked.variables()) {
  // A chart that handles errors may mean to call what does not exist.
  if (!error_event.empty() && awaits(error_event)) {
    for (ScriptId script = 0; script < scripts.size(); ++script) linked[script].hosts.clear();
  }
  for (std::uint32_t cell = states.size(); cell < cell_count(); ++cell) slot_cells.push_back(cell);
  for (std::uint32_t state = 1; state < states.size(); ++state) {
    Node& parent = nodes[states[state].parent];
    (states[state].is_history() ? parent.histories : parent.children).push_back(state);
    if (!states[state].is_history()) continue;
    nodes[state].slot = slot_cells.size();
    slot_cells.push_back(state);
  }
  for (std::uint32_t state = states.size(); state-- > 0;) {
    nodes[state].end = std::max(nodes[state].end, state + 1);
    Node& parent = nodes[states[state].parent];
    parent.end = std::max(parent.end, nodes[state].end);
  }
  for (std::uint32_t id = 0; id < transitions.size(); ++id) {
    nodes[transitions[id].source].transitions.push_back(id);
    for (const std::uint32_t event : transitions[id].events) takers[event].push_back(id);
    if (transitions[id].events.empty()) eventless.push_back(id);
  }
  for (std::uint32_t id = 0; id < inputs.size(); ++id) {
    if (inputs[id].timer) {
      timer_inputs.push_back(id);
    } else if (const auto invocation = inputs[id].invocation) {
      service_inputs[*invocation].push_back(id);
    } else if (const auto event = inputs[id].event) {
      event_inputs[*event].push_back(id);
    }
  }
}

void IndexedChart::add_inputs_of(std::uint32_t state, std::vector<std::uint32_t>& list) const {
  const auto add = [&](const std::vector<std::uint32_t>& more) {
    for (const std::uint32_t input : more) list.push_back(input);
  };
  for (const std::uint32_t id : nodes[state].transitions) {
    const Transition& transition = transitions[id];
    for (const std::uint32_t event : transition.events) add(event_inputs[event]);
    // An input that no transition takes still changes `_event`.
    if (transition.events.empty() && transition.guard && linked[*transition.guard].reads_event) {
      std::ranges::for_each(event_inputs, add);
    }
  }
  for (const std::uint32_t invocation : states[state].invocations) {
    add(service_inputs[invocation]);
    if (invocations[invocation].forwards) std::ranges::for_each(event_inputs, add);
  }
}

std::uint32_t IndexedChart::domain(const Transition& transition,
                                   std::span<const std::uint32_t> targets) const {
  const bool may_stay = transition.internal && !is_parallel(transition.source);
  std::uint32_t state = may_stay ? transition.source : states[transition.source].parent;
  const auto inside = [&](std::uint32_t target) { return is_below(target, state); };
  while (!std::ranges::all_of(targets, inside) || (leaves_parallel && is_parallel(state))) {
    state = states[state].parent;
  }
  return state;
}

std::optional<std::uint32_t> IndexedChart::slot_of_cell(std::uint32_t cell) const {
  if (cell >= states.size()) return cell - states.size();
  return states[cell].is_history() ? std::optional(nodes[cell].slot) : std::nullopt;
}

ValueId history_value(std::span<const std::uint32_t> states, Values::Worker& values) {
  std::string text(sizeof(std::uint32_t), '\0');
  text += bytes_of(states);
  return values.intern(text);
}

std::span<const std::uint32_t> recorded_states(std::string_view value) {
  if (!value.starts_with('\0')) return {};
  const auto* numbers = reinterpret_cast<const std::uint32_t*>(value.data());
  return {numbers + 1, value.size() / sizeof(std::uint32_t) - 1};
}

}  // namespace trawl
