#include "engine/model/duration.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

#include <fmt/core.h>

namespace trawl {

std::optional<Duration> duration_of(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Duration>, 6> kUnits{{{"", kMillisecond},
                                                                         {"ms", kMillisecond},
                                                                         {"s", kSecond},
                                                                         {"m", 60 * kSecond},
                                                                         {"h", 3600 * kSecond},
                                                                         {"d", 86'400 * kSecond}}};
  // A double would lose the nanoseconds of a long duration.
  long double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || !(number >= 0)) return std::nullopt;
  for (const auto& [name, unit] : kUnits) {
    if (text.substr(end - text.data()) == name && number * unit <= kLongestDuration) {
      return std::llround(number * unit);
    }
  }
  return std::nullopt;
}

std::string milliseconds_text(Duration duration) {
  std::string text = fmt::format("{}.{:06}", duration / kMillisecond, duration % kMillisecond);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string duration_text(Duration duration) {
  if (duration < 0) return '-' + duration_text(-duration);
  if (duration == 0) return "0";
  return duration % kSecond == 0 ? fmt::format("{}s", duration / kSecond)
                                 : milliseconds_text(duration) + "ms";
}

}  // namespace trawl
