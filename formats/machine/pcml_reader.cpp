#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <string>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "engine/models/chart/structure.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

class PcmlReader {
 public:
  explicit PcmlReader(const std::filesystem::path& path) : xml_(path), chart_(path.string()) {}

  Statechart read() {
    chart_.nondeterministic = true;
    for (const pugi::xml_node section : elements_of(xml_.root())) {
      const auto is = [&](std::string_view tag) { return is_element(section, tag); };
      if (std::ranges::none_of(kSections, is)) refuse(section);
    }
    const auto roots = section_of(xml_.root(), "States");
    if (roots.size() != 1) xml_.fail(xml_.root(), "expected one Root among the States");
    chart_.states[Statechart::kRoot].initial = {1};
    add_state(roots[0], Statechart::kRoot);
    conditions_ = declarations("Conditions");
    outputs_ = declarations("Outputs");
    actions_ = declarations("Actions");
    events_ = declarations("Events");
    probabilities_ = declarations("Probabilities");
    for (const pugi::xml_node node : section_of(xml_.root(), "Conditions")) condition(node, 0);
    for (const pugi::xml_node node : section_of(xml_.root(), "Events")) add_event(node);
    for (const pugi::xml_node node : section_of(xml_.root(), "Actions")) action(node);
    for (const pugi::xml_node node : section_of(xml_.root(), "Transitions")) add_transition(node);
    return std::move(chart_);
  }

 private:
  using Declarations = std::map<std::string_view, pugi::xml_node>;
  using Kind = Statechart::State::Kind;

  static constexpr std::string_view kSections[] = {"Info",          "States",     "Conditions",
                                                   "Outputs",       "Actions",    "Events",
                                                   "Probabilities", "Transitions"};
  static constexpr int kMaxConditionDepth = 100;
  static constexpr std::size_t kMaxConditionBytes = 1 << 16;

  [[noreturn]] void refuse(pugi::xml_node node) const {
    xml_.fail(node, "this element is not supported here");
  }

