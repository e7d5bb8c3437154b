#include "formats/machine/dot_lexer.hpp"

#include <array>
#include <cstring>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

constexpr auto kInDotWord = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) {
    table[c] = c >= 0x80 || c == '_' || c == '.' || (c >= '0' && c <= '9') ||
               ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }
  return table;
}();

bool in_dot_word(char c) { return kInDotWord[static_cast<unsigned char>(c)]; }

}  // namespace

// The text's only zero byte is the one that ends it, so no scan needs another bound.
DotLexer::DotLexer(const std::filesystem::path& path)
    : name_(path.string()), text_(read_text(path)), at_(text_.c_str()), token_start_(at_) {
  advance();
}

DotToken DotLexer::take() {
  const DotToken token = token_;
  advance();
  return token;
}

bool DotLexer::accept(char symbol) {
  if (!token_.is(symbol)) return false;
  advance();
  return true;
}

void DotLexer::expect(char symbol) {
  if (!accept(symbol)) fail_expecting(fmt::format("'{}'", symbol));
}

DotToken DotLexer::take_name() {
  if (!token_.is_name()) fail_expecting("a name");
  return take();
}

void DotLexer::fail(const std::string& cause) const {
  throw InputError({name_, line_at(text_, token_start_ - text_.data())}, cause);
}

void DotLexer::fail_expecting(std::string_view wanted) const {
  fail(token_.kind == DotToken::Kind::end
           ? fmt::format("expected {}, but the file ends", wanted)
           : fmt::format("expected {}, not '{:.40}'", wanted, token_.text));
}

void DotLexer::advance() {
  using Kind = DotToken::Kind;
  skip_blanks_and_comments();
  token_start_ = at_;
  if (in_dot_word(*at_) || (*at_ == '-' && in_dot_word(at_[1]))) {
    while (in_dot_word(*++at_)) continue;
    token_ = {Kind::word, {token_start_, at_}};
  } else if (*at_ == '"') {
    token_ = {Kind::quoted, scan_joined()};
  } else if (*at_ == '<') {
    token_ = {Kind::html, scan_html()};
  } else if (*at_ == '\0') {
    token_ = {};
  } else {
    at_ += *at_ == '-' && (at_[1] == '>' || at_[1] == '-') ? 2 : 1;
    token_ = {Kind::symbol, {token_start_, at_}};
  }
}

void DotLexer::skip_blanks_and_comments() {
  for (;;) {
    while (is_blank(*at_)) ++at_;
    if (*at_ == '#' || (*at_ == '/' && at_[1] == '/')) {
      at_ += std::strcspn(at_, "\n");
    } else if (*at_ == '/' && at_[1] == '*') {
      token_start_ = at_;
      at_ = std::strstr(at_ + 2, "*/");
      if (at_ == nullptr) fail("the comment is never closed");
      at_ += 2;
    } else {
      return;
    }
  }
}

std::string_view DotLexer::scan_quoted() {
  const char* start = ++at_;
  for (; *at_ != '"'; ++at_) {
    if (*at_ == '\\') ++at_;
    if (*at_ == '\0') fail("the quoted text is never closed");
  }
  return {start, at_++};
}

// "one" + "two" is one string.
std::string_view DotLexer::scan_joined() {
  const std::string_view first = scan_quoted();
  skip_blanks_and_comments();
  if (*at_ != '+') return first;
  std::string& whole = joined_.emplace_back(first);
  while (*at_ == '+') {
    ++at_;
    skip_blanks_and_comments();
    if (*at_ != '"') fail("expected quoted text after '+'");
    whole += scan_quoted();
    skip_blanks_and_comments();
  }
  return whole;
}

std::string_view DotLexer::scan_html() {
  const char* start = ++at_;
  for (std::size_t depth = 1;; ++at_) {
    if (*at_ == '\0') fail("the HTML label is never closed");
    if (*at_ == '<') ++depth;
    if (*at_ == '>' && --depth == 0) return {start, at_++};
  }
}

}  // namespace trawl
