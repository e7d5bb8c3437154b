#include "engine/models/chart/further_inputs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/model/guesses.hpp"
#include "engine/models/script/sandbox.hpp"

namespace trawl {
namespace {

void admit_withheld(Statechart& chart, const std::string& event) {
  const auto withheld = chart.withheld.extract(event);
  std::erase_if(chart.guesses, [&](const Guess& guess) { return guess.event == event; });
  std::ranges::copy(withheld.mapped().inputs, std::back_inserter(chart.inputs));
  std::ranges::copy(withheld.mapped().guesses, std::back_inserter(chart.guesses));
  chart.outside_events.push_back(event);
}

// The input that the text stands for, if a guess of the chart's leaves room for it.
std::optional<Statechart::Input> sampled_input(const Statechart& chart,
                                               const std::string& text) try {
  const std::string_view name = event_of(text), data = data_of(text);
  const auto is_guessed = [&](Guess::Kind kind, std::string_view event) {
    return std::ranges::any_of(
        chart.guesses, [&](const Guess& one) { return one.kind == kind && one.event == event; });
  };
  for (Statechart::Input input : chart.inputs) {
    const std::string like(input.event_name());
    const bool serves = like == name || (is_guessed(Guess::Kind::name, like) &&
                                         chart.event_for(name) == input.event);
    if (input.timer || !serves) continue;
    if (!is_guessed(Guess::Kind::data, like) && (like == name || data != input.data)) continue;
    input.name = text;
    input.data = data.empty() ? "" : constant_value(data, {});
    return input;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::string constant_value(std::string_view expression, const Location& where) {
  const Texts no_states;
  const ScriptSet scripts({{std::string(expression), ScriptUse::payload, where}}, {}, no_states);
  Sandbox::Result result = Sandbox().run(scripts[0], {});
  if (!result.error.empty()) throw InputError(where, result.error);
  return std::move(result.value);
}

Statechart::Input with_data(Statechart::Input input, std::string value) {
  if (value == "undefined") return input;
  input.name += ' ' + value;
  input.data = std::move(value);
  return input;
}

std::optional<Statechart> with_further_inputs(const Statechart& chart,
                                              std::span<const std::string> further) {
  if (chart.guesses.empty()) return std::nullopt;
  Statechart wider = chart;
  wider.warn = Statechart("").warn;  // the user did not ask for the further inputs
  std::set<std::string> known;
  for (const Statechart::Input& input : chart.inputs) known.insert(input.name);
  for (const std::string& text : further) {
    if (!known.insert(text).second) continue;
    if (wider.withheld.contains(text)) {
      admit_withheld(wider, text);
    } else if (auto input = sampled_input(chart, text)) {
      wider.inputs.push_back(std::move(*input));
    }
  }
  if (wider.inputs.size() == chart.inputs.size()) return std::nullopt;
  return wider;
}

}  // namespace trawl
