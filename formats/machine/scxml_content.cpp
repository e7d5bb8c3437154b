#include "formats/machine/scxml_content.hpp"

#include <utility>

#include <fmt/format.h>

#include "engine/models/chart/addresses.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/scxml_syntax.hpp"

namespace trawl {
namespace {

using Route = Statechart::Send::Route;

// If a whole statement such as `host.beep(1)` starts at the token, the position of its bracket.
std::optional<std::size_t> call_statement_at(const ScriptTokens& tokens, std::size_t at) {
  std::size_t open = at + 1;
  while (tokens[open].is(".")) open += 2;
  if (!tokens[open].is("(")) return std::nullopt;
  const std::size_t end = tokens.closing(open) + 1;
  const bool ends =
      end == tokens.size() || tokens[end].is(";") || tokens.line_starts_statement(end);
  return ends ? std::optional(open) : std::nullopt;
}

}  // namespace

Statechart::Block ScxmlContent::block(pugi::xml_node parent) {
  Statechart::Block block;
  for (const pugi::xml_node node : elements_of(parent)) add(node, block);
  return block;
}

void ScxmlContent::add(pugi::xml_node node, Statechart::Block& block) {
  if (is_element(node, "editorinfo")) return;  // Qt Creator's notes on the layout
  if (is_foreign(node)) {
    block.push_back(custom_action(node));
  } else if (is_element(node, "script")) {
    add_script(node, block);
  } else if (is_element(node, "assign")) {
    const std::string text =
        expressions_.expression(node, "location") + " = " + expressions_.value(node);
    block.emplace_back(Statechart::Run{
        expressions_.script(node, text, ScriptUse::action, ScriptRole::assignment)});
  } else if (is_element(node, "log")) {
    if (const auto script = expressions_.log(node)) block.emplace_back(Statechart::Log{*script});
  } else if (is_element(node, "if")) {
    block.push_back(choice(node));
  } else if (is_element(node, "foreach")) {
    block.push_back(loop(node));
  } else if (is_element(node, "send")) {
    block.push_back(send(node));
  } else if (is_element(node, "raise")) {
    block.emplace_back(
        Statechart::Send{Route::internal, std::string(xml_.required(node, "event"))});
  } else if (is_element(node, "cancel")) {
    const Statechart::Text id = expressions_.text(node, "sendid");
    if (!id.script) xml_.required(node, "sendid");
    block.emplace_back(Statechart::Cancel{id});
  } else if (is_element(node, "invoke")) {
    xml_.fail(node, "it belongs directly in a <state> or a <parallel>");
  } else {
    refuse_element(xml_, node);
  }
}

// A statement at the top level that only calls an object of the host is an output. The script is
// split there, so that the output has its place among the script's other effects.
void ScxmlContent::add_script(pugi::xml_node node, Statechart::Block& block) {
  std::string code = expressions_.source(node);
  const auto add_code = [&](std::string text) {
    block.emplace_back(
        Statechart::Run{expressions_.script(node, std::move(text), ScriptUse::action)});
  };
  const ScriptTokens tokens(chart_.host.size() != 0 ? code : "");
  std::size_t rest = 0;
  bool governed = false;  // the token follows `else`, `do`, or the bracket of an `if` or a loop
  for (std::size_t at = 0; at < tokens.size();) {
    const bool starts = at == rest || tokens[at - 1].is_one_of({";", "}"}) ||
                        (!governed && tokens.line_starts_statement(at));
    const auto open = starts && expressions_.is_host_object(tokens[at].text)
                          ? call_statement_at(tokens, at)
                          : std::nullopt;
    if (!open) {
      governed = tokens[at].is_one_of({"else", "do"}) ||
                 (tokens[at].is("(") && tokens[at - 1].is_one_of({"if", "for", "while", "with"}));
      at = (tokens[at].is_opening() ? tokens.closing(at) : at) + 1;
      continue;
    }
    if (at > rest) add_code(tokens.text(rest, at));
    Statechart::Send call;
    for (; at < *open; ++at) call.name += tokens[at].text;
    const std::size_t close = tokens.closing(*open);
    if (close > *open + 1) {
      call.payload =
          expressions_.script(node, '[' + tokens.text(*open + 1, close) + ']', ScriptUse::payload);
    }
    block.emplace_back(std::move(call));
    rest = at = close + (tokens[close + 1].is(";") ? 2 : 1);
  }
  if (rest == 0) return add_code(std::move(code));
  if (rest < tokens.size()) add_code(tokens.text(rest, tokens.size()));
}

// Only the host knows what the attributes mean, so they stay text.
Statechart::Action ScxmlContent::custom_action(pugi::xml_node node) const {
  if (is_element(node, "var") && namespace_of(node).find("apache.org") != std::string::npos) {
    xml_.fail(node, "this custom action changes the chart's data; write <data> and <assign>");
  }
  std::vector<std::string> fields;
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (std::string_view(attribute.name()).starts_with("xmlns")) continue;
    fields.push_back(fmt::format("{}:{}", attribute.name(), script_string(attribute.value())));
  }
  if (const std::string text = markup_in(node); !text.empty()) {
    fields.push_back("content:" + script_string(text));
  }
  std::string name(local_name(node));
  if (!fields.empty()) name += fmt::format(" {{{}}}", fmt::join(fields, ","));
  return Statechart::Send{.name = name};
}

