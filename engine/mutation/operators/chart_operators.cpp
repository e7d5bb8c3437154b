#include "engine/mutation/operators/chart_operators.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "engine/models/script/sandbox.hpp"
#include "engine/mutation/operators/rewrites.hpp"

namespace trawl::mutation {
namespace {

using ChartEdits = Catalogued<ChartEdit>;
using ChartTransition = Statechart::Transition;
using StateKind = Statechart::State::Kind;
using Send = Statechart::Send;

// The elements are the transitions, then the states, then the scripts.
std::uint64_t state_element(const Statechart& chart, std::uint32_t state) {
  return chart.transitions.size() + state;
}
std::uint64_t owner_element(const Statechart& chart, const SurveyedChart::ActionPlace& place) {
  if (!place.of_transition) return state_element(chart, place.owner);
  return chart.transitions[place.owner].copy_of.value_or(place.owner);
}

Description about(const std::string& name, std::string_view what) {
  return {fmt::format("{}: {}", name, what)};
}
const std::string& owner_name(const Statechart& chart, const SurveyedChart::ActionPlace& place) {
  return place.of_transition ? chart.transitions[place.owner].name : chart.state_names[place.owner];
}

bool lies_in(const Statechart& chart, std::uint32_t state, std::uint32_t ancestor) {
  while (state > ancestor) state = chart.states[state].parent;
  return state == ancestor;
}
bool is_leaf(const Statechart& chart, std::uint32_t state) {
  return state + 1 == chart.states.size() || chart.states[state + 1].parent != state;
}
bool can_be_left(const Statechart& chart, std::uint32_t state) {
  return state != Statechart::kRoot && chart.states[state].kind <= StateKind::parallel;
}

// Those that the user drew.
std::vector<std::uint32_t> drawn_transitions(const Statechart& chart) {
  std::vector<std::uint32_t> drawn;
  for (std::uint32_t t = 0; t < chart.transitions.size(); ++t) {
    if (!chart.transitions[t].copy_of) drawn.push_back(t);
  }
  return drawn;
}

// The inputs that have an event, one of each name. They are known by their positions.
struct ChartInputs {
  explicit ChartInputs(const Statechart& chart) : by_event(chart.events.size()) {
    for (const Statechart::Input& input : chart.inputs) {
      if (!input.event) continue;
      by_event[*input.event].push_back(names.intern(input.event_name()));
      if (events.size() < names.size()) events.push_back(*input.event);
    }
  }

  void add_taken(const ChartTransition& transition, std::set<std::uint32_t>& taken) const {
    for (const auto event : transition.events)
      taken.insert(by_event[event].begin(), by_event[event].end());
  }

