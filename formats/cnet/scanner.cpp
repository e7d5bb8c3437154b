#include "formats/cnet/scanner.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl::cnet {
namespace {

using ml::Lexeme;
using LexemeKind = Lexeme::Kind;

bool can_end_expression(const Lexeme& lexeme) {
  if (lexeme.kind == LexemeKind::reserved) return lexeme.is_any({")", "]", "}", "end"});
  return lexeme.kind != LexemeKind::name ||
         (is_word(lexeme) && !lexeme.is_any({"div", "mod", "before"}));
}

}  // namespace

bool is_word(const Lexeme& lexeme) {
  if (lexeme.kind != LexemeKind::name && lexeme.kind != LexemeKind::reserved) return false;
  const auto first = static_cast<unsigned char>(lexeme.text[0]);
  return std::isalpha(first) != 0 || first > 127;
}

bool is_plain_name(std::string_view text) {
  const Lexeme first = ml::split_lexemes(text)[0];
  return first.kind == LexemeKind::name && is_word(first) && first.text == text &&
         text.find('.') == text.npos;
}

bool is_basic_set(std::string_view word) {
  constexpr std::string_view kBasic[]{"unit", "bool", "int", "intinf", "real", "string"};
  return std::ranges::count(kBasic, word) > 0;
}

bool starts_declaration(const Lexeme& lexeme) {
  return lexeme.is_any({"colset", "var", "globref", "use", "val", "fun", "type", "datatype",
                        "abstype", "exception", "structure", "signature", "functor", "local",
                        "open", "infix", "infixr", "nonfix"});
}

Scanner::Scanner(std::string_view text, std::string file)
    : text_(text), file_(std::move(file)), lexemes_(ml::split_lexemes(text)) {}

Location Scanner::place_of(std::size_t offset) const {
  if (offset < known_offset_) known_offset_ = 0, known_line_ = known_column_ = 1;
  const std::string_view between = text_.substr(known_offset_, offset - known_offset_);
  const Location from{.pieces = {{0, between.size(), known_line_, known_column_}}};
  const Location there = from.of_byte(between, between.size());
  known_offset_ = offset, known_line_ = there.line, known_column_ = there.column;
  return {file_, there.line, "", there.column};
}

void Scanner::fail_expecting(std::string_view what) const {
  refuse_foreign_comment();
  if (peek().kind == LexemeKind::invalid) fail(peek().text);
  if (at_ > 0 && (at_end() || starts_line(at_)))
    throw InputError(place_of(gap_start(at_)), fmt::format("{} is missing here", what));
  fail(fmt::format("expected {}, and not '{:.40}'", what,
                   text_.substr(peek().offset, peek().end - peek().offset)));
}

bool Scanner::starts_line(std::size_t lexeme) const {
  const std::size_t start = gap_start(lexeme);
  return lexeme == 0 ||
         text_.substr(start, lexemes_[lexeme].offset - start).find('\n') != text_.npos;
}

bool Scanner::is_keyword(std::size_t lexeme, Code kind) const {
  const Lexeme& word = lexemes_[lexeme];
  if (word.kind == LexemeKind::end) return true;
  if (starts_declaration(word)) return kind != Code::function;
  const Lexeme& next = lexemes_[lexeme + 1];
  // A code segment has `output (x)`, and an expression `let val`.
  if (kind == Code::plain_ml || !is_word(word) ||
      (word.is_any({"input", "output"}) && next.is("(")) ||
      (word.is("let") && next.kind == LexemeKind::reserved && starts_declaration(next)))
    return false;
  return std::ranges::count(kStatements, word.text) + std::ranges::count(kClauses, word.text) > 0;
}

bool Scanner::starts_part(std::size_t lexeme, Code kind, bool is_first) const {
  if (lexemes_[lexeme].kind == LexemeKind::end) return true;
  const bool follows_semicolon = lexeme > 0 && lexemes_[lexeme - 1].is(";");
  if (!(follows_semicolon || starts_line(lexeme)) || !is_keyword(lexeme, kind)) return false;
  return follows_semicolon || is_first || can_end_expression(lexemes_[lexeme - 1]) ||
         (lexemes_[lexeme].kind == LexemeKind::reserved && !lexemes_[lexeme].is("let"));
}

bool Scanner::at_next_part() const {
  return peek().is(";") || starts_line(at_) || at_end() || lexemes_[at_ - 1].is(";");
}

bool Scanner::take(std::string_view word) {
  if (!peek().is(word)) return false;
  ++at_;
  return true;
}

