#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/scxml_expressions.hpp"

namespace trawl {

// Reads SCXML's executable content into a chart whose events and invocations are already known.
class ScxmlContent {
 public:
  ScxmlContent(const XmlFile& xml, Statechart& chart, ScxmlExpressions& expressions)
      : xml_(xml), chart_(chart), expressions_(expressions) {}

  Statechart::Block block(pugi::xml_node parent);
  // Appends the actions that an element stands for.
  void add(pugi::xml_node node, Statechart::Block& block);

 private:
  void add_script(pugi::xml_node node, Statechart::Block& block);
  Statechart::Action custom_action(pugi::xml_node node) const;
  Statechart::Action choice(pugi::xml_node node);
  Statechart::Action loop(pugi::xml_node node);
  Statechart::Action send(pugi::xml_node node);
  Statechart::Send::Route route(const Statechart::Send& message) const;
  std::optional<Statechart::Delay> delay(pugi::xml_node node, const Statechart::Send& message);

  const XmlFile& xml_;
  Statechart& chart_;
  ScxmlExpressions& expressions_;
  std::uint32_t sends_ = 0;
};

}  // namespace trawl
