#include "engine/mutation/operators/chart_draft.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "engine/models/chart/addresses.hpp"

namespace trawl::mutation {
namespace {

using PlainActions = std::vector<Statechart::Action*>;

void list_actions(Statechart::Block& block, PlainActions& actions) {
  for (Statechart::Action& action : block) {
    if (auto* choose = std::get_if<Statechart::Choose>(&action)) {
      for (Statechart::Branch& branch : choose->branches) list_actions(branch.block, actions);
    } else if (auto* loop = std::get_if<Statechart::ForEach>(&action)) {
      list_actions(loop->block, actions);
    } else if (!std::holds_alternative<Statechart::Log>(action)) {
      actions.push_back(&action);
    }
  }
}

PlainActions actions_of(Statechart::Transition& transition) {
  PlainActions actions;
  list_actions(transition.actions, actions);
  return actions;
}

PlainActions actions_of(Statechart::State& state) {
  PlainActions actions;
  list_actions(state.on_initial, actions);
  for (Statechart::Block& block : state.on_entry) list_actions(block, actions);
  for (Statechart::Block& block : state.on_exit) list_actions(block, actions);
  return actions;
}

std::vector<bool> raised_events(const SurveyedChart& original) {
  const Statechart& chart = original.chart;
  std::vector<bool> raised(chart.events.size());
  const auto add = [&](std::string_view name) {
    if (const auto event = chart.event_for(name)) raised[*event] = true;
  };
  for (const SurveyedChart::ActionPlace& place : original.actions) {
    const auto* send = std::get_if<Statechart::Send>(place.action);
    if (send == nullptr || send->route == Statechart::Send::Route::outside) continue;
    if (send->delay && !send->delay->script) continue;
    if (send->name_script) return std::vector(raised.size(), true);
    add(send->name);
  }
  for (const Statechart::Watch& watch : chart.watches) add(watch.event);
  for (std::uint32_t state = 0; state < chart.states.size(); ++state) add(chart.done_event(state));
  add(chart.error_event);
  add(kCommunicationError);
  return raised;
}

}  // namespace

SurveyedChart::SurveyedChart(Statechart source)
    : chart(std::move(source)), arrivals(chart.states.size()), leaving(chart.states.size()) {
  chart.warn = [](const auto&, auto) {};  // a mutant's slips are not the user's
  const auto add_actions = [&](const PlainActions& own, bool of_transition, std::uint32_t owner) {
    for (std::uint32_t at = 0; at < own.size(); ++at) {
      actions.push_back({own[at], of_transition, owner, at});
    }
  };
  for (std::uint32_t t = 0; t < chart.transitions.size(); ++t) {
    Statechart::Transition& transition = chart.transitions[t];
    add_actions(actions_of(transition), true, t);
    leaving[transition.source].push_back(t);
    if (transition.copy_of) copies.emplace(*transition.copy_of, t);
    if (transition.arrival_actions == 0) continue;
    const auto end = transition.actions.end();
    arrivals[transition.targets[0]].assign(end - transition.arrival_actions, end);
  }
  for (std::uint32_t s = 0; s < chart.states.size(); ++s) {
    add_actions(actions_of(chart.states[s]), false, s);
  }
  raised = raised_events(*this);
}

const Statechart::Transition& ChartDraft::current(std::uint32_t transition) const {
  const auto own = transitions.find(transition);
  return own != transitions.end() ? own->second : original_.chart.transitions[transition];
}

Statechart::Transition& ChartDraft::transition(std::uint32_t id) {
  return transitions.try_emplace(id, current(id)).first->second;
}

Statechart::State& ChartDraft::state(std::uint32_t id) {
  return states.try_emplace(id, original_.chart.states[id]).first->second;
}

Statechart::Action& ChartDraft::action(const SurveyedChart::ActionPlace& place) {
  const PlainActions own =
      place.of_transition ? actions_of(transition(place.owner)) : actions_of(state(place.owner));
  return *own[place.position];
}

Statechart::Transition& ChartDraft::insert(Statechart::Transition transition) {
  return transitions[transition_count_++] = std::move(transition);
}

void ChartDraft::edit(std::uint32_t id, const std::function<void(Statechart::Transition&)>& edit) {
  edit(transition(id));
  for (auto [copy, end] = original_.copies.equal_range(id); copy != end; ++copy) {
    edit(transition(copy->second));
  }
}

void ChartDraft::omit(std::uint32_t id) {
  omitted.insert(id);
  for (auto [copy, end] = original_.copies.equal_range(id); copy != end; ++copy) {
    omitted.insert(copy->second);
  }
}

void ChartDraft::lead_to(Statechart::Transition& transition, std::uint32_t state) const {
  const Statechart::Block& arrival = original_.arrivals[state];
  Statechart::Block& block = transition.actions;
  block.erase(block.end() - transition.arrival_actions, block.end());
  block.insert(block.end(), arrival.begin(), arrival.end());
  transition.arrival_actions = arrival.size();
  transition.targets = {state};
}

void ChartDraft::add_twin(std::uint32_t first, std::uint32_t second, std::string output) {
  twins_.push_back({first, second, std::move(output)});
}

void ChartDraft::finish() {
  for (const Twin& twin : std::exchange(twins_, {})) make_twin(twin);
}

void ChartDraft::make_twin(const Twin& twin) {
  const Statechart& chart = original_.chart;
  const std::uint32_t model = current(twin.first).targets[0];
  std::string name = chart.state_names[model];
  while (chart.state_names.contains(name) || new_states.contains(name)) name += '\'';
  const std::uint32_t id = chart.states.size() + new_states.intern(name);
  states[id] = states.contains(model) ? states[model] : chart.states[model];

  std::set<std::uint32_t> nearby(original_.leaving[model].begin(), original_.leaving[model].end());
  for (const auto& [t, own] : transitions) nearby.insert(t);
  for (const std::uint32_t t : nearby) {
    if (current(t).source != model || omitted.contains(t)) continue;
    Statechart::Transition& copy = insert(current(t));
    copy.source = id;
    copy.copy_of = copy.copy_of.value_or(t);
    if (t == twin.second) copy.actions.emplace_back(Statechart::Send{.name = twin.output});
  }
  transition(twin.first).targets = {id};
}

Statechart ChartDraft::chart() const {
  Statechart chart = original_.chart;
  std::vector<Statechart::Transition> copies;
  std::vector<std::uint32_t> numbers(transition_count_);
  chart.transitions.clear();
  for (std::uint32_t t = 0; t < transition_count_; ++t) {
    if (omitted.contains(t)) continue;
    numbers[t] = chart.transitions.size();
    auto& own = (current(t).copy_of ? copies : chart.transitions).emplace_back(current(t));
    if (own.copy_of) own.copy_of = numbers[*own.copy_of];
  }
  std::ranges::move(copies, std::back_inserter(chart.transitions));

  for (const auto& [id, text] : scripts) chart.scripts[id].text = text;
  for (const std::string& name : new_states.list()) chart.state_names.intern(name);
  chart.states.resize(chart.state_names.size());
  for (const auto& [id, state] : states) chart.states[id] = state;
  put_in_order(chart, original_.chart.states.size());
  return chart;
}

std::vector<std::uint32_t> put_in_order(Statechart& chart, std::uint32_t first) {
  std::vector<std::uint32_t> order(chart.states.size()), numbers(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::uint32_t id) { return id < first ? id : chart.states[id].parent; });
  auto states = std::exchange(chart.states, {});
  const Texts names = std::exchange(chart.state_names, {});
  for (const std::uint32_t id : order) {
    numbers[id] = chart.state_names.intern(names[id]);
    chart.states.push_back(std::move(states[id]));
  }
  for (Statechart::State& state : chart.states) renumber(state, numbers);
  for (Statechart::Transition& transition : chart.transitions) renumber(transition, numbers);
  for (Statechart::Partner& partner : chart.partners) partner.state = numbers[partner.state];
  return numbers;
}

void renumber(Statechart::State& state, const std::vector<std::uint32_t>& numbers) {
  state.parent = numbers[state.parent];
  for (std::uint32_t& target : state.initial) target = numbers[target];
}

void renumber(Statechart::Transition& transition, const std::vector<std::uint32_t>& numbers) {
  transition.source = numbers[transition.source];
  if (transition.via) transition.via = numbers[*transition.via];
  for (std::uint32_t& target : transition.targets) target = numbers[target];
}

}  // namespace trawl::mutation