void Scanner::expect(std::string_view word) {
  if (!take(word)) fail_expecting(fmt::format("'{}'", word));
}

std::string Scanner::name(std::string_view what) {
  const bool is_quoted = peek().kind == LexemeKind::string;
  if (!(is_quoted || is_word(peek())) || starts_part(at_, Code::inscription, true))
    fail_expecting(what);
  const std::string& text = lexemes_[at_++].text;
  return is_quoted ? ml::from_ml_string(text) : text;
}

std::string Scanner::identifier(std::string_view what) {
  if (is_word(peek()) && peek().kind == LexemeKind::reserved && !starts_line(at_))
    fail(fmt::format("'{}' is a word of ML, so it cannot be {}", peek().text, what));
  if (peek().kind != LexemeKind::name || !is_plain_name(peek().text)) fail_expecting(what);
  return lexemes_[at_++].text;
}

std::vector<Scanner::Span> Scanner::comments_before(std::size_t lexeme) const {
  std::vector<Span> comments;
  std::size_t depth = 0;
  for (std::size_t at = gap_start(lexeme); at + 1 < lexemes_[lexeme].offset; ++at) {
    const std::string_view pair = text_.substr(at, 2);
    if (pair == "(*" && depth++ == 0) comments.emplace_back(at, at);
    if (pair == "*)" && --depth == 0) comments.back().second = at + 2;
    if (pair == "(*" || pair == "*)") ++at;
  }
  return comments;
}

void Scanner::refuse_foreign_comment() const {
  const bool is_hash =
      peek().is("#") && (peek().end == text_.size() || is_blank(text_[peek().end]));
  if (peek().is_any({"//", "/*"}) || (starts_line(at_) && (is_hash || peek().is_any({"--", "##"}))))
    fail("a comment is written (* like this *)");
}

void Scanner::skip_code(Code kind, std::initializer_list<std::string_view> until) {
  const bool keeps_semicolon = kind == Code::declaration || kind == Code::plain_ml;
  const std::size_t first = at_;
  std::vector<std::size_t> open;
  for (; !at_end(); ++at_) {
    if (peek().kind == LexemeKind::invalid) fail(peek().text);
    if (open.empty()) {
      const bool is_own_word = at_ == first && keeps_semicolon;
      if (peek().is_any(until) || (!is_own_word && starts_part(at_, kind, at_ == first))) return;
      if (peek().is(";") && !keeps_semicolon && is_keyword(at_ + 1, kind)) return;
      refuse_foreign_comment();
    }
    const int change = ml::depth_change(peek());
    if (change > 0) open.push_back(at_);
    if (change < 0 && open.empty()) fail(fmt::format("this '{}' closes nothing", peek().text));
    if (change < 0) open.pop_back();
  }
  if (open.empty()) return;
  const Lexeme& opener = lexemes_[open.back()];
  throw InputError(place_of(opener.offset), fmt::format("this '{}' is not closed", opener.text));
}

// A comment at the very start of a line heads what follows, and is no part of the code before it.
coloured::Text Scanner::code(Code kind, std::initializer_list<std::string_view> until) {
  const std::size_t first = at_;
  std::size_t begin = lexemes_[first].offset;
  if (const auto before = comments_before(first); !before.empty() && before[0].first >= used_)
    begin = before[0].first;
  skip_code(kind, until);
  if (at_ == first) return {"", place_of(std::max(known_offset_, gap_start(first)))};
  std::size_t end = gap_start(at_);
  for (const auto& [from, to] : comments_before(at_)) {
    if (text_[from - 1] == '\n') break;
    end = to;
  }
  used_ = end;
  coloured::Text made{std::string(text_.substr(begin, end - begin)), place_of(begin)};
  const Lexeme& second = lexemes_[first + 1];
  if (at_ == first + 2 && lexemes_[first].is(kVerbatim) && second.kind == LexemeKind::string) {
    made.text = ml::from_ml_string(second.text);
  } else {
    made.where.pieces = {{0, made.text.size(), made.where.line, made.where.column}};
  }
  return made;
}

std::vector<std::string> Scanner::pass_separators() {
  std::vector<std::string> comments;
  do {
    for (const auto& [from, to] : comments_before(at_)) {
      if (from >= used_) comments.emplace_back(text_.substr(from, to - from));
    }
  } while (take(";"));
  used_ = peek().offset;
  return comments;
}

}  // namespace trawl::cnet
