#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "formats/io/xml.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Turns SCXML's expressions and values into a chart's scripts, as the document's datamodel says.
class ScxmlExpressions {
 public:
  ScxmlExpressions(const XmlFile& xml, Statechart& chart, const LoadOptions& options);

  bool is_host_object(const std::string& name) const {
    return chart_.host.contains(name) && !data_names_.contains(name);
  }

  // Adds code that the user wrote.
  ScriptId script(pugi::xml_node node, std::string text, ScriptUse use,
                  ScriptRole role = ScriptRole::code);
  ScriptId auxiliary(pugi::xml_node node, std::string text, ScriptUse use);
  std::optional<ScriptId> condition(pugi::xml_node node);
  // An attribute such as `target`, or its twin `targetexpr`.
  Statechart::Text text(pugi::xml_node node, const std::string& attribute);
  // The generated ids start with the stem.
  std::optional<Statechart::IdLocation> id_location(pugi::xml_node node, std::string stem);
  // The script of a <log>, unless it cannot fail.
  std::optional<ScriptId> log(pugi::xml_node node);
  std::optional<ScriptId> payload(pugi::xml_node node, bool for_host);
  // One script for each <param>, since one that fails leaves the others.
  std::vector<ScriptId> done_data(pugi::xml_node node);

  // These give JavaScript.
  std::string expression(pugi::xml_node node, std::string_view attribute) const;
  // Of an element with an `expr`, a `src` or content.
  std::string value(pugi::xml_node node) const;
  // Of an element's `namelist`, <param> and <content>. Empty if it has none. The host gets XML as
  // text.
  std::string data(pugi::xml_node node, bool for_host) const;

  // The element's text, or that of the file that its `src` names.
  std::string source(pugi::xml_node node) const;

 private:
  void require_ecmascript(pugi::xml_node node) const;
  std::vector<std::string> fields(pugi::xml_node node) const;
  ScriptId add(pugi::xml_node node, std::string text, ScriptUse use);
  bool may_fail(pugi::xml_node log) const;

  const XmlFile& xml_;
  Statechart& chart_;
  const LoadOptions& options_;
  std::string datamodel_;
  bool evaluates_logs_ = false;
  std::set<std::string_view> data_names_;
};

}  // namespace trawl
