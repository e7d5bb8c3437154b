#include "formats/machine/chart_inputs.hpp"

#include <fmt/format.h>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

void warn_of_event_data(const Statechart& chart, const LoadOptions& options) {
  for (const ScriptSource& script : chart.scripts) {
    if (script.text.find("_event.data") == std::string::npos) continue;
    return options.warn(
        InputError(script.where, "inputs carry no data, so for them _event.data is undefined")
            .what());
  }
}

}  // namespace

void add_inputs(Statechart& chart, const std::vector<std::string>& raised,
                std::map<std::string, std::string>& overrides, const LoadOptions& options) {
  warn_of_event_data(chart, options);
  if (const auto given = overrides.extract("_inputs")) {
    for (const std::string_view name : pieces_of(given.mapped(), ",")) {
      const auto event = chart.event_for(name);
      if (!event)
        throw InputError({chart.file}, fmt::format("no transition takes the input '{}'", name));
      chart.inputs.push_back({std::string(name), event});
    }
    return;
  }
  std::vector<std::string> own = raised;
  own.emplace_back("error.execution");
  for (const Statechart::State& state : chart.states) {
    if (state.kind != Statechart::State::Kind::final) continue;
    own.push_back(chart.done_event(state.parent));
    own.push_back(chart.done_event(chart.states[state.parent].parent));
  }
  std::vector<bool> internal(chart.events.size());
  for (std::string_view name : own) {
    while (const auto event = chart.event_for(name)) {
      name = chart.events[*event];
      if (name == "*") break;
      internal[*event] = true;
      name = name.find('.') == name.npos ? "*" : name.substr(0, name.rfind('.'));
    }
  }
  for (std::uint32_t event = 0; event < chart.events.size(); ++event) {
    if (!internal[event]) chart.inputs.push_back({chart.events[event], event});
  }
}

}  // namespace trawl