  Texts names;
  std::vector<std::uint32_t> events;
  std::vector<std::vector<std::uint32_t>> by_event;
};

// A send that the chart makes to itself for later.
bool sets_timer(const Statechart& chart, const Send& send) {
  return send.delay && send.route == Send::Route::self && chart.event_for(send.name);
}

const Send* plain_output(const Statechart& chart, const Statechart::Action& action) {
  const auto* send = std::get_if<Send>(&action);
  if (send == nullptr || send->route == Send::Route::internal || send->name_script) return nullptr;
  return sets_timer(chart, *send) ? nullptr : send;
}

std::vector<std::string> outputs_of(const SurveyedChart& original) {
  Texts names;
  for (const auto& place : original.actions) {
    if (const Send* send = plain_output(original.chart, *place.action)) names.intern(send->name);
  }
  return names.list();
}

void omit_chart_arcs(const SurveyedChart& original, ChartEdits& out) {
  for (const std::uint32_t t : drawn_transitions(original.chart)) {
    out.add(t, {about(original.chart.transitions[t].name, "it is omitted"),
                [=](ChartDraft& draft) { draft.omit(t); }});
  }
}

void omit_chart_nodes(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    const auto omit = [&chart, state](ChartDraft& draft) {
      const auto inside = [&](std::uint32_t other) { return lies_in(chart, other, state); };
      for (const std::uint32_t t : drawn_transitions(chart)) {
        const ChartTransition& arc = chart.transitions[t];
        if (inside(arc.source) || std::ranges::any_of(arc.targets, inside)) draft.omit(t);
      }
    };
    out.add(state_element(chart, state),
            {about(chart.state_names[state], "its transitions, in and out, are omitted"), omit});
  }
}

void invert_chart_arcs(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  for (const std::uint32_t t : drawn_transitions(chart)) {
    const ChartTransition& arc = chart.transitions[t];
    if (arc.targets.size() != 1 || arc.targets[0] == arc.source ||
        !can_be_left(chart, arc.source) || !can_be_left(chart, arc.targets[0])) {
      continue;
    }
    out.add(t, {about(arc.name, "it is reversed"), [&arc, t](ChartDraft& draft) {
                  draft.transition(t).source = arc.targets[0];
                  draft.lead_to(draft.transition(t), arc.source);
                }});
  }
}

void insert_chart_arcs(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  const auto inputs = std::make_shared<const ChartInputs>(chart);
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    if (!can_be_left(chart, state) || !is_leaf(chart, state)) continue;
    std::set<std::uint32_t> taken;
    for (const auto t : original.leaving[state]) inputs->add_taken(chart.transitions[t], taken);
    const auto make = [&chart, state, inputs, taken](std::uint64_t at) {
      const std::uint32_t input = nth_absent(taken, at);
      const ChartTransition loop{
          .name = inputs->names[input], .source = state, .events = {inputs->events[input]}};
      return ChartEdit{
          about(chart.state_names[state], "a loop on " + loop.name + " is inserted"),
          [loop](ChartDraft& draft) { draft.lead_to(draft.insert(loop), loop.source); }};
    };
    out.add_family(state_element(chart, state), inputs->names.size() - taken.size(), make);
  }
}

void change_chart_outputs(const SurveyedChart& original, ChartEdits& out) {
  const auto outputs = std::make_shared<const std::vector<std::string>>(outputs_of(original));
  for (const SurveyedChart::ActionPlace& place : original.actions) {
    const Send* send = plain_output(original.chart, *place.action);
    if (send == nullptr) continue;
    const auto make = [&original, &place, outputs, send](std::uint64_t other) {
      const std::string& name =
          (*outputs)[other] == send->name ? outputs->back() : (*outputs)[other];
      return ChartEdit{
          about(owner_name(original.chart, place),
                fmt::format("it gives {}, not {}", name, send->name)),
          [&place, name](ChartDraft& draft) { std::get<Send>(draft.action(place)).name = name; }};
    };
    out.add_family(owner_element(original.chart, place), outputs->size() - 1, make);
  }
}

void change_chart_targets(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  for (const std::uint32_t t : drawn_transitions(chart)) {
    const ChartTransition& arc = chart.transitions[t];
    if (arc.targets.empty()) continue;
    out.add_family(t, chart.states.size() - 2, [&chart, &arc, t](std::uint64_t other) {
      const std::uint32_t state = other + (other + 1 < arc.targets[0] ? 1 : 2);
      return ChartEdit{about(arc.name, "it leads to " + chart.state_names[state]),
                       [=](ChartDraft& draft) {
                         draft.edit(t, [&](ChartTransition& own) { draft.lead_to(own, state); });
                       }};
    });
  }
}

void change_chart_inputs(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  const auto inputs = std::make_shared<const ChartInputs>(chart);
  for (const std::uint32_t t : drawn_transitions(chart)) {
    const ChartTransition& arc = chart.transitions[t];
    if (arc.events.empty() || arc.source == Statechart::kRoot) continue;
    std::set<std::uint32_t> taken;
    inputs->add_taken(arc, taken);
    out.add_family(t, inputs->names.size() - taken.size(), [&arc, inputs, taken, t](auto at) {
      const std::uint32_t input = nth_absent(taken, at);
      return ChartEdit{about(arc.name, "it takes " + inputs->names[input]),
                       [t, event = inputs->events[input]](ChartDraft& draft) {
                         draft.edit(t, [&](ChartTransition& own) { own.events = {event}; });
                       }};
    });
  }
}

