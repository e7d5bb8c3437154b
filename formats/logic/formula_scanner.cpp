#include "formats/logic/formula_scanner.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/support/error.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/name_index.hpp"

namespace trawl {
namespace {

// Longer ones come before their prefixes.
constexpr auto kLongTokens = std::to_array<std::string_view>(
    {"<->", "<=>", "-->", "==>", "->",  "=>",  "<=",          ">=",          "==", "!=",
     "<>",  "[]",  "&&",  "||",  "/\\", "\\/", "¬",           "∧",           "∨",  "→",
     "⇒",   "↔",   "⇔",   "≤",   "≥",   "≠",   "is-fireable", "tokens-count"});

std::size_t long_token_at(std::string_view text) {
  for (const std::string_view token : kLongTokens) {
    if (!text.empty() && text[0] == token[0] && text.starts_with(token)) return token.size();
  }
  return 0;
}

std::string_view first_token_of(std::string_view text) {
  std::size_t length = long_token_at(text);
  if (length != 0) return text.substr(0, length);
  while (length < text.size() && is_name_character(text[length]) && text[0] != '\'' &&
         long_token_at(text.substr(length)) == 0) {
    ++length;
  }
  return text.substr(0, std::max<std::size_t>(length, 1));
}

}  // namespace

bool FormulaScanner::sees(Spellings spellings) const {
  return std::ranges::any_of(
      spellings, [&](std::string_view spelling) { return same_but_for_case(token_, spelling); });
}

bool FormulaScanner::take(Spellings spellings) {
  if (!sees(spellings)) return false;
  skip(token().size());
  return true;
}

void FormulaScanner::expect(std::string_view symbol) {
  if (!take({symbol})) fail_expecting(fmt::format("'{}'", symbol));
}

std::string_view FormulaScanner::skip(std::size_t bytes) {
  const std::string_view skipped = text_.substr(at_, bytes);
  for (at_ += skipped.size(); at_ < text_.size() && is_blank(text_[at_]);) ++at_;
  token_ = first_token_of(rest());
  return skipped;
}

FormulaScanner FormulaScanner::after_token() const {
  FormulaScanner ahead = *this;
  ahead.skip(token().size());
  return ahead;
}

std::size_t FormulaScanner::end_of_string(std::size_t start) const {
  for (std::size_t i = start + 1; i < text_.size(); i += text_[i] == '\\' ? 2 : 1) {
    if (text_[i] == text_[start]) return i;
  }
  fail("the quote is never closed");
}

std::optional<std::string> FormulaScanner::take_quoted() {
  if (!sees({"\"", "'"})) return std::nullopt;
  const std::size_t end = end_of_string(at_);
  std::string text;
  for (std::size_t i = at_ + 1; i < end; ++i) {
    if (text_[i] == '\\' && (text_[i + 1] == '\\' || text_[i + 1] == text_[at_])) ++i;
    text += text_[i];
  }
  skip(end + 1 - at_);
  return text;
}

std::string FormulaScanner::take_until(std::string_view stops) {
  std::size_t end = at_;
  for (int depth = 0; end < text_.size(); ++end) {
    const char c = text_[end];
    if (depth == 0 && stops.find(c) != stops.npos) break;
    if (c == '"') end = end_of_string(end);
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
  }
  return std::string(trimmed(skip(end - at_)));
}

void FormulaScanner::fail(const std::string& cause) const {
  throw InputError(fmt::format("column {} of the formula: {}", at_ + 1, cause));
}

void FormulaScanner::fail_expecting(std::string_view wanted) const {
  fail(fmt::format("expected {}, but {}", wanted,
                   rest().empty() ? "it ends" : fmt::format("found '{}'", token())));
}

}  // namespace trawl
