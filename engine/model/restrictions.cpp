#include "engine/model/restrictions.hpp"

#include <fmt/format.h>

#include "engine/support/setting.hpp"

namespace trawl {
namespace {

// Double quotes read better around Page'Place, but a shell still acts on some characters in them.
std::string quoted_for_shell(const std::string& value) {
  if (value.find('\'') != value.npos && value.find_first_of("\"$`\\!") == value.npos)
    return '"' + value + '"';
  std::string quoted = "'";
  for (const char c : value) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

std::string Restrictions::text() const {
  std::vector<std::string> options;
  const auto add_quoted = [&](Setting setting, const std::string& value) {
    options.push_back(fmt::format("{} {}", spelled(setting), quoted_for_shell(value)));
  };
  for (const std::string& condition : constraints) add_quoted(Setting::constraint, condition);
  for (const std::string& pattern : disabled) add_quoted(Setting::disable, pattern);
  if (max_depth) options.push_back(fmt::format("{} {}", spelled(Setting::max_depth), *max_depth));
  if (!horizon.empty()) options.push_back(fmt::format("{} {}", spelled(Setting::horizon), horizon));
  return fmt::to_string(fmt::join(options, " "));
}

}  // namespace trawl
