#include "engine/mutation/operators/chart_patch.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/mutation/campaign/population.hpp"

namespace trawl::mutation {

PatchedChart::PatchedChart(const SurveyedChart& original)
    : original_(original.chart), raised_(original.raised), chart_(with_spares(original.chart)) {}

// A parent's spares come right after it, one for each change that a mutant can have.
Statechart PatchedChart::with_spares(Statechart chart) {
  std::set<std::uint32_t> parents;
  for (const Statechart::State& state : chart.states) {
    if (!state.is_history() &&
        chart.states[state.parent].kind != Statechart::State::Kind::parallel) {
      parents.insert(state.parent);
    }
  }
  for (const std::uint32_t parent : parents) {
    for (std::uint64_t spare = 0; spare < Population::kMaxOrder; ++spare) {
      chart.states.push_back({.parent = parent});
      chart.state_names.add_unique("spare state");
    }
  }
  numbers_ = put_in_order(chart, original_.states.size());
  return chart;
}

const std::string& PatchedChart::state_name(std::uint32_t state) const {
  for (std::uint32_t added = 0; added < new_states_.size(); ++added) {
    if (numbers_[original_.states.size() + added] == state) return new_states_[added];
  }
  return chart_.state_names[state];
}

void PatchedChart::apply(const ChartDraft& draft) {
  restore();
  patch_states(draft);
  patch_transitions(draft);
  if (!draft.scripts.empty()) patch_scripts(draft);
}

void PatchedChart::restore() {
  states_.restore();
  transitions_.restore();
  lists_.restore();
  scripts_.restore();
  reach_ = {.events = std::vector<std::uint32_t>()};
}

void PatchedChart::reach_state(std::uint32_t state) {
  reach_.active.push_back(state);
  reach_.entered.push_back(state);
  reach_.events.reset();
}

// One that only inputs cause is asked at the start of a step, and only for those.
void PatchedChart::reach_transition(const Statechart::Transition& transition) {
  const std::vector<std::uint32_t>& events = transition.events;
  if (events.empty() || std::ranges::any_of(events, [&](auto event) { return raised_[event]; })) {
    return reach_state(transition.source);
  }
  reach_.active.push_back(transition.source);
  if (reach_.events) reach_.events->insert(reach_.events->end(), events.begin(), events.end());
}

void PatchedChart::patch_states(const ChartDraft& draft) {
  const std::uint32_t first_new = original_.states.size();
  new_states_ = draft.new_states;
  numbers_.resize(first_new);
  for (auto [id, state] : draft.states) {
    if (id >= first_new) numbers_.push_back(numbers_[state.parent] + 1 + (id - first_new));
    renumber(state, numbers_);
    // A history is asked also by a transition that then gives way to another.
    if (id < first_new) reach_state(state.is_history() ? Statechart::kRoot : numbers_[id]);
    states_.set(chart_.states[numbers_[id]], std::move(state));
  }
}

void PatchedChart::patch_transitions(const ChartDraft& draft) {
  chart_.transitions.resize(draft.transition_count());
  for (auto [id, transition] : draft.transitions) {
    if (id < original_.transitions.size()) list_transition(id, false);
    renumber(transition, numbers_);
    transitions_.set(chart_.transitions[id], std::move(transition));
    list_transition(id, true);
  }
  for (const std::uint32_t id : draft.omitted) list_transition(id, false);
}

// At its source, in the order that ChartDraft::chart() gives them.
void PatchedChart::list_transition(std::uint32_t id, bool listed) {
  const std::uint32_t source = chart_.transitions[id].source;
  std::vector<std::uint32_t> list = chart_.nodes[source].transitions;
  std::erase(list, id);
  const auto place = [&](std::uint32_t t) {
    return std::pair(chart_.transitions[t].copy_of.has_value(), t);
  };
  if (listed) list.insert(std::ranges::lower_bound(list, place(id), {}, place), id);
  lists_.set(chart_.nodes[source].transitions, std::move(list));
  reach_transition(chart_.transitions[id]);
}

// All are linked again, since a script holds the functions that it calls.
void PatchedChart::patch_scripts(const ChartDraft& draft) {
  std::vector<ScriptSource> sources = chart_.scripts;
  for (const auto& [id, text] : draft.scripts) sources[id].text = text;
  const ScriptSet relinked(sources, chart_.scopes, chart_.state_names, {}, chart_.linked.dialect());
  for (ScriptId id = 0; id < sources.size(); ++id) {
    if (relinked[id].code == chart_.linked[id].code) continue;
    Script script = relinked[id];
    // Results are remembered by id. The variables are the original's: no operator adds a name.
    script.id = sources.size() +
                script_ids_.intern(fmt::format("{} {}", chart_.linked[id].id, script.code));
    script.variables = chart_.linked[id].variables;
    // The value of one that it no longer uses may name a function that it no longer declares.
    std::erase_if(script.variables, [&](const Script::Variable& variable) {
      return std::ranges::count(relinked[id].variables, variable.spelling,
                                &Script::Variable::spelling) == 0;
    });
    if (!compiler_) compiler_.emplace();
    compiler_->compile(script);
    reach_.scripts.push_back(id);
    reach_.events.reset();
    scripts_.set(chart_.linked[id], std::move(script));
  }
}

}  // namespace trawl::mutation
