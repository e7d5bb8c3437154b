#include "engine/model/restrictions.hpp"

#include <fmt/format.h>

#include "engine/support/setting.hpp"

namespace trawl {

std::string Restrictions::text() const {
  std::vector<std::string> options;
  const auto add_quoted = [&](Setting setting, const std::string& value) {
    const char quote = value.find('\'') == std::string::npos ? '\'' : '"';
    options.push_back(fmt::format("{0} {1}{2}{1}", spelled(setting), quote, value));
  };
  for (const std::string& condition : constraints) add_quoted(Setting::constraint, condition);
  for (const std::string& pattern : disabled) add_quoted(Setting::disable, pattern);
  if (max_depth) options.push_back(fmt::format("{} {}", spelled(Setting::max_depth), *max_depth));
  if (!horizon.empty()) options.push_back(fmt::format("{} {}", spelled(Setting::horizon), horizon));
  return fmt::to_string(fmt::join(options, " "));
}

}  // namespace trawl
