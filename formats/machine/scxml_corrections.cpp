#include "formats/machine/scxml_corrections.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "engine/models/chart/addresses.hpp"
#include "engine/models/chart/indexed_chart.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

bool crosses_regions(const Statechart& chart) {
  IndexedChart earlier(chart);
  earlier.leaves_parallel = false;
  return std::ranges::any_of(chart.transitions, [&](const Statechart::Transition& transition) {
    return !transition.targets.empty() &&
           earlier.is_parallel(earlier.domain(transition, transition.targets));
  });
}

bool may_act_otherwise(const Statechart& chart, const ScriptSource& script) {
  const auto mentions = [&](const char* word) {
    return script.text.find(word) != std::string::npos;
  };
  return std::ranges::any_of(std::array{"_event", "_name", "_sessionid", "_ioprocessors"},
                             mentions) ||
         (script.role == ScriptRole::assignment &&
          std::ranges::count(chart.declared, ScriptTokens(script.text)[0].text) == 0);
}

bool was_misread(pugi::xml_node node) {
  if (is_element(node, "history") || is_element(node, "transition")) {
    return attribute_of(node, "type") != lower_case(attribute_of(node, "type"));
  }
  const bool holds_value = is_element(node, "data") || is_element(node, "assign") ||
                           is_element(node, "content") || is_element(node, "param");
  return holds_value && !trimmed(own_text(node)).empty();
}

}  // namespace

Corrections corrections_of_scxml(const std::filesystem::path& path, LoadOptions options) {
  options.warn = [](const std::string&) {};
  const Statechart chart = read_scxml(path, options);
  Corrections found;
  const auto add_if = [&](bool bears, const char* reason) {
    if (bears) found.push_back({2, reason});
  };
  add_if(crosses_regions(chart), "a transition between regions now leaves their <parallel>");
  add_if(std::ranges::any_of(chart.states,
                             [](const Statechart::State& state) {
                               return state.is_history() && !state.on_initial.empty();
                             }),
         "the content of a history's default now runs once");
  add_if(!chart.timers.empty(), "each delayed send is now delivered at its time");
  add_if(chart.awaits("error") || chart.awaits("done"),
         "'error' and 'done' are now ordinary inputs");
  bool addressed = false;
  for_each_action(chart, [&](const Statechart::Action& action) {
    const auto* send = std::get_if<Statechart::Send>(&action);
    addressed |= send != nullptr && send->route == Statechart::Send::Route::addressed;
  });
  add_if(addressed || chart.host.size() != 0, "a send to an unknown target now raises an error");
  add_if(
      !chart.auxiliary.empty() || chart.awaits(kExecutionError) ||
          std::ranges::any_of(chart.scripts,
                              [&](const auto& script) { return may_act_otherwise(chart, script); }),
      "errors, loops and the system variables now follow the recommendation of SCXML");
  add_if(!XmlFile(path).root().find_node(was_misread).empty(),
         "a type is now read in any letter case, and content as JSON or else as a string");
  return found;
}

}  // namespace trawl