void add_chart_states(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  const std::vector<std::string> outputs = outputs_of(original);
  const std::string output = outputs.empty() ? "?" : outputs[0];
  std::vector<std::vector<std::uint32_t>> leaving(chart.states.size());
  for (const auto t : drawn_transitions(chart)) leaving[chart.transitions[t].source].push_back(t);
  for (const std::uint32_t t : drawn_transitions(chart)) {
    const ChartTransition& arc = chart.transitions[t];
    if (arc.targets.size() != 1) continue;
    const std::uint32_t target = arc.targets[0];
    if (!can_be_left(chart, target) || !is_leaf(chart, target) ||
        chart.states[chart.states[target].parent].kind == StateKind::parallel) {
      continue;
    }
    out.add_family(
        t, leaving[target].size(), [&chart, seconds = leaving[target], output, t](auto at) {
          const std::uint32_t second = seconds[at];
          return ChartEdit{about(chart.transitions[t].name,
                                 fmt::format("it leads to a copy, in which {} also gives {}",
                                             chart.transitions[second].name, output)),
                           [=](ChartDraft& draft) { draft.add_twin(t, second, output); }};
        });
  }
}

void omit_chart_actions(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  for (const SurveyedChart::ActionPlace& place : original.actions) {
    const auto* run = std::get_if<Statechart::Run>(place.action);
    const auto* send = std::get_if<Send>(place.action);
    const std::string action = run != nullptr ? quoted_code(chart.scripts[run->script].text)
                               : send != nullptr && !sets_timer(chart, *send)
                                   ? "sending " + send->name
                                   : "setting or cancelling a timer";
    Description description = about(owner_name(chart, place), action + " is omitted");
    if (run != nullptr) description.where = chart.scripts[run->script].where;
    out.add(owner_element(chart, place), {description, [&place](ChartDraft& draft) {
                                            draft.action(place) = Statechart::Choose{};
                                          }});
  }
}

// A history's default is a state of its parent.
void change_chart_defaults(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  std::vector<std::vector<std::uint32_t>> children(chart.states.size());
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    if (!chart.states[state].is_history()) children[chart.states[state].parent].push_back(state);
  }
  for (std::uint32_t state = 0; state < chart.states.size(); ++state) {
    const Statechart::State& drawn = chart.states[state];
    const std::uint32_t holder = drawn.is_history() ? drawn.parent : state;
    if (drawn.initial.empty() || chart.states[holder].kind == StateKind::parallel) continue;
    for (const std::uint32_t child : children[holder]) {
      if (drawn.initial == std::vector{child}) continue;
      out.add(state_element(chart, state),
              {about(state == Statechart::kRoot ? "the model" : chart.state_names[state],
                     "it starts in " + chart.state_names[child]),
               [=](ChartDraft& draft) { draft.state(state).initial = {child}; }});
    }
  }
}

// What led to the history leads to its default.
void forget_history(const Statechart::State& history, std::uint32_t state, ChartDraft& draft) {
  for (std::uint32_t t = 0; t < draft.transition_count(); ++t) {
    if (std::ranges::count(draft.current(t).targets, state) == 0) continue;
    std::vector<std::uint32_t>& targets = draft.transition(t).targets;
    std::erase(targets, state);
    targets.insert(targets.end(), history.initial.begin(), history.initial.end());
    if (history.initial.empty()) targets.push_back(history.parent);
  }
}

void change_chart_histories(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    const Statechart::State& history = chart.states[state];
    if (!history.is_history()) continue;
    const bool deep = history.kind == StateKind::deep_history;
    const StateKind other = deep ? StateKind::shallow_history : StateKind::deep_history;
    out.add(state_element(chart, state),
            {about(chart.state_names[state], deep ? "it is shallow" : "it is deep"),
             [=](ChartDraft& draft) { draft.state(state).kind = other; }});
    out.add(state_element(chart, state),
            {about(chart.state_names[state], "it remembers nothing"),
             [&history, state](ChartDraft& draft) { forget_history(history, state, draft); }});
  }
}

