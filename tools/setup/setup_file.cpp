#include "tools/setup/setup_file.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "tools/setup/interface_table.hpp"
#include "tools/setup/toml.hpp"

namespace trawl {
namespace {

std::string value_text(const toml::node& value, const SetupEntry& entry) {
  const auto refusal = [&](std::string_view cause) {
    return InputError({entry.where.file, value.source().begin.line},
                      fmt::format("'{}' {}", entry.key, cause));
  };
  if (const auto* text = value.as_string()) {
    if (text->get().find('\0') != std::string::npos) throw refusal("holds a null character");
    return text->get();
  }
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* truth = value.as_boolean()) return truth->get() ? "true" : "false";
  const auto* real = value.as_floating_point();
  if (real == nullptr) throw refusal("takes no date, and no array or table inside another");
  // An option that counts may be given 1e6, but a model's code tells 1.0 from 1.
  return entry.kind == SetupEntry::Kind::table ? fmt::format("{:#}", real->get())
                                               : fmt::format("{}", real->get());
}

void read_values(const toml::node& node, SetupEntry& entry) {
  if (const auto* table = node.as_table()) {
    entry.kind = SetupEntry::Kind::table;
    for (const auto& [name, value] : *table)
      entry.values.push_back(fmt::format("{}={}", name.str(), value_text(value, entry)));
  } else if (const auto* array = node.as_array()) {
    for (const toml::node& value : *array) entry.values.push_back(value_text(value, entry));
  } else {
    if (node.is_boolean()) entry.kind = SetupEntry::Kind::truth;
    entry.values.push_back(value_text(node, entry));
  }
}

// The library calls itself for each part of a dotted key, and sets no limit.
void refuse_deep_keys(std::string_view text, const std::filesystem::path& path) {
  constexpr std::ptrdiff_t kMostDots = 4000;
  if (std::ranges::count(text, '.') <= kMostDots) return;
  throw InputError({path.string()}, fmt::format("a setup file may hold {} dots", kMostDots));
}

}  // namespace

SetupFile parse_setup(const std::string& text, const std::filesystem::path& path) try {
  refuse_deep_keys(text, path);
  const toml::table file = toml::parse(text);
  SetupFile read;
  std::vector<SetupEntry>& entries = read.entries;
  for (const auto& [key, node] : file) {
    if (key == "interface") {
      read.interface = std::make_shared<Interface>(read_interface(node, path.string()));
      continue;
    }
    entries.push_back({std::string(key.str()), {path.string(), key.source().begin.line}});
    read_values(node, entries.back());
  }
  std::ranges::sort(entries, {}, [](const SetupEntry& entry) { return entry.where.line; });
  return read;
} catch (const toml::parse_error& error) {
  throw InputError(
      {path.string(), error.source().begin.line},
      fmt::format("not valid TOML, in which text needs quotes, as in inputs = \"Get\" ({})",
                  error.description()));
}

}  // namespace trawl
