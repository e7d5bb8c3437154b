#include "engine/models/chart/inputs/event_reading.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "engine/models/chart/inputs/event_scripts.hpp"
#include "engine/models/chart/inputs/suggestions.hpp"
#include "engine/models/chart/interpreter.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

bool may_reach_event(const ScriptSource& script) {
  return std::ranges::any_of(
      std::vector{"_event", "eval", "Function", "this", "\\u"},
      [&](const char* word) { return script.text.find(word) != std::string::npos; });
}

}  // namespace

EventReading::EventReading(const Statechart& chart) : source_(chart) {
  if (std::ranges::none_of(chart.scripts, may_reach_event)) return;
  link();
  for (ScriptId script = 0; script < chart.scripts.size(); ++script) {
    if (auto uses = code_->event_uses(script); !uses.empty()) uses_[script] = std::move(uses);
  }
  for_each_action(chart, [this](const Statechart::Action& action) {
    const auto* loop = std::get_if<Statechart::ForEach>(&action);
    if (loop == nullptr || !uses_.contains(loop->array)) return;
    std::vector<EventUse>& uses = uses_[loop->array];
    uses.push_back({uses.back().path, EventUse::Kind::method, "forEach"});
  });
}

void EventReading::link() {
  if (chart_) return;
  Statechart quiet = source_;
  quiet.warn = Statechart("").warn;
  code_.emplace(chart_.emplace(std::move(quiet)).linked.all());
}

Looking EventReading::at_data(const Statechart::Input& input) {
  Looking looking;
  std::vector<std::uint32_t> services;
  if (input.invocation) services.push_back(*input.invocation);
  const std::vector<EventUse> uses = uses_of(input.event, services, "data", looking);
  if (uses.empty()) return looking;
  looking.values = suggested_data(uses, std::bind_front(&EventReading::value_at_start, this),
                                  source_.awaits(source_.error_event));
  return looking;
}

Looking EventReading::at_name(std::uint32_t event) {
  Looking looking;
  std::vector<std::uint32_t> services(source_.invocations.size());
  std::iota(services.begin(), services.end(), 0);
  const std::vector<EventUse> uses = uses_of(event, services, "name", looking);
  looking.values = suggested_names(uses, std::bind_front(&EventReading::value_at_start, this));
  return looking;
}

bool EventReading::looks_at_untaken_events(std::string_view field) const {
  Looking looking;
  return !uses_of(std::nullopt, {}, field, looking).empty();
}

std::vector<std::uint32_t> EventReading::takers_of(std::uint32_t event) const {
  std::vector<std::uint32_t> parts;
  for (const Statechart::Transition& transition : source_.transitions) {
    const bool watches_event = transition.events.empty() && transition.guard && chart_ &&
                               chart_->linked[*transition.guard].reads_event;
    if (watches_event || std::ranges::binary_search(transition.events, event))
      insert_sorted(parts, transition.source - 1);
  }
  for (std::uint32_t state = 1; state < source_.states.size(); ++state) {
    if (!source_.states[state].invocations.empty()) insert_sorted(parts, state - 1);
  }
  return parts;
}

std::vector<std::string> EventReading::names_sent_by(const Statechart::Send& send) {
  if (!send.name_script) return {send.name};
  link();
  return code_->possible_texts(*send.name_script);
}

std::vector<EventUse> EventReading::uses_of(std::optional<std::uint32_t> event,
                                            const std::vector<std::uint32_t>& services,
                                            std::string_view field, Looking& looking) const {
  if (uses_.empty()) return {};
  const IndexedChart& chart = *chart_;
  std::set<EventUse> found;
  const auto add = [&](std::uint32_t state, const std::vector<ScriptId>& scripts) {
    for (const ScriptId script : scripts) {
      if (!uses_.contains(script)) continue;
      for (const EventUse& use : uses_.at(script)) {
        if (!use.path.empty() && use.path[0] != field) continue;
        found.insert(use);
        insert_sorted(looking.parts, state - 1);
      }
    }
  };
  for (std::uint32_t id = 0; id < chart.transitions.size(); ++id) {
    const Statechart::Transition& transition = chart.transitions[id];
    // An input that no transition takes still changes `_event`.
    const bool watches_event = transition.events.empty() && transition.guard &&
                               chart.linked[*transition.guard].reads_event &&
                               may_rest_in(chart, transition.source);
    if (watches_event || (event && std::ranges::binary_search(transition.events, *event)))
      add(transition.source, scripts_under_event(chart, id));
  }
  for (std::uint32_t state = 1; state < chart.states.size(); ++state) {
    for (const std::uint32_t service : chart.states[state].invocations) {
      if (std::ranges::count(services, service) != 0 &&
          !chart.invocations[service].finalize.empty())
        add(state, scripts_under_return(chart, state, service));
    }
  }
  return {found.begin(), found.end()};
}

// An operand may be no expression by itself, or need a function's own variables.
std::string EventReading::value_at_start(const std::string& expression) {
  if (!start_) start_ = Interpreter(*chart_).start().after;
  try {
    Script script = chart_->linked.predicate('(' + expression + "\n)");
    script.use = ScriptUse::payload;
    script.id = expressions_.intern(expression);  // the sandbox compiles each id once
    std::vector<Sandbox::Binding> bindings;
    bindings.reserve(script.variables.size());
    for (const Script::Variable& variable : script.variables)
      bindings.push_back({variable.spelling, chart_->values[start_->slots[variable.id]]});
    if (!sandbox_) sandbox_.emplace();
    return sandbox_->run(script, bindings).value;
  } catch (const InputError&) {
    sandbox_.reset();
    return {};
  }
}

}  // namespace trawl
