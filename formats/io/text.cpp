#include "formats/io/text.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/core.h>
#include <strings.h>

#include "engine/support/memory.hpp"
#include "formats/io/encoding.hpp"

namespace trawl {

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  return decoded(read_file(path, limit), {path.string()});
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty();) words.push_back(take_word(text));
  return words;
}

std::string on_one_line(std::string_view text, char gap) {
  std::string line;
  for (text = trimmed(text); !text.empty();) {
    if (!line.empty()) line += gap;
    line += take_word(text);
  }
  return line;
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    const std::string_view piece = trimmed(text.substr(begin, end - begin));
    if (!piece.empty()) pieces.push_back(piece);
    begin = end + separator.size();
  }
  return pieces;
}

std::optional<std::string_view> LineReader::next() {
  while (offset_ < text_.size()) {
    const std::size_t end = std::min(text_.find('\n', offset_), text_.size());
    const std::string_view line = trimmed(std::string_view(text_).substr(offset_, end - offset_));
    offset_ = end + 1;
    ++where_.line;
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

void for_each_line(const std::filesystem::path& path,
                   const std::function<void(std::string_view, const Location&)>& visit) {
  constexpr std::size_t kPiece = 1 << 18;
  std::ifstream file(path, std::ios::binary);
  Location where{path.string()};
  for (std::string unread; !file.eof();) {
    const std::size_t old = unread.size();
    if (old > kMaxModelBytes) {
      throw InputError(
          {where.file, where.line + 1},
          fmt::format("the line is longer than the limit of {} MB", kMaxModelBytes >> 20));
    }
    if (old > kPiece && old + kPiece > unread.capacity()) require_memory(2 * old);
    unread.resize(old + kPiece);
    unread.resize(old + file.read(&unread[old], kPiece).gcount());
    if (file.fail() && !file.eof()) throw InputError({where.file}, std::strerror(errno));
    // In UTF-16 that byte need not end a line, so such a file is one piece.
    const std::size_t last_end = std::string_view(unread).substr(old).rfind('\n');
    if (!file.eof() && (last_end == unread.npos || is_utf16(unread))) continue;
    const std::size_t size = file.eof() ? unread.size() : old + last_end + 1;
    LineReader lines(decoded(unread.substr(0, size), where), where);
    unread.erase(0, size);
    while (const auto line = lines.next()) visit(*line, lines.location());
    where = lines.location();
  }
}

}  // namespace trawl