// A sandbox keeps code by its id, and has little memory.
class SyntaxCheck {
 public:
  bool passes(const std::string& text) try {
    constexpr std::size_t kMostBytes = 100'000;
    if (!sandbox_ || (bytes_ += text.size()) > kMostBytes) sandbox_.emplace(), bytes_ = 0;
    sandbox_->compile({.id = next_id_++, .code = text});
    return true;
  } catch (const InputError&) {
    return false;
  }

 private:
  std::optional<Sandbox> sandbox_;
  ScriptId next_id_ = 0;
  std::size_t bytes_ = 0;
};

// A reader may repeat a script, such as a vertex's on each edge to it. The user wrote it once.
template <std::vector<std::string> (*kRewrites)(const ScriptSource&)>
void rewrite_scripts(const SurveyedChart& original, ChartEdits& out) {
  const Statechart& chart = original.chart;
  std::map<std::tuple<std::size_t, std::string, std::string>, std::vector<ScriptId>> repeats;
  for (ScriptId id = 0; id < chart.scripts.size(); ++id) {
    const ScriptSource& script = chart.scripts[id];
    if (std::ranges::binary_search(chart.auxiliary, id)) continue;
    repeats[{script.where.line, script.where.element, script.text}].push_back(id);
  }
  SyntaxCheck syntax;
  for (const auto& [written, ids] : repeats) {
    const ScriptSource& script = chart.scripts[ids[0]];
    const std::vector<std::string> texts = kRewrites(script);
    if (texts.empty()) continue;
    // An expression, such as an object, need not be a statement too.
    const bool checkable = syntax.passes(script.text);
    for (const std::string& text : texts) {
      if (checkable && !syntax.passes(text)) continue;
      const ChartEdit edit{
          {fmt::format("{}: {}", script.where.element, change_of_code(script.text, text)),
           script.where},
          [ids = ids, text](ChartDraft& draft) {
            for (const ScriptId id : ids) draft.scripts[id] = text;
          }};
      out.add(state_element(chart, chart.states.size()) + ids[0], edit);
    }
  }
}

std::vector<std::string> negated(const ScriptSource& script) {
  if (script.use != ScriptUse::condition) return {};
  const std::size_t end = script.text.find_last_not_of("; \t\r\n") + 1;
  const bool commented = script.text.find("//") != std::string::npos;
  return {fmt::format("!({}{})", script.text.substr(0, end), commented ? "\n" : "")};
}

std::vector<std::string> dropped(const ScriptSource& script) {
  if (script.use != ScriptUse::condition) return {};
  return {"true"};
}

template <Rewrite kKind>
std::vector<std::string> rewritten(const ScriptSource& script) {
  return script_rewrites(script.text, kKind);
}

constexpr ChartOperator kChartOperators[]{
    {"omit-arc", omit_chart_arcs},
    {"omit-node", omit_chart_nodes},
    {"invert-arc", invert_chart_arcs},
    {"insert-arc", insert_chart_arcs},
    {"change-output", change_chart_outputs},
    {"change-target", change_chart_targets},
    {"change-input", change_chart_inputs},
    {"add-state", add_chart_states},
    {"omit-action", omit_chart_actions},
    {"change-default", change_chart_defaults},
    {"change-history", change_chart_histories},
    {"negate-guard", rewrite_scripts<negated>},
    {"drop-guard", rewrite_scripts<dropped>},
    {"change-relation", rewrite_scripts<rewritten<Rewrite::relation>>},
    {"change-operator", rewrite_scripts<rewritten<Rewrite::operation>>},
    {"change-constant", rewrite_scripts<rewritten<Rewrite::constant>>},
};

}  // namespace

std::span<const ChartOperator> chart_operators() { return kChartOperators; }

}  // namespace trawl::mutation