  // Whether the node has this tag. If so, it may have no other attributes than these.
  bool is(pugi::xml_node node, std::string_view tag,
          std::initializer_list<std::string_view> known) const {
    if (!is_element(node, tag)) return false;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (std::ranges::none_of(
              known, [&](std::string_view one) { return same_but_for_case(one, name); })) {
        xml_.fail(node, fmt::format("the attribute '{}' is not supported", name));
      }
    }
    const auto children = elements_of(node);
    if (!children.empty() && tag != "State" && tag != "Root") refuse(children[0]);
    return true;
  }

  Declarations declarations(std::string_view section) const {
    Declarations nodes;
    for (const pugi::xml_node node : section_of(xml_.root(), section)) {
      const std::string_view name = xml_.required(node, "Name");
      if (!nodes.emplace(name, node).second)
        xml_.fail(node, fmt::format("'{}' is declared twice", name));
    }
    return nodes;
  }

  pugi::xml_node declared(const Declarations& nodes, pugi::xml_node user,
                          std::string_view attribute) const {
    const std::string_view name = xml_.required(user, attribute);
    if (!nodes.contains(name))
      xml_.fail(user, fmt::format("the {} '{}' is not declared", attribute, name));
    return nodes.at(name);
  }

  std::uint32_t state(pugi::xml_node user, std::string_view attribute) const {
    const std::string_view name = xml_.required(user, attribute);
    const TextId id = chart_.state_names.find(name);
    if (id == kNoText) xml_.fail(user, fmt::format("the state '{}' is not declared", name));
    return id;
  }

  double positive(pugi::xml_node node, std::string_view attribute) const {
    const std::string_view text = xml_.required(node, attribute);
    const double number = number_of<double>(text).value_or(0);
    if (!std::isfinite(number) || number <= 0) {
      xml_.fail(node, fmt::format("the {} '{}' is not a positive number", attribute, text));
    }
    return number;
  }

  void add_state(pugi::xml_node node, std::uint32_t parent) {
    if (!is(node, parent == Statechart::kRoot ? "Root" : "State",
            {"Name", "Type", "Default", "History"})) {
      refuse(node);
    }
    const std::string_view name = xml_.required(node, "Name");
    const std::uint32_t id = chart_.states.size();
    if (chart_.state_names.intern(name) != id)
      xml_.fail(node, fmt::format("'{}' is declared twice", name));
    const std::string type = boost::to_upper_copy(std::string(xml_.required(node, "Type")));
    const auto children = elements_of(node);
    if (type != "XOR" && type != "AND" && type != "BASIC") {
      xml_.fail(node, fmt::format("the Type '{}' is not XOR, AND or BASIC", type));
    }
    if (type == "BASIC" && !children.empty()) xml_.fail(node, "a BASIC state holds no states");
    chart_.states.push_back({type == "AND" ? Kind::parallel : Kind::plain, parent});
    if (children.empty()) return;
    for (const pugi::xml_node child : children) add_state(child, id);
    if (type == "XOR") {
      const std::uint32_t first = state(node, "Default");
      if (chart_.states[first].parent != id)
        xml_.fail(node, "the Default is not one of its children");
      chart_.states[id].initial = {first};
    }
    add_history(node, id);
  }

  // A state with history is entered through it by default.
  void add_history(pugi::xml_node node, std::uint32_t parent) {
    const std::string depth = lower_case(attribute_of(node, "History"));
    if (depth.empty() || depth == "false") return;
    const bool deep = depth == "deep" || depth == "h*";
    if (!deep && depth != "shallow" && depth != "h" && depth != "true") {
      xml_.fail(node, fmt::format("the History '{}' is neither shallow nor deep", depth));
    }
    const std::uint32_t history =
        chart_.state_names.add_unique(chart_.state_names[parent] + ".history");
    auto fallback = std::exchange(chart_.states[parent].initial, {history});
    chart_.states.push_back(
        {deep ? Kind::deep_history : Kind::shallow_history, parent, std::move(fallback)});
  }

  // As JavaScript.
  std::string condition(pugi::xml_node node, int depth) const {
    if (depth >= kMaxConditionDepth) {
      xml_.fail(
          node,
          fmt::format("a condition depends on itself, or conditions are nested more than {} deep",
                      kMaxConditionDepth));
    }
    const auto operand = [&](std::string_view attribute) {
      return condition(declared(conditions_, node, attribute), depth + 1);
    };
    std::string text;
    if (is(node, "InState", {"Name", "State"})) {
      text = fmt::format("In({})", script_string(chart_.state_names[state(node, "State")]));
    } else if (is(node, "NotCondition", {"Name", "Condition"})) {
      text = '!' + operand("Condition");
    } else if (is(node, "AndCondition", {"Name", "Cond1", "Cond2"})) {
      text = fmt::format("({} && {})", operand("Cond1"), operand("Cond2"));
    } else if (is(node, "OrCondition", {"Name", "Cond1", "Cond2"})) {
      text = fmt::format("({} || {})", operand("Cond1"), operand("Cond2"));
    } else {
      refuse(node);
    }
    if (text.size() > kMaxConditionBytes) {
      xml_.fail(node, fmt::format("written out, the condition is longer than {} KB",
                                  kMaxConditionBytes >> 10));
    }
    return text;
  }

  std::string condition_of(pugi::xml_node user) const {
    const std::string text = condition(declared(conditions_, user, "Condition"), 0);
    return (is_element(user, "FalseCondition") ? "!" : "") + text;
  }

  void add_event(pugi::xml_node node) {
    const std::string name(xml_.required(node, "Name"));
    const std::uint32_t event = chart_.events.intern(name);
    if (is(node, "TrueCondition", {"Name", "Condition"}) ||
        is(node, "FalseCondition", {"Name", "Condition"})) {
      const ScriptSource source{condition_of(node), ScriptUse::condition, xml_.locate(node)};
      return chart_.watches.push_back({chart_.add_script(source), name});
    }
    if (is(node, "Conditioned", {"Name", "Event", "Value", "Condition"})) {
      if (guarded_event(node) != name) return;
    } else if (!is(node, "Stochastic", {"Name", "Value"})) {
      refuse(node);
    }
    chart_.inputs.push_back({.name = name, .event = event, .rate = positive(node, "Value")});
  }

  // A Conditioned event guards another, or else has a rate of its own.
  std::string_view guarded_event(pugi::xml_node node) const {
    if (!attribute_of(node, "Event").empty()) return attribute_of(node, "Event");
    const std::string_view value = xml_.required(node, "Value");
    return number_of<double>(value) && !events_.contains(value) ? xml_.required(node, "Name")
                                                                : value;
  }

  Statechart::Send action(pugi::xml_node node) {
    if (is(node, "EventTriggerAction", {"Name", "Event"})) {
      const std::string event(xml_.required(node, "Event"));
      chart_.events.intern(event);
      return {Statechart::Send::Route::internal, event};
    }
    if (!is(node, "OutputTriggerAction", {"Name", "Output"})) refuse(node);
    const pugi::xml_node output = declared(outputs_, node, "Output");
    if (!is(output, "Output", {"Name", "Value"})) refuse(output);
    const std::string_view value = attribute_of(output, "Value");
    return {Statechart::Send::Route::outside,
            std::string(value.empty() ? xml_.required(output, "Name") : value)};
  }

  void add_transition(pugi::xml_node node) {
    if (!is(node, "Transition",
            {"Source", "Event", "Destination", "Action", "Condition", "Probability"})) {
      refuse(node);
    }
    Statechart::Transition transition{.source = state(node, "Source"),
                                      .targets = {state(node, "Destination")}};
    std::string_view event = xml_.required(node, "Event");
    transition.name = fmt::format("{} -{}-> {}", xml_.required(node, "Source"), event,
                                  xml_.required(node, "Destination"));
    std::string guard = attribute_of(node, "Condition").empty() ? "" : condition_of(node);
    // An event that a condition has set off lapses if the condition no longer holds.
    if (events_.contains(event) && !is_element(events_.at(event), "Stochastic")) {
      const pugi::xml_node declaration = events_.at(event);
      guard += (guard.empty() ? "" : " && ") + condition_of(declaration);
      if (is_element(declaration, "Conditioned")) event = guarded_event(declaration);
    }
    const TextId id = chart_.events.find(event);
    if (id == kNoText)
      xml_.fail(node, fmt::format("the event '{}' is neither declared nor raised", event));
    transition.events = {id};
    if (!guard.empty())
      transition.guard = chart_.add_script({guard, ScriptUse::condition, xml_.locate(node)});
    if (!attribute_of(node, "Action").empty())
      transition.actions = {action(declared(actions_, node, "Action"))};
    if (const std::string_view chance = attribute_of(node, "Probability"); !chance.empty()) {
      transition.probability = probabilities_.contains(chance)
                                   ? positive(probabilities_.at(chance), "Value")
                                   : positive(node, "Probability");
      if (transition.probability > 1) xml_.fail(node, "the Probability is more than 1");
    }
    chart_.transitions.push_back(std::move(transition));
  }

  XmlFile xml_;
  Statechart chart_;
  Declarations conditions_, outputs_, actions_, events_, probabilities_;
};

}  // namespace

Statechart read_pcml(const std::filesystem::path& path, const LoadOptions& options) {
  Statechart chart = PcmlReader(path).read();
  if (!options.start.empty() && !as_flat_machine(chart)) {
    throw InputError(
        {path.string()},
        fmt::format("{} is for a flat machine; a statechart starts in its Default states",
                    spelled(Setting::start)));
  }
  return chart;
}

}  // namespace trawl
