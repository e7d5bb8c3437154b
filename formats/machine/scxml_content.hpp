#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "formats/io/xml.hpp"

namespace trawl {

// Reads SCXML's executable content and expressions into a chart whose events are already known.
class ScxmlContent {
 public:
  ScxmlContent(const XmlFile& xml, Statechart& chart) : xml_(xml), chart_(chart) {}

  // Whether the element belongs to another namespace than the root.
  bool is_foreign(pugi::xml_node node) const;
  [[noreturn]] void refuse(pugi::xml_node node) const;

  Statechart::Block block(pugi::xml_node parent);
  Statechart::Action statement(pugi::xml_node node);
  // Of an element with an `expr` or with content, as JavaScript.
  std::string value(pugi::xml_node node) const;
  std::optional<ScriptId> condition(pugi::xml_node node);
  std::optional<ScriptId> payload(pugi::xml_node node);
  ScriptId script(pugi::xml_node node, std::string text, ScriptUse use);

  // The names of the events that the chart sends to itself.
  const std::vector<std::string>& raised() const { return raised_; }

 private:
  std::string required(pugi::xml_node node, const char* attribute) const;
  std::vector<pugi::xml_node> actions_in(pugi::xml_node parent) const;
  std::string javascript(pugi::xml_node node) const;
  Statechart::Action choice(pugi::xml_node node);
  Statechart::Action send(pugi::xml_node node);
  std::optional<Statechart::Delay> delay(pugi::xml_node node, const Statechart::Send& message);

  const XmlFile& xml_;
  Statechart& chart_;
  std::vector<std::string> raised_;
};

}  // namespace trawl
