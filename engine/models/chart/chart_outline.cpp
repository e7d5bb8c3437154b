#include "engine/models/chart/chart_outline.hpp"

#include <algorithm>
#include <string>

#include "engine/model/timing.hpp"
#include "engine/models/chart/walker_project.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

std::vector<Part> parts_of(const IndexedChart& chart) {
  std::vector<Part> parts;
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    const bool history = chart.states[state].is_history();
    parts.push_back({chart.state_names[state], history ? Part::Kind::variable : Part::Kind::state});
  }
  for (const std::string& name : chart.linked.variables().list())
    parts.push_back({name, Part::Kind::variable});
  Texts timers;
  for (const Statechart::Timer& timer : chart.timers) {
    parts.push_back({timers[timers.add_unique("pending." + timer.event)], Part::Kind::variable});
  }
  if (chart.measures_time()) parts.push_back({std::string(kDeadlinesPart), Part::Kind::variable});
  for (const std::string& name : chart.marks.list()) parts.push_back({name, Part::Kind::variable});
  for (const Statechart::Partner& partner : chart.partners)
    parts.push_back({partner.name, Part::Kind::state, "", true});
  return parts;
}

// A transition touches whatever the steps that it may be part of do. Past a size, that is
// "anything".
std::vector<Transition> transitions_of(const IndexedChart& chart,
                                       const std::vector<Footprint>& footprints) {
  constexpr std::size_t kMostCells = 500;
  std::vector<Transition> transitions;
  Texts names;
  for (const Statechart::Transition& drawn : chart.transitions) {
    if (!drawn.copy_of)
      transitions.push_back({names[names.add_unique(drawn.name)], drawn.requirements});
  }
  std::vector<std::size_t> cells(transitions.size());
  for (const Footprint& footprint : footprints) {
    for (const std::uint32_t id : footprint.transitions) {
      const std::uint32_t original = chart.transitions[id].copy_of.value_or(id);
      Transition& transition = transitions[original];
      cells[original] += footprint.reads.size() + footprint.writes.size();
      if (cells[original] > kMostCells) {
        transition.reads = transition.writes = {};
      } else {
        add_parts(transition.reads, footprint.reads);
        add_parts(transition.writes, footprint.writes);
      }
    }
  }
  return transitions;
}

}  // namespace

void add_parts(std::vector<std::uint32_t>& parts, const std::vector<std::uint32_t>& cells) {
  for (const std::uint32_t cell : cells) {
    if (cell != Statechart::kRoot) parts.push_back(cell - 1);
  }
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

Outline outline_of(const IndexedChart& chart, const std::vector<Footprint>& footprints) {
  Outline outline{.kind = Outline::Kind::chart,
                  .parts = parts_of(chart),
                  .transitions = transitions_of(chart, footprints),
                  .branches = chart.linked.branches().list()};
  for (const Statechart::Input& input : chart.inputs) outline.inputs.push_back(input.name);
  // The events of sends that compute their names are not known.
  if (std::ranges::count(chart.timers, "*", &Statechart::Timer::event) != 0) outline.inputs = {};
  outline.code = chart.linked.code_map();
  outline.guesses = chart.guesses;
  if (!chart.guesses.empty()) outline.outside_events = chart.outside_events;
  outline.inputs_carry_data =
      std::ranges::any_of(chart.inputs, [](const auto& input) { return !input.data.empty(); });
  if (chart.walker_project && chart.scopes.size() > 1) outline.models = chart.scopes;
  outline.start_is_open = chart.walker_project && chart.walker_project->start_is_open;
  outline.notes_entered = true;
  for (std::uint32_t id = 1; id < chart.states.size(); ++id) {
    const Statechart::State& state = chart.states[id];
    if (state.kind == Statechart::State::Kind::final && state.parent == Statechart::kRoot)
      outline.proper_ends.push_back({{id - 1, 1}});
  }
  return outline;
}

}  // namespace trawl
