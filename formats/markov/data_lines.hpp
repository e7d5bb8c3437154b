#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "formats/io/text.hpp"

// What the text files of chains and their numbers share.
namespace trawl {

// The comment in a list whose start no label can express.
inline constexpr std::string_view kStartNotKept =
    "# The model's start is drawn at random, and is not kept";

inline bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with("//");
}

// The next line that is no comment.
inline std::optional<std::string_view> next_data(LineReader& lines) {
  std::optional<std::string_view> line = lines.next();
  while (line && is_comment(*line)) line = lines.next();
  return line;
}

// A decimal or a fraction, and finite.
inline std::optional<double> fraction_in(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto above = number_of<double>(text.substr(0, slash));
  const auto below = slash == text.npos ? 1.0 : number_of<double>(text.substr(slash + 1));
  if (!above || !below) return std::nullopt;
  const double amount = *above / *below;
  return std::isfinite(amount) ? std::optional(amount) : std::nullopt;
}

// The same, and not negative.
inline std::optional<double> amount_in(std::string_view text) {
  const std::optional<double> amount = fraction_in(text);
  return amount >= 0 ? amount : std::nullopt;
}

}  // namespace trawl
