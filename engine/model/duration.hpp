#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace trawl {

// A stretch of model time in nanoseconds. Whole numbers keep sums and comparisons exact.
using Duration = std::int64_t;

inline constexpr Duration kMillisecond = 1'000'000, kSecond = 1000 * kMillisecond;
inline constexpr Duration kLongestDuration = kSecond * 86'400 * 3660;  // ten years

// Reads a decimal number with one of the units ms, s, m, h and d, such as "1.5s", to the nearest
// nanosecond. A number alone is in milliseconds. Nothing for other text, or past kLongestDuration.
std::optional<Duration> duration_of(std::string_view text);

// The exact number of milliseconds, such as "1500" or "0.25".
std::string milliseconds_text(Duration duration);
// With a unit, such as "1500ms" or "60s".
std::string duration_text(Duration duration);

}  // namespace trawl
