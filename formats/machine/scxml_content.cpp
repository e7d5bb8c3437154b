#include "formats/machine/scxml_content.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/models/script/tokens.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"

namespace trawl {
namespace {

using Route = Statechart::Send::Route;

std::string_view prefix_of(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(0, name.size() - local_name(node).size());
}

}  // namespace

bool ScxmlContent::is_foreign(pugi::xml_node node) const {
  return prefix_of(node) != prefix_of(xml_.root());
}

void ScxmlContent::refuse(pugi::xml_node node) const {
  throw InputError(xml_.locate(node, fmt::format("<{}>", node.name())),
                   "this element is not supported here");
}

std::string ScxmlContent::required(pugi::xml_node node, const char* attribute) const {
  return std::string(xml_.required(node, attribute));
}

ScriptId ScxmlContent::script(pugi::xml_node node, std::string text, ScriptUse use) {
  const std::string_view language = xml_.root().attribute("datamodel").as_string("ecmascript");
  if (language != "ecmascript" && language != "null") {
    xml_.fail(node,
              fmt::format(
                  "expressions of the datamodel '{}' are not supported; those of 'ecmascript' are",
                  language));
  }
  return chart_.add_script({std::move(text), use, xml_.locate(node)});
}

std::optional<ScriptId> ScxmlContent::condition(pugi::xml_node node) {
  const std::string_view text = attribute_of(node, "cond");
  return text.empty() ? std::nullopt
                      : std::optional(script(node, std::string(text), ScriptUse::condition));
}

// Content is JSON if it starts like that, and otherwise a string.
std::string ScxmlContent::value(pugi::xml_node node) const {
  if (node.attribute("src")) xml_.fail(node, "'src' is not supported; put the text in the element");
  if (const auto markup = elements_of(node); !markup.empty()) refuse(markup[0]);
  if (!attribute_of(node, "expr").empty()) return required(node, "expr");
  const std::string content = own_text(node);
  const std::string text = on_one_line(content);
  if (text.empty()) return "undefined";
  const bool json = text.find_first_of("[{\"") == 0 || number_of<double>(text) || text == "true" ||
                    text == "false" || text == "null";
  return json ? content : script_string(text);
}

std::optional<ScriptId> ScxmlContent::payload(pugi::xml_node node) {
  std::vector<std::string> fields;
  for (const std::string_view name : words_of(attribute_of(node, "namelist"))) {
    fields.push_back(fmt::format("{}: {}", script_string(name), name));
  }
  for (const pugi::xml_node child : actions_in(node)) {
    if (is_element(child, "content")) return script(child, value(child), ScriptUse::payload);
    if (!is_element(child, "param")) refuse(child);
    fields.push_back(
        fmt::format("{}: {}", script_string(required(child, "name")),
                    child.attribute("location") ? required(child, "location") : value(child)));
  }
  if (fields.empty()) return std::nullopt;
  return script(node, fmt::format("{{{}}}", fmt::join(fields, ", ")), ScriptUse::payload);
}

// A log line and Qt Creator's notes on the layout have no effect. Any other foreign element may.
std::vector<pugi::xml_node> ScxmlContent::actions_in(pugi::xml_node parent) const {
  std::vector<pugi::xml_node> nodes = elements_of(parent);
  std::erase_if(nodes, [](pugi::xml_node node) {
    return is_element(node, "log") || is_element(node, "editorinfo");
  });
  for (const pugi::xml_node node : nodes) {
    if (is_foreign(node)) refuse(node);
  }
  return nodes;
}

Statechart::Block ScxmlContent::block(pugi::xml_node parent) {
  Statechart::Block block;
  for (const pugi::xml_node node : actions_in(parent)) block.push_back(statement(node));
  return block;
}

Statechart::Action ScxmlContent::statement(pugi::xml_node node) {
  if (is_element(node, "if")) return choice(node);
  if (is_element(node, "send")) return send(node);
  if (is_element(node, "raise")) {
    return Statechart::Send{Route::internal, raised_.emplace_back(required(node, "event"))};
  }
  if (is_element(node, "cancel")) {
    if (node.attribute("sendidexpr"))
      xml_.fail(node, "'sendidexpr' is not supported; use 'sendid'");
    return Statechart::Cancel{required(node, "sendid")};
  }
  return Statechart::Run{script(node, javascript(node), ScriptUse::action)};
}

// For the elements that only change variables.
std::string ScxmlContent::javascript(pugi::xml_node node) const {
  std::string body;
  if (is_element(node, "foreach") || is_element(node, "if")) {
    for (const pugi::xml_node child : actions_in(node)) body += javascript(child) + "\n;";
  }
  if (is_element(node, "assign")) return required(node, "location") + " = " + value(node);
  if (is_element(node, "script")) return node.attribute("src") ? value(node) : own_text(node);
  if (is_element(node, "if")) return fmt::format("if ({}) {{{}}}", required(node, "cond"), body);
  if (is_element(node.parent(), "if")) {
    if (is_element(node, "elseif"))
      return fmt::format("}} else if ({}) {{", required(node, "cond"));
    if (is_element(node, "else")) return "} else {";
  }
  if (!is_element(node, "foreach")) refuse(node);
  const std::string index = node.attribute("index") ? required(node, "index") + " = $index;" : "";
  return fmt::format(";({}).slice().forEach(function ($item, $index) {{{} = $item; {}{}}})",
                     required(node, "array"), required(node, "item"), index, body);
}

Statechart::Action ScxmlContent::choice(pugi::xml_node node) {
  Statechart::Choose choose;
  const auto open_branch = [&](pugi::xml_node head) {
    choose.branches.push_back({script(head, required(head, "cond"), ScriptUse::condition)});
  };
  open_branch(node);
  for (const pugi::xml_node child : actions_in(node)) {
    if (is_element(child, "elseif")) {
      open_branch(child);
    } else if (is_element(child, "else")) {
      choose.branches.emplace_back();
    } else {
      choose.branches.back().block.push_back(statement(child));
    }
    if (const auto inside = elements_of(child);
        !inside.empty() && local_name(child).starts_with("else")) {
      refuse(inside[0]);
    }
  }
  return choose;
}

Statechart::Action ScxmlContent::send(pugi::xml_node node) {
  for (const char* attribute : {"targetexpr", "typeexpr", "idlocation"}) {
    if (node.attribute(attribute)) xml_.fail(node, fmt::format("'{}' is not supported", attribute));
  }
  const std::string_view target = attribute_of(node, "target"), type = attribute_of(node, "type");
  const bool own_processor =
      type.empty() || type == "scxml" || type.ends_with("#SCXMLEventProcessor");
  Statechart::Send message{.payload = payload(node)};
  if (own_processor && target == "#_internal") message.route = Route::internal;
  if (own_processor && target.empty()) message.route = Route::self;
  if (node.attribute("eventexpr")) {
    message.name_script = script(node, required(node, "eventexpr"), ScriptUse::name);
  } else {
    message.name = required(node, "event");
    if (message.route != Route::outside) raised_.push_back(message.name);
  }
  message.id = attribute_of(node, "id");
  message.delay = delay(node, message);
  return message;
}

std::optional<Statechart::Delay> ScxmlContent::delay(pugi::xml_node node,
                                                     const Statechart::Send& message) {
  Statechart::Delay delay;
  if (node.attribute("delayexpr")) {
    delay.script = script(node, required(node, "delayexpr"), ScriptUse::name);
  } else {
    const std::string_view text = attribute_of(node, "delay", "0");
    const auto duration = duration_of(text.empty() ? "0" : text);
    if (!duration) {
      xml_.fail(node, fmt::format("'{}' is no delay: write a time of at most ten years, such as "
                                  "500ms or 1.5s",
                                  text));
    }
    if (*duration == 0) return std::nullopt;
    delay.duration = *duration;
  }
  delay.timer = chart_.timer_for(message);
  return delay;
}

}  // namespace trawl
