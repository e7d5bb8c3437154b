#include "engine/testing/counts.hpp"

#include <fmt/core.h>

namespace trawl {

std::string readable_count(const std::string& decimal) {
  constexpr std::size_t kLongest = 21;
  if (decimal.size() > kLongest) {
    return fmt::format("{}.{}e{}", decimal[0], decimal.substr(1, 2), decimal.size() - 1);
  }
  std::string text = decimal;
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(const std::string& decimal, std::string_view noun) {
  return fmt::format("{} {}{}", readable_count(decimal), noun, decimal == "1" ? "" : "s");
}

}  // namespace trawl
