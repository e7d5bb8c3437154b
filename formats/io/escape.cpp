#include "formats/io/escape.hpp"

#include <algorithm>

#include <boost/locale/utf.hpp>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

bool needs_apostrophe(std::string_view text) {
  return !text.empty() &&
         (std::string_view("=+-@'").find(text[0]) != text.npos || is_blank(text[0]));
}

// In an attribute, a parser would turn bare tabs and line ends into blanks.
const char* entity_for(char32_t code) {
  switch (code) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    case '\t':
      return "&#9;";
    case '\n':
      return "&#10;";
    case '\r':
      return "&#13;";
    default:
      const bool allowed = code >= ' ' && code != 0xFFFE && code != 0xFFFF && code <= 0x10FFFF;
      return allowed ? nullptr : "\uFFFD";
  }
}

}  // namespace

// Spreadsheets in many countries split at semicolons, so those are quoted too.
std::string csv_cell(std::string_view text) {
  const bool quoted = std::ranges::any_of(
      text, [](char c) { return c == ',' || c == ';' || c == '"' || is_blank(c); });
  std::string cell = quoted ? "\"" : "";
  if (needs_apostrophe(text)) cell += '\'';
  if (!quoted) return cell += text;
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell += '"';
}

std::string_view without_apostrophe(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && needs_apostrophe(cell.substr(1)) ? 1 : 0);
}

std::string xml_escaped(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string escaped;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* const start = at;
    const char32_t code = utf::utf_traits<char>::decode(at, text.end());
    if (!utf::is_valid_codepoint(code)) at = start + 1;
    const char* const entity = entity_for(code);
    escaped += entity != nullptr ? entity : std::string_view(start, at);
  }
  return escaped;
}

}  // namespace trawl
