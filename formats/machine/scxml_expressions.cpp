#include "formats/machine/scxml_expressions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/models/chart/addresses.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/cpn/model_files.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/scxml_syntax.hpp"

namespace trawl {
namespace {

bool is_inside(pugi::xml_node node, std::string_view name, std::string_view attribute) {
  while (!node.empty() && !is_element(node, name)) node = node.parent();
  return !attribute_of(node, attribute).empty();
}

}  // namespace

ScxmlExpressions::ScxmlExpressions(const XmlFile& xml, Statechart& chart,
                                   const LoadOptions& options)
    : xml_(xml),
      chart_(chart),
      options_(options),
      datamodel_(lower_case(attribute_of(xml.root(), "datamodel"))) {
  // Where the default is the null datamodel, as in Qt, a log's expression is plain text. So a chart
  // that names no datamodel must show by its data or scripts that it means ECMAScript.
  bool has_code = false;
  xml.root().find_node([&](pugi::xml_node node) {
    if (is_element(node, "data")) data_names_.insert(attribute_of(node, "id"));
    has_code |=
        is_element(node, "data") || is_element(node, "script") || is_element(node, "assign");
    return false;
  });
  evaluates_logs_ = datamodel_ == "ecmascript" || (datamodel_.empty() && has_code);

  const std::string_view name = attribute_of(xml.root(), "name");
  const std::string location = fmt::format("{{location:{}}}", script_string(kOwnAddress));
  chart.dialect = {
      .scxml = true,
      .constants = {{"_sessionid", script_string(kSessionId)},
                    {"_name", name.empty() ? "undefined" : script_string(name)},
                    {"_ioprocessors", fmt::format("{{{0}:{1},scxml:{1}}}",
                                                  script_string(kScxmlProcessor), location)}}};
}

void ScxmlExpressions::require_ecmascript(pugi::xml_node node) const {
  if (datamodel_.empty() || datamodel_ == "ecmascript") return;
  if (datamodel_ == "null") {
    xml_.fail(node,
              "the datamodel 'null' has no data, and no expression but In(state); write "
              "datamodel=\"ecmascript\"");
  }
  xml_.fail(
      node,
      fmt::format("expressions of the datamodel '{}' are not supported; those of 'ecmascript' are",
                  datamodel_));
}

ScriptId ScxmlExpressions::add(pugi::xml_node node, std::string text, ScriptUse use) {
  return chart_.add_script({std::move(text), use, xml_.locate(node)});
}

ScriptId ScxmlExpressions::script(pugi::xml_node node, std::string text, ScriptUse use,
                                  ScriptRole role) {
  require_ecmascript(node);
  if (text.find("_ioprocessors") != text.npos && lower_case(text).find("basichttp") != text.npos) {
    xml_.fail(node,
              "receiving events by HTTP is not supported, so _ioprocessors has no such entry");
  }
  const ScriptTokens tokens(chart_.host.size() != 0 ? text : "");
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.is_name(at) || !is_host_object(tokens[at].text) ||
        !tokens[at + 1].is_one_of({".", "(", "["}))
      continue;
    xml_.fail(node, fmt::format("the host's '{}' may only be called in a whole statement at the "
                                "top level of a <script>; let an input bring what the host answers",
                                tokens[at].text));
  }
  return chart_.add_script({std::move(text), use, xml_.locate(node), 0, role});
}

ScriptId ScxmlExpressions::auxiliary(pugi::xml_node node, std::string text, ScriptUse use) {
  return chart_.auxiliary.emplace_back(script(node, std::move(text), use));
}

std::optional<ScriptId> ScxmlExpressions::condition(pugi::xml_node node) {
  const std::string_view text = attribute_of(node, "cond");
  if (text.empty()) return std::nullopt;
  if (datamodel_ == "null" && text.starts_with("In(") && text.find(')') == text.size() - 1) {
    const std::string_view state = trimmed(text.substr(3, text.size() - 4));
    const bool quoted = state.find_first_of("'\"") == 0;
    return add(node, quoted ? std::string(text) : fmt::format("In({})", script_string(state)),
               ScriptUse::condition);
  }
  return script(node, std::string(text), ScriptUse::condition);
}

Statechart::Text ScxmlExpressions::text(pugi::xml_node node, const std::string& attribute) {
  const std::string_view given = attribute_of(node, attribute);
  const std::string_view computed = attribute_of(node, attribute + "expr");
  if (computed.empty()) return {std::string(given)};
  if (!given.empty()) xml_.fail(node, fmt::format("it has both '{0}' and '{0}expr'", attribute));
  return {"", script(node, std::string(computed), ScriptUse::name)};
}

std::optional<Statechart::IdLocation> ScxmlExpressions::id_location(pugi::xml_node node,
                                                                    std::string stem) {
  const std::string_view location = attribute_of(node, "idlocation");
  if (location.empty()) return std::nullopt;
  if (!attribute_of(node, "id").empty()) xml_.fail(node, "it has both 'id' and 'idlocation'");
  Statechart::IdLocation made{.stem = std::move(stem)};
  made.store = script(node, fmt::format("{} = {}", location, script_string(made.placeholder())),
                      ScriptUse::action, ScriptRole::assignment);
  return made;
}

