#include "engine/support/error.hpp"

#include <algorithm>

namespace trawl {
namespace {

std::string prefix_of(const Location& where) {
  std::string text = where.file;
  if (where.line != 0) text += (text.empty() ? "line " : ":") + std::to_string(where.line);
  if (where.column != 0) text += ':' + std::to_string(where.column);
  if (!text.empty()) text += ": ";
  if (!where.element.empty()) text += where.element + ": ";
  return text;
}

}  // namespace

const Location::Piece& Location::piece_at(std::size_t offset) const {
  return *std::ranges::upper_bound(pieces.begin(), pieces.end() - 1, offset, {}, &Piece::end);
}

Location Location::of_byte(std::string_view code, std::size_t offset) const {
  if (pieces.empty()) return *this;
  const Piece& piece = piece_at(offset);
  Location there{file, piece.line, element, piece.column};
  for (std::size_t at = piece.begin; at < std::min({offset, piece.end, code.size()}); ++at) {
    if (code[at] == '\n') ++there.line, there.column = 0;
    if ((code[at] & 0xC0) != 0x80) ++there.column;  // the first byte of a character
  }
  return there;
}

InputError::InputError(const Location& where, const std::string& cause)
    : std::runtime_error(prefix_of(where) + cause) {}

LimitReached no_more_memory() { return {Limit::memory, "the system has no more memory"}; }

}  // namespace trawl
