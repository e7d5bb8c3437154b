#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace trawl {

// A decimal number with its thousands marked, or in powers of ten if it is very long.
std::string readable_count(const std::string& decimal);
inline std::string readable_count(std::uint64_t count) {
  return readable_count(std::to_string(count));
}

// Such as "1 test" or "1,024 tests".
std::string counted(const std::string& decimal, std::string_view noun);
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return counted(std::to_string(count), noun);
}

}  // namespace trawl
