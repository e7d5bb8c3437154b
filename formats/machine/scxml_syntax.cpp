#include "formats/machine/scxml_syntax.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include <fmt/format.h>

#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

using AttributeNames = std::vector<std::string_view>;

const AttributeNames* attributes_for(pugi::xml_node node) {
  static const std::map<std::string, AttributeNames> known{
      {"scxml", {"initial", "name", "version", "datamodel", "binding"}},
      {"state", {"id", "initial"}},
      {"parallel", {"id", "initial"}},
      {"final", {"id"}},
      {"history", {"id", "type"}},
      {"initial", {"id"}},
      {"transition", {"event", "cond", "target", "type"}},
      {"onentry", {}},
      {"onexit", {}},
      {"datamodel", {}},
      {"data", {"id", "src", "expr"}},
      {"assign", {"location", "expr"}},
      {"donedata", {}},
      {"content", {"expr"}},
      {"param", {"name", "expr", "location"}},
      {"script", {"src"}},
      {"raise", {"event"}},
      {"if", {"cond"}},
      {"elseif", {"cond"}},
      {"else", {}},
      {"foreach", {"array", "item", "index"}},
      {"log", {"label", "expr"}},
      {"send",
       {"event", "eventexpr", "target", "targetexpr", "type", "typeexpr", "id", "idlocation",
        "delay", "delayexpr", "namelist"}},
      {"cancel", {"sendid", "sendidexpr"}},
      {"invoke",
       {"type", "typeexpr", "src", "srcexpr", "id", "idlocation", "namelist", "autoforward"}},
      {"finalize", {}},
  };
  const auto found = known.find(lower_case(local_name(node)));
  return found != known.end() ? &found->second : nullptr;
}

// These have an effect on another element, or had one in a draft of SCXML.
bool may_have_effect(pugi::xml_node node, const std::string& attribute) {
  static const std::set<std::string> effective{"src",     "cond",         "event",      "target",
                                               "initial", "expr",         "delay",      "final",
                                               "next",    "initialstate", "targettype", "namelist"};
  return effective.contains(attribute) || (attribute == "type" && is_element(node, "state"));
}

void check_element(const XmlFile& xml, pugi::xml_node node, std::set<std::string>& ignored) {
  constexpr std::size_t kShortestSlip = 4;
  if (is_foreign(node)) {
    if (namespace_of(node).ends_with("/XInclude")) {
      xml.fail(node,
               "XInclude is not supported; merge the files first, as xmllint --xinclude does");
    }
    return;
  }
  const AttributeNames* known = attributes_for(node);
  if (known == nullptr) return;
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string name = lower_case(attribute.name());
    if (std::ranges::count(*known, name) != 0 || name == "xmlns" || name.find(':') != name.npos) {
      continue;
    }
    const std::string meant =
        name.size() >= kShortestSlip && name != "name" ? suggestion(name, *known) : "";
    if (!meant.empty() || may_have_effect(node, name)) {
      xml.fail(node, fmt::format("SCXML has no attribute '{}' here{}", attribute.name(), meant));
    }
    ignored.insert(attribute.name());
  }
  if (is_element(node, "content")) return;
  for (const pugi::xml_node child : elements_of(node)) check_element(xml, child, ignored);
}

}  // namespace

std::string_view namespace_of(pugi::xml_node node) {
  const std::string_view name = node.name();
  const std::string_view prefix = name.substr(0, name.size() - local_name(node).size());
  std::string declaration = "xmlns";
  if (!prefix.empty()) declaration.append(":").append(prefix.substr(0, prefix.size() - 1));
  for (; !node.empty(); node = node.parent()) {
    if (const pugi::xml_attribute uri = node.attribute(declaration.c_str())) return uri.value();
  }
  return prefix;
}

bool is_foreign(pugi::xml_node node) {
  const std::string_view uri = namespace_of(node);
  if (uri == "http://www.w3.org/2005/07/scxml") return false;
  const auto is_root = [](pugi::xml_node top) { return top.type() == pugi::node_element; };
  return uri != namespace_of(node.root().find_child(is_root));
}

std::string markup_in(pugi::xml_node node) {
  std::ostringstream content;
  for (const pugi::xml_node child : node) child.print(content, "", pugi::format_raw);
  return on_one_line(content.str());
}

void refuse_element(const XmlFile& xml, pugi::xml_node node) {
  throw InputError(xml.locate(node, fmt::format("<{}>", node.name())),
                   "this element is not supported here");
}

void check_attributes(const XmlFile& xml, const LoadOptions& options) {
  std::set<std::string> ignored;
  check_element(xml, xml.root(), ignored);
  if (ignored.empty()) return;
  options.warn(fmt::format("{}: ignoring attributes that SCXML lacks: {}",
                           xml.locate(xml.root()).file, fmt::join(ignored, ", ")));
}

std::string_view one_of(const XmlFile& xml, pugi::xml_node node, std::string_view attribute,
                        std::initializer_list<std::string_view> values) {
  const std::string_view given = attribute_of(node, attribute, *values.begin());
  for (const std::string_view value : values) {
    if (same_but_for_case(given, value)) return value;
  }
  xml.fail(node, fmt::format("'{}' is '{}', but must be {}", attribute, given,
                             fmt::join(values, " or ")));
}

}  // namespace trawl