Statechart::Action ScxmlContent::choice(pugi::xml_node node) {
  Statechart::Choose choose;
  const auto open_branch = [&](pugi::xml_node head) {
    xml_.required(head, "cond");
    choose.branches.push_back({expressions_.condition(head)});
  };
  open_branch(node);
  for (const pugi::xml_node child : elements_of(node)) {
    if (is_foreign(child) || !(is_element(child, "elseif") || is_element(child, "else"))) {
      add(child, choose.branches.back().block);
      continue;
    }
    if (const auto inside = elements_of(child); !inside.empty()) refuse_element(xml_, inside[0]);
    if (is_element(child, "else")) {
      choose.branches.emplace_back();
    } else {
      open_branch(child);
    }
  }
  return choose;
}

Statechart::Action ScxmlContent::loop(pugi::xml_node node) {
  Statechart::ForEach each{.item = std::string(xml_.required(node, "item")),
                           .index = std::string(attribute_of(node, "index"))};
  const std::string array = fmt::format("({})", expressions_.expression(node, "array"));
  // With the call, the search for unbounded variables knows that the array's length matters.
  each.array = expressions_.script(node, array + ".slice()", ScriptUse::payload);
  const std::string index = each.index.empty() ? "" : each.index + " = ";
  each.clear = expressions_.auxiliary(node, fmt::format("{} = {}undefined", each.item, index),
                                      ScriptUse::action);
  each.pick = expressions_.auxiliary(node, fmt::format("{0} = {1}[{0}]", each.item, array),
                                     ScriptUse::action);
  each.block = block(node);
  return each;
}

Statechart::Action ScxmlContent::send(pugi::xml_node node) {
  Statechart::Send message{.where = xml_.locate(node)};
  const Statechart::Text name = expressions_.text(node, "event");
  message.name = name.given;
  message.name_script = name.script;
  message.id = attribute_of(node, "id");
  message.id_location = expressions_.id_location(node, fmt::format("send#{}.", ++sends_));
  message.type = expressions_.text(node, "type");
  message.target = expressions_.text(node, "target");
  message.route = route(message);
  message.payload = expressions_.payload(node, message.route == Route::outside);
  if (!name.script && name.given.empty()) {
    // A message to the outside may be content alone.
    const bool bare =
        message.payload && message.route != Route::self && message.route != Route::internal;
    message.name = bare ? attribute_of(node, "target", "send") : xml_.required(node, "event");
  }
  message.delay = delay(node, message);
  return message;
}

Route ScxmlContent::route(const Statechart::Send& message) const {
  if (message.type.script || message.target.script) return Route::addressed;
  const Addressee addressee = addressee_of(chart_, message.type.given, message.target.given);
  if (!addressee.route) chart_.warn(message.where, addressee.cause);
  return addressee.route.value_or(Route::addressed);
}

std::optional<Statechart::Delay> ScxmlContent::delay(pugi::xml_node node,
                                                     const Statechart::Send& message) {
  Statechart::Delay delay;
  delay.script = expressions_.text(node, "delay").script;
  if (!delay.script) {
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
