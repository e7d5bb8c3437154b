#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/support/error.hpp"
#include "formats/io/files.hpp"

namespace trawl {

// The file as decoded() gives it. Throws InputError, also for more than `limit` bytes.
std::string read_text(const std::filesystem::path& path, std::size_t limit = kMaxModelBytes);

// The line that `offset` is on, from 1.
std::size_t line_at(std::string_view text, std::size_t offset);

inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
std::string_view trimmed(std::string_view text);
// Without the double quotes around it, if it has them.
std::string_view unquoted(std::string_view text);
// These two know only ASCII's letters.
std::string lower_case(std::string_view text);
bool same_but_for_case(std::string_view a, std::string_view b);

inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// Takes the first word, and the blanks after it, off a trimmed text.
std::string_view take_word(std::string_view& text);
// The pieces between runs of blanks.
std::vector<std::string_view> words_of(std::string_view text);
// The words, with one `gap` between each two.
std::string on_one_line(std::string_view text, char gap = ' ');
// The trimmed pieces between separators, without the empty ones.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separator);

// Empty unless the whole text is the number.
template <class Number>
std::optional<Number> number_of(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// A text file's lines, trimmed, without the blank ones.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path)
      : LineReader(read_text(path), {path.string()}) {}
  // Of a piece of a file that follows the line `before.line`.
  LineReader(std::string text, Location before)
      : text_(std::move(text)), where_(std::move(before)) {}

  std::optional<std::string_view> next();

  // Of the line last returned.
  const Location& location() const { return where_; }
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(location(), cause); }

 private:
  std::string text_;
  std::size_t offset_ = 0;
  Location where_;
};

// Gives the lines that a LineReader would, of a file of any size: it holds a piece at a time.
void for_each_line(const std::filesystem::path& path,
                   const std::function<void(std::string_view line, const Location&)>& visit);

}  // namespace trawl
