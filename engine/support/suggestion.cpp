#include "engine/support/suggestion.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace trawl {
namespace {

std::string case_folded(std::string_view text) {
  std::string folded(text);
  for (char& c : folded) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return folded;
}

// A slip adds, drops or changes a character, or swaps two neighbours.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion_among(std::string_view typed, std::span<const std::string_view> names) {
  constexpr std::size_t kLongestTyped = 200, kMostSlips = 3, kMostOffered = 5;
  if (typed.empty() || typed.size() > kLongestTyped) return {};
  const std::string text = case_folded(typed);
  const std::size_t allowed = std::min(kMostSlips, (text.size() + 1) / 3);
  const std::size_t as_a_part = allowed + 1, too_far = allowed + 2;
  const auto distance_to = [&](const std::string& name) {
    if (name.size() <= text.size() + allowed) {
      if (const std::size_t slips = slips_between(text, name); slips <= allowed) return slips;
    }
    return name.find(text) != std::string::npos ? as_a_part : too_far;
  };

  std::vector<std::string_view> closest;
  std::size_t least = as_a_part;
  for (const std::string_view name : names) {
    const std::size_t distance = distance_to(case_folded(name));
    if (distance > least) continue;
    if (distance < least) closest.clear();
    least = distance;
    if (closest.size() < kMostOffered && std::ranges::count(closest, name) == 0)
      closest.push_back(name);
  }
  return closest.empty() ? "" : fmt::format("; did you mean '{}'?", fmt::join(closest, "' or '"));
}

}  // namespace trawl
