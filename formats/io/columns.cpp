#include "formats/io/columns.hpp"

#include <algorithm>
#include <limits>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

// Of the character that starts at `at`, and 0 inside a character.
std::size_t columns_at(std::string_view text, std::size_t at) {
  const auto first = static_cast<unsigned char>(text[at]);
  if (first < 0x80) return first < ' ' ? 4 : 1;
  if (first < 0xC0) return 0;
  const std::string_view character = text.substr(at, 3);
  const auto lies_in = [&](std::string_view low, std::string_view high) {
    return character >= low && character <= high;
  };
  const bool is_wide = lies_in("\u2E80", "\uD7A3") || lies_in("\uF900", "\uFAFF") ||
                       lies_in("\uFF00", "\uFF60") || first >= 0xF0;
  return is_wide ? 2 : 1;
}

// In the second half of the line: the last of the gaps that lie in the fewest brackets and strings.
// A gap follows a comma, a blank or the `++` between tokens.
std::size_t best_gap(std::string_view line) {
  constexpr int kInString = 1000;
  std::size_t best = line.size();
  int depth = 0, least = std::numeric_limits<int>::max();
  bool quoted = false;
  for (std::size_t end = 1; end <= line.size(); ++end) {
    const char c = line[end - 1];
    quoted ^= c == '"';
    if (!quoted && (c == '(' || c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ')' || c == ']' || c == '}')) --depth;
    const bool is_gap = c == ',' || c == ' ' || line.substr(0, end).ends_with("++");
    const int nesting = quoted ? kInString : depth;
    if (!is_gap || 2 * end < line.size() || nesting > least) continue;
    best = end;
    least = nesting;
  }
  return best;
}

std::string_view take_line(std::string_view& text, std::size_t room) {
  std::string_view line = first_columns(text, room);
  if (line.size() < text.size()) line = line.substr(0, best_gap(line));
  text = trimmed(text.substr(line.size()));
  return trimmed(line);
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size(); ++at) columns += columns_at(text, at);
  return columns;
}

std::string_view first_columns(std::string_view text, std::size_t room) {
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size(); ++end) {
    used += columns_at(text, end);
    if (used > room) break;
  }
  return text.substr(0, end);
}

std::vector<std::string> in_lines(std::span<const std::string> items, std::size_t room,
                                  std::size_t most) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < items.size() && lines.size() <= most; ++i) {
    std::string item = i + 1 < items.size() ? items[i] + ',' : items[i];
    std::ranges::replace_if(item, is_blank, ' ');
    if (!lines.empty() && columns_of(lines.back()) + 1 + columns_of(item) <= room) {
      lines.back() += ' ' + item;
      continue;
    }
    for (std::string_view rest = item; !rest.empty() && lines.size() <= most;)
      lines.emplace_back(take_line(rest, room));
  }
  return lines;
}

}  // namespace trawl
