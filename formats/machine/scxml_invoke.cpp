#include "formats/machine/scxml_invoke.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/models/chart/addresses.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/scxml_syntax.hpp"

namespace trawl {
namespace {

// Without a type, only a `src` that names no document shows that a service is meant.
bool invokes_chart(pugi::xml_node node) {
  if (!child_named(child_named(node, "content"), "scxml").empty()) return true;
  if (!attribute_of(node, "typeexpr").empty()) return false;
  if (const auto type = attribute_of(node, "type"); !type.empty()) return is_chart_type(type);
  const std::string source = lower_case(attribute_of(node, "src"));
  return source.empty() || source.ends_with("xml") || source.starts_with("file:");
}

std::string arguments_of(pugi::xml_node node, const ScxmlExpressions& expressions) {
  std::vector<std::string> fields;
  for (const std::string name : {"type", "src"}) {
    if (!attribute_of(node, name + "expr").empty()) {
      fields.push_back(
          fmt::format("{}: ({}\n)", name, expressions.expression(node, name + "expr")));
    } else if (const std::string_view given = attribute_of(node, name); !given.empty()) {
      fields.push_back(fmt::format("{}: {}", name, script_string(given)));
    }
  }
  if (const std::string data = expressions.data(node, true); !data.empty()) {
    fields.push_back(fmt::format("data: ({}\n)", data));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

// An empty <finalize> stores what comes back under the names of the locations that were passed.
std::string copying_back(pugi::xml_node invoke) {
  std::string code;
  const auto copy = [&](std::string_view name, std::string_view location) {
    code += fmt::format("if ({0} in Object(_event.data)) {1} = _event.data[{0}];\n",
                        script_string(name), location);
  };
  for (const std::string_view name : words_of(attribute_of(invoke, "namelist"))) copy(name, name);
  for (const pugi::xml_node param : elements_of(invoke, "param")) {
    const std::string_view location = attribute_of(param, "location");
    if (!location.empty()) copy(attribute_of(param, "name"), location);
  }
  return code;
}

}  // namespace

void declare_invocation(const XmlFile& xml, pugi::xml_node node, std::uint32_t state,
                        Statechart& chart, ScxmlExpressions& expressions) {
  if (invokes_chart(node)) xml.fail(node, kChildChartRefusal);
  std::vector<std::uint32_t>& own = chart.states[state].invocations;
  Statechart::Invocation invocation{.id = std::string(attribute_of(node, "id"))};
  if (invocation.id.empty()) {
    invocation.id = fmt::format("{}.{}", chart.state_names[state], own.size() + 1);
  }
  if (chart.marks.contains("invoked." + invocation.id))
    xml.fail(node, "another <invoke> has this id");
  invocation.mark = chart.marks.intern("invoked." + invocation.id);
  invocation.id_location = expressions.id_location(node, invocation.id + '.');
  invocation.type_script = expressions.text(node, "type").script;
  invocation.arguments =
      chart.add_script({arguments_of(node, expressions), ScriptUse::payload, xml.locate(node)});
  invocation.forwards = one_of(xml, node, "autoforward", {"false", "true"}) == "true";
  own.push_back(chart.invocations.size());
  chart.invocations.push_back(std::move(invocation));
}

Statechart::Block read_finalize(const XmlFile& xml, pugi::xml_node invoke, ScxmlContent& content,
                                ScxmlExpressions& expressions) {
  const pugi::xml_node finalize = child_named(invoke, "finalize");
  if (!finalize) return {};
  const pugi::xml_node sender = finalize.find_node([](pugi::xml_node node) {
    return (is_element(node, "send") || is_element(node, "raise")) && !is_foreign(node);
  });
  if (!sender.empty())
    xml.fail(sender, "SCXML forbids events in a <finalize>; move it to a transition");
  if (!elements_of(finalize).empty()) return content.block(finalize);
  const std::string code = copying_back(invoke);
  if (code.empty()) return {};
  return {Statechart::Run{expressions.script(finalize, code, ScriptUse::action)}};
}

// Platforms name a service's failure in several ways. It has each name that the chart asks for.
void add_service_inputs(Statechart& chart) {
  for (std::uint32_t id = 0; id < chart.invocations.size(); ++id) {
    const auto input = [&](const std::string& kind) {
      const std::string name = kind + '.' + chart.invocations[id].id;
      return Statechart::Input{.name = name, .event = chart.event_for(name), .invocation = id};
    };
    chart.inputs.push_back(input("done.invoke"));
    const std::size_t before = chart.inputs.size();
    for (const char* kind : {"error.platform", "error.communication", "error.invoke"}) {
      const Statechart::Input error = input(kind);
      if (error.event && chart.events[*error.event].starts_with(kind))
        chart.inputs.push_back(error);
    }
    if (chart.inputs.size() == before) chart.inputs.push_back(input("error.platform"));
  }
}

void finish_service_inputs(Statechart& chart) {
  if (chart.invocations.empty()) return;
  const auto is_ordinary = [](const Statechart::Input& input) {
    return !input.timer && !input.invocation;
  };
  Texts returned;
  for (const Statechart::Input& input : chart.inputs) {
    if (!input.invocation) continue;
    returned.intern(input.name);
    returned.intern(input.name.substr(0, input.name.find('.', input.name.find('.') + 1)));
  }
  std::erase_if(chart.inputs, [&](const Statechart::Input& input) {
    return is_ordinary(input) && returned.contains(input.name);
  });
  const bool asks_who = std::ranges::any_of(chart.scripts, [](const ScriptSource& script) {
    return script.text.find("invokeid") != std::string::npos;
  });
  const std::vector<Statechart::Input> inputs = chart.inputs;
  for (std::uint32_t id = 0; id < chart.invocations.size(); ++id) {
    if (!asks_who && chart.invocations[id].finalize.empty()) continue;
    for (Statechart::Input copy : inputs) {
      if (!is_ordinary(copy)) continue;
      copy.name += '@' + chart.invocations[id].id;
      copy.invocation = id;
      chart.inputs.push_back(std::move(copy));
    }
  }
}

}  // namespace trawl
