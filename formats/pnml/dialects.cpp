#include "formats/pnml/dialects.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

using Tags = std::initializer_list<std::string_view>;

bool is_one_of(pugi::xml_node node, Tags tags) {
  return std::ranges::any_of(tags, [&](std::string_view tag) { return is_element(node, tag); });
}

bool is_decoration(pugi::xml_node label) {
  return label.type() != pugi::node_element ||
         is_one_of(label, {"name", "graphics", "toolspecific", "description", "documentation",
                           "comment", "label", "labels", "note", "annotation"});
}

[[noreturn]] void refuse(const XmlFile& file, pugi::xml_node node, std::string_view feature) {
  file.fail(node, fmt::format("{} not supported", feature));
}

// Editors keep some behaviour in their own <toolspecific> elements.
void refuse_hidden_behaviour(const XmlFile& file, pugi::xml_node node, pugi::xml_node extension) {
  for (const pugi::xml_node label : extension.children()) {
    if (is_element(label, "subprocess") && label_text(label) == "true") {
      refuse(file, node, "WoPeD subprocesses are");
    }
    if (is_one_of(label, {"capacity", "placeCapacity", "priority", "guard", "inhibitor",
                          "inhibitorArc", "arctype", "enablingFunction", "resetTransitions"})) {
      const std::string text = label_text(label);
      if (text == "0" || text == "false" || text == "normal") continue;
      refuse(file, node,
             fmt::format("the label <{}> of the tool '{}' is", label.name(),
                         extension.attribute("tool").value()));
    }
  }
}

void allow_only(const XmlFile& file, pugi::xml_node node, Tags known) {
  for (const pugi::xml_node label : node.children()) {
    if (is_element(label, "toolspecific")) refuse_hidden_behaviour(file, node, label);
    if (is_decoration(label)) continue;
    if (is_one_of(label, {"readVariable", "writeVariable"})) {
      refuse(file, node, "the variables of a data Petri net are");
    }
    if (!is_one_of(label, known))
      refuse(file, node, fmt::format("the label <{}> is", label.name()));
    if (child_named(node, local_name(label)) != label && !is_element(label, "arcpath")) {
      file.fail(node, fmt::format("it has the label <{}> twice", label.name()));
    }
    const bool has_value = child_named(label, "text") || child_named(label, "value");
    for (const pugi::xml_node inner : label.children()) {
      if (!has_value && !is_decoration(inner)) {
        refuse(file, node, fmt::format("<{}> in the label <{}> is", inner.name(), label.name()));
      }
    }
  }
}

void refuse_attribute(const XmlFile& file, pugi::xml_node node, const char* name, Tags harmless,
                      std::string_view feature) {
  const std::string_view value = node.attribute(name).value();
  if (!value.empty() && std::ranges::find(harmless, value) == harmless.end()) {
    refuse(file, node, fmt::format("{} ({}=\"{:.40}\") are", feature, name, value));
  }
}

pugi::xml_node stochastic_extension(pugi::xml_node node) {
  return node.find_child_by_attribute("toolspecific", "tool", "StochasticPetriNet");
}

pugi::xml_text stochastic_property(pugi::xml_node transition, const char* key) {
  return stochastic_extension(transition).find_child_by_attribute("property", "key", key).text();
}

}  // namespace

void refuse_unknown_labels(const XmlFile& file, const NetElements& elements) {
  for (const NetElements::Node& place : elements.places) {
    refuse_attribute(file, place.xml, "invariant", {}, "TAPAAL's timed-arc nets");
    allow_only(file, place.xml, {"initialMarking", "marking", "capacity"});
  }
  for (const NetElements::Node& transition : elements.transitions) {
    refuse_attribute(file, transition.xml, "guard", {"true"}, "the guards of a data Petri net");
    refuse_attribute(file, transition.xml, "urgent", {"false"}, "urgent transitions");
    allow_only(file, transition.xml,
               {"priority", "timed", "rate", "infiniteServer", "orientation"});
  }
  for (const NetElements::Arc& arc : elements.arcs) {
    allow_only(file, arc.xml, {"inscription", "weight", "type", "arctype", "arcpath", "tagged"});
    if (label_text(child_named(arc.xml, "tagged")) == "true")
      refuse(file, arc.xml, "tagged arcs are");
  }
  for (const pugi::xml_node other : elements.others) {
    // <definition> names a rate, and <stategroup> a set of markings, in PIPE.
    const bool harmless = is_one_of(other, {"finalmarkings", "token", "tokenclass", "definition",
                                            "rateparameter", "stategroup"});
    if (harmless || is_decoration(other)) continue;
    if (!is_one_of(other, {"variables", "declaration"})) refuse(file, other, "this element is");
    if (is_element(other, "variables") && other.first_child()) {
      refuse(file, other, "the variables of a data Petri net are");
    }
  }
}

std::optional<std::int64_t> stochastic_priority(const XmlFile& file, pugi::xml_node transition) {
  if (!stochastic_extension(transition)) return std::nullopt;
  const std::string_view distribution = stochastic_property(transition, "distributionType").get();
  if (distribution == "IMMEDIATE") {
    const std::string_view text = stochastic_property(transition, "priority").as_string("0");
    if (const auto priority = number_of<std::int32_t>(trimmed(text))) return priority;
    file.fail(transition, fmt::format("its priority '{:.40}' is not a whole number", text));
  }
  // Only a delay that can be any length leaves every order of the enabled transitions possible.
  if (distribution == "DETERMINISTIC" || distribution == "UNIFORM") {
    refuse(file, transition, fmt::format("delays of the kind {} are", distribution));
  }
  return petri::Net::Timing::kTimedPriority;
}

bool is_from_prom(pugi::xml_node net) { return !stochastic_extension(net).empty(); }

std::optional<petri::Net::Timing> stochastic_timing(pugi::xml_node transition, bool from_prom,
                                                    const ArithmeticReader& numbers) {
  const std::string_view distribution = stochastic_property(transition, "distributionType").get();
  if (distribution == "IMMEDIATE") {
    const char* weight = stochastic_property(transition, "weight").as_string("1");
    return {{true, numbers.amount(transition, "weight", weight)}};
  }
  if (distribution != "EXPONENTIAL") return std::nullopt;
  // ProM's parameter is the mean delay. pm4py writes the same label, in version 0.2, with the rate.
  const bool mean = from_prom || attribute_of(stochastic_extension(transition), "version") == "0.1";
  const char* given = stochastic_property(transition, "distributionParameters").as_string("1");
  return {
      {false, numbers.amount(transition, "rate", mean ? fmt::format("1 / ({})", given) : given)}};
}

}  // namespace trawl
