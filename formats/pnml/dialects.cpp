#include "formats/pnml/dialects.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

using Tags = std::initializer_list<std::string_view>;

bool is_one_of(pugi::xml_node node, Tags tags) {
  return std::ranges::any_of(tags, [&](std::string_view tag) { return is_element(node, tag); });
}

bool is_among_in_any_case(std::string_view name, Tags names) {
  return std::ranges::any_of(names,
                             [&](std::string_view one) { return same_but_for_case(name, one); });
}

bool is_layout(std::string_view attribute) {
  return attribute.starts_with("xmlns") || attribute.starts_with("xml:") ||
         attribute.starts_with("xmi:") || attribute.ends_with("-x") || attribute.ends_with("-y") ||
         is_among_in_any_case(attribute, {"name", "label", "comment", "description", "x", "y",
                                          "width", "height", "angle", "rotation", "orientation",
                                          "positionX", "positionY", "nameOffsetX", "nameOffsetY",
                                          "markingOffsetX", "markingOffsetY", "displayName"});
}

// Whether a label in <toolspecific> is honoured or harmless. Nothing, for a tool that is unknown.
std::optional<bool> is_known_to_its_tool(pugi::xml_node label) {
  const std::string_view tool = attribute_of(label.parent(), "tool");
  if (tool == "StochasticPetriNet") {
    return is_among_in_any_case(attribute_of(label, "key"),
                                {"distributionType", "distributionParameters", "priority", "weight",
                                 "invisible", "trainingData"});
  }
  if (tool == "WoPeD") {
    return is_one_of(label, {"operator", "trigger", "transitionResource", "subprocess", "time",
                             "timeUnit", "orientation", "route", "probability",
                             "displayProbabilityOn", "displayProbabilityPosition"});
  }
  if (tool == "ProM") return is_one_of(label, {"logevent", "spline"});
  if (tool == "PIPE") return is_one_of(label, {"rateDefinition", "markingDefinition"});
  return std::nullopt;
}

bool is_decoration(pugi::xml_node label) {
  return label.type() != pugi::node_element ||
         is_one_of(label, {"name", "graphics", "toolspecific", "description", "documentation",
                           "comment", "label", "labels", "note", "annotation"});
}

[[noreturn]] void refuse(const XmlFile& file, pugi::xml_node node, std::string_view feature) {
  file.fail(node, fmt::format("{} not supported", feature));
}

bool says_something(pugi::xml_node label) {
  return !is_among_in_any_case(label_text(label), {"0", "0.0", "false", "normal"});
}

bool sounds_like_behaviour(pugi::xml_node label) {
  return is_one_of(label, {"capacity", "placeCapacity", "priority", "guard", "inhibitor",
                           "inhibitorArc", "arctype", "enablingFunction", "resetTransitions",
                           "markingUpdate", "interval"}) &&
         says_something(label);
}

// Editors keep some behaviour in their own <toolspecific> elements.
void refuse_hidden_behaviour(const XmlFile& file, pugi::xml_node node, pugi::xml_node extension) {
  for (const pugi::xml_node label : extension.children()) {
    if (is_element(label, "subprocess") && label_text(label) == "true") {
      refuse(file, node, "WoPeD subprocesses are");
    }
    if (is_decoration(label)) continue;
    if (is_known_to_its_tool(label).value_or(!sounds_like_behaviour(label))) continue;
    refuse(file, node,
           fmt::format("the label <{}> of the tool '{}' is",
                       attribute_of(label, "key", label.name()), attribute_of(extension, "tool")));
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

}  // namespace

void refuse_unknown_labels(const XmlFile& file, const NetElements& elements) {
  refuse_unknown_attributes(file, elements);
  for (const NetElements::Node& place : elements.places) {
    allow_only(file, place.xml, {"initialMarking", "marking", "finalMarking", "capacity"});
  }
  for (const NetElements::Node& transition : elements.transitions) {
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
                                            "rateparameter", "stategroup", "custom_distribution"});
    if (harmless || is_decoration(other)) continue;
    if (!is_one_of(other, {"variables", "declaration"})) refuse(file, other, "this element is");
    if (is_element(other, "variables") && other.first_child()) {
      refuse(file, other, "the variables of a data Petri net are");
    }
  }
}

void refuse_unknown_attributes(const XmlFile& file, const NetElements& elements) {
  for (const NetElements::Node& place : elements.places) {
    refuse_attribute(file, place.xml, "invariant", {}, "TAPAAL's timed-arc nets");
    allow_only_attributes(file, place.xml, {"id", "initialMarking", "marking", "capacity"});
  }
  for (const NetElements::Node& transition : elements.transitions) {
    refuse_attribute(file, transition.xml, "guard", {"true"}, "the guards of a data Petri net");
    refuse_attribute(file, transition.xml, "urgent", {"false"}, "urgent transitions");
    if (transition.xml.attribute("distribution")) {
      allow_only_attributes(file, transition.xml,
                            {"id",
                             "distribution",
                             "rate",
                             "value",
                             "a",
                             "b",
                             "c",
                             "p",
                             "mean",
                             "stddev",
                             "shape",
                             "scale",
                             "logMean",
                             "logStddev",
                             "distributionName",
                             "priority",
                             "infiniteServer",
                             "urgent",
                             "weight",
                             "firingMode",
                             "player"});
      continue;
    }
    // TAPAAL's firing mode picks tokens by their age, and its players matter only in a game.
    allow_only_attributes(file, transition.xml,
                          {"id", "priority", "timed", "rate", "infiniteServer", "guard", "urgent",
                           "invisible", "weight", "firingMode", "player"});
  }
  for (const NetElements::Arc& arc : elements.arcs) {
    allow_only_attributes(file, arc.xml,
                          {"id", "source", "target", "type", "arctype", "inscription", "weight"});
  }
}

void allow_only_attributes(const XmlFile& file, pugi::xml_node node, Tags known) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    if (std::ranges::find(known, name) != known.end() || is_layout(name)) continue;
    if (*attribute.value() == 0) continue;
    refuse(file, node, fmt::format("the attribute {}=\"{:.40}\" is", name, attribute.value()));
  }
}

pugi::xml_node unread_odds_of(pugi::xml_node node) {
  for (const pugi::xml_node extension : node.children("toolspecific")) {
    for (const pugi::xml_node label : extension.children()) {
      if (is_one_of(label, {"rate", "delay", "time", "duration", "processingTime", "distribution",
                            "probability", "weight", "connectionWeight", "stochastic"}) &&
          !is_known_to_its_tool(label).has_value() && says_something(label)) {
        return label;
      }
    }
  }
  return {};
}

}  // namespace trawl