// A sum of constants, data and the fields of an event that is at hand cannot fail.
bool ScxmlExpressions::may_fail(pugi::xml_node log) const {
  const ScriptTokens tokens(attribute_of(log, "expr"));
  for (std::size_t at = 0;; at += 2) {
    const std::string& word = tokens[at].text;
    const bool string =
        word.size() >= 2 && word.find_first_of("'\"") == 0 && word.back() == word[0];
    if (word == "_event" && tokens[at + 1].is(".") && is_inside(log, "transition", "event")) {
      at += 2;
    } else if (!string && !number_of<double>(word) && !data_names_.contains(word)) {
      return true;
    }
    if (!tokens[at + 1].is("+")) return at + 1 != tokens.size();
  }
}

std::optional<ScriptId> ScxmlExpressions::log(pugi::xml_node node) {
  if (!evaluates_logs_ || attribute_of(node, "expr").empty() || !may_fail(node))
    return std::nullopt;
  return auxiliary(node, fmt::format("void ({}\n)", expression(node, "expr")), ScriptUse::payload);
}

// Without a last semicolon, so that it can stand inside other code.
std::string ScxmlExpressions::expression(pugi::xml_node node, std::string_view attribute) const {
  require_ecmascript(node);
  const std::string_view text = xml_.required(node, attribute);
  return std::string(text.substr(0, text.find_last_not_of("; \t\r\n") + 1));
}

std::string ScxmlExpressions::source(pugi::xml_node node) const {
  std::string_view path = attribute_of(node, "src");
  if (path.empty()) return own_text(node);
  if (!trimmed(own_text(node)).empty()) xml_.fail(node, "it has both 'src' and content");
  if (path.starts_with("file:")) path.remove_prefix(path.starts_with("file://") ? 7 : 5);
  if (path.find("://") != path.npos) {
    xml_.fail(node, fmt::format("'{}' is not fetched; put the file beside the chart", path));
  }
  try {
    return ModelFiles(chart_.file, options_)(std::string(path));
  } catch (const InputError& error) {
    xml_.fail(node, error.what());
  }
}

// Content is JSON, else XML, else a string.
std::string ScxmlExpressions::value(pugi::xml_node node) const {
  std::string content = source(node);
  const std::string text = on_one_line(content);
  if (!elements_of(node).empty() ||
      (text.starts_with('<') && pugi::xml_document().load_string(text.c_str()))) {
    xml_.fail(node, "XML as a value is not supported; write it as JSON");
  }
  if (!attribute_of(node, "expr").empty()) return expression(node, "expr");
  if (text.empty()) return "undefined";
  if (nlohmann::json::accept(content)) return content;
  if (text.find_first_of("[{") == 0) {
    require_ecmascript(node);
    chart_.warn(xml_.locate(node),
                "the content is no JSON, so it is a string; put an object or a list in 'expr'");
  }
  return script_string(text);
}

std::vector<std::string> ScxmlExpressions::fields(pugi::xml_node node) const {
  std::vector<std::string> list;
  for (const std::string_view name : words_of(attribute_of(node, "namelist"))) {
    require_ecmascript(node);
    list.push_back(fmt::format("{}: {}", script_string(name), name));
  }
  for (const pugi::xml_node child : elements_of(node)) {
    if (is_element(child, "param")) {
      const bool located = !attribute_of(child, "location").empty();
      list.push_back(fmt::format("{}: {}", script_string(xml_.required(child, "name")),
                                 located ? expression(child, "location") : value(child)));
    } else if (!is_element(child, "content") && !is_element(child, "editorinfo") &&
               !(is_element(child, "finalize") && is_element(node, "invoke"))) {
      refuse_element(xml_, child);
    }
  }
  return list;
}

std::string ScxmlExpressions::data(pugi::xml_node node, bool for_host) const {
  const std::vector<std::string> list = fields(node);
  const pugi::xml_node content = child_named(node, "content");
  if (!content) return list.empty() ? "" : fmt::format("{{{}}}", fmt::join(list, ", "));
  if (!list.empty()) xml_.fail(node, "<content> cannot stand beside <param> or 'namelist'");
  return for_host && !elements_of(content).empty() ? script_string(markup_in(content))
                                                   : value(content);
}

std::optional<ScriptId> ScxmlExpressions::payload(pugi::xml_node node, bool for_host) {
  std::string text = data(node, for_host);
  if (text.empty()) return std::nullopt;
  const pugi::xml_node content = child_named(node, "content");
  return add(content.empty() ? node : content, std::move(text), ScriptUse::payload);
}

std::vector<ScriptId> ScxmlExpressions::done_data(pugi::xml_node node) {
  if (!child_named(node, "content").empty()) return {payload(node, false).value()};
  std::vector<ScriptId> scripts;
  for (const std::string& field : fields(node)) {
    scripts.push_back(add(node, '{' + field + '}', ScriptUse::payload));
  }
  return scripts;
}

}  // namespace trawl
