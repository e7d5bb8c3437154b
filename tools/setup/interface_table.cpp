#include "tools/setup/interface_table.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/model/datum.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/interface.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

class InterfaceReader {
 public:
  explicit InterfaceReader(std::string file) : file_(std::move(file)) {}

  Interface read(const toml::node& node) const {
    Interface made{.where = at(node)};
    for (const auto& [key, value] : members(node, "interface",
                                            {"commands", "replies", "events", "observe", "optional",
                                             "refusal", "clock", "silence"})) {
      if (key == "commands") made.commands = messages(*value, "parameters");
      if (key == "events") made.events = messages(*value, "data");
      if (key == "optional") made.optional = {steps(*value)};
      if (key == "clock") made.clock = clock(*value);
      if (key == "silence") made.silence = duration(*value);
      if (key == "refusal")
        made.refusal = one_of(*value, {"error", "ignored"}) == 0 ? Interface::Refusal::error
                                                                 : Interface::Refusal::ignored;
      for (const auto& [pattern, told] : key == "replies" ? members(*value, key) : Members())
        made.replies.push_back({"", {pattern, at(*told)}, fields(*told, true)});
      for (const auto& [name, source] : key == "observe" ? members(*value, key) : Members())
        made.observed.push_back(observation(name, *source));
    }
    return made;
  }

 private:
  using Members = std::vector<std::pair<std::string, const toml::node*>>;
  using Field = Interface::Field;

  Location at(const toml::node& node) const { return {file_, node.source().begin.line}; }
  [[noreturn]] void refuse(const toml::node& node, const std::string& cause) const {
    throw InputError(at(node), cause);
  }

  // In the order of the file. With no `known` keys, any will do.
  Members members(const toml::node& node, std::string_view what,
                  const std::vector<std::string>& known = {}) const {
    if (!node.is_table()) refuse(node, fmt::format("'{}' must be a table", what));
    Members all;
    for (const auto& [key, value] : *node.as_table()) {
      const std::string name(key.str());
      if (!known.empty() && std::ranges::count(known, name) == 0)
        refuse(value, fmt::format("'{}' has no key '{}', but only {}{}", what, name,
                                  fmt::join(known, ", "), suggestion(name, known)));
      all.emplace_back(name, &value);
    }
    std::ranges::sort(
        all, [](auto& a, auto& b) { return a.second->source().begin < b.second->source().begin; });
    return all;
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string() || node.as_string()->get().empty())
      refuse(node, "a text in quotes is needed here");
    return node.as_string()->get();
  }

  std::vector<std::string> texts(const toml::node& node) const {
    if (!node.is_array()) return {text(node)};
    std::vector<std::string> all;
    for (const toml::node& item : *node.as_array()) all.push_back(text(item));
    return all;
  }

  std::size_t one_of(const toml::node& node, const std::vector<std::string>& choices) const {
    const auto found = std::ranges::find(choices, text(node));
    if (found == choices.end())
      refuse(node, fmt::format(R"(it takes "{}")", fmt::join(choices, R"(" or ")")));
    return found - choices.begin();
  }

  Duration duration(const toml::node& node) const {
    const std::optional<Duration> read = node.is_string() ? duration_of(text(node)) : std::nullopt;
    if (!read || *read == 0)
      refuse(node, R"(a time above 0 is needed here, such as "20ms" or "1s")");
    return *read;
  }

  Interface::Steps steps(const toml::node& node) const {
    return {fmt::to_string(fmt::join(texts(node), ",")), at(node)};
  }

  Interface::Clock clock(const toml::node& node) const {
    Interface::Clock made;
    for (const auto& [key, value] : node.is_table()
                                        ? members(node, "clock", {"kind", "unit", "tolerance"})
                                        : Members{{"kind", &node}}) {
      if (key == "kind") made.is_real = one_of(*value, {"virtual", "real"}) == 1;
      if (key != "kind") (key == "unit" ? made.unit : made.tolerance) = duration(*value);
    }
    if (made.is_real != (made.tolerance > 0))
      refuse(
          node,
          R"(a real clock needs a tolerance, and a virtual one has none: clock = { kind = "real", unit = "1ms", tolerance = "20ms" })");
    return made;
  }

  Datum datum(const toml::node& node) const {
    if (const auto* whole = node.as_integer()) return whole->get();
    if (const auto* real = node.as_floating_point()) return real->get();
    if (const auto* truth = node.as_boolean()) return truth->get();
    if (const auto* string = node.as_string()) return string->get();
    Datum made = node.is_array() ? Datum::array() : Datum::object();
    for (const toml::node& item : node.is_array() ? *node.as_array() : toml::array())
      made.push_back(datum(item));
    for (const auto& [key, value] : node.is_array() ? Members() : members(node, "a value"))
      made[key] = datum(*value);
    return made;
  }

  Field field(const std::string& name, const toml::node& node) const {
    if (!node.is_table()) return field_at(name, text(node));
    const toml::node* variable = node.as_table()->get("variable");
    Field made = variable != nullptr ? field_at(name, text(*variable)) : Field{name, name};
    for (const auto& [key, value] : members(node, name, {"variable", "min", "max", "values"})) {
      if (key == "values" && (!value->is_array() || value->as_array()->empty()))
        refuse(*value, "'values' must be an array with some");
      if (key == "values") made.values = datum_text(datum(*value));
      if (key != "min" && key != "max") continue;
      if (!value->is_number() || !(std::abs(value->value_or(0.0)) <= 0x1p53))
        refuse(*value, "a number is needed here");
      (key == "min" ? made.low : made.high) = value->value_or(0.0);
    }
    return made;
  }

  // A text alone is the value itself in a reply or an event, and one parameter in a command.
  std::vector<Field> fields(const toml::node& node, bool may_stand_alone) const {
    std::vector<Field> all;
    if (node.is_table()) {
      for (const auto& [name, value] : members(node, "fields")) all.push_back(field(name, *value));
      return all;
    }
    for (const std::string& source : texts(node)) {
      Field& one = all.emplace_back(field_at("", source));
      if (node.is_array() || !may_stand_alone)
        one.name = one.path.empty() ? one.source : one.path.back();
    }
    return all;
  }

  std::vector<Interface::Message> messages(const toml::node& node,
                                           const std::string& fields_key) const {
    if (!node.is_table()) return {{"", steps(node)}};
    std::vector<Interface::Message> all;
    for (const auto& [name, value] : members(node, "")) {
      if (name.empty() || name.find('{') != std::string::npos)
        refuse(*value, "a name may not be empty, or have a {");
      Interface::Message& message = all.emplace_back(Interface::Message{name, {name, at(*value)}});
      for (const auto& [key, part] : value->is_table()
                                         ? members(*value, name, {"steps", fields_key})
                                         : Members{{"steps", value}}) {
        if (key == "steps") message.steps = steps(*part);
        if (key != "steps") message.fields = fields(*part, key == "data");
      }
      const auto has_path = [](const Field& one) { return !one.path.empty(); };
      if (fields_key == "parameters" && message.fields &&
          std::ranges::any_of(*message.fields, has_path))
        refuse(*value, "a parameter is a whole variable, and not a field of one");
    }
    return all;
  }

  Interface::Observation observation(const std::string& name, const toml::node& node) const {
    if (!node.is_array()) return {field_at(name, text(node)), {}, at(node)};
    if (node.as_array()->empty()) refuse(node, "the list of places or states is empty");
    return {{name}, texts(node), at(node)};
  }

  std::string file_;
};

}  // namespace

Interface read_interface(const toml::node& table, const std::string& file) {
  return InterfaceReader(file).read(table);
}

}  // namespace trawl
