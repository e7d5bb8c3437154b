#include "engine/models/script/tokens.hpp"

#include <cctype>
#include <utility>

namespace trawl {
namespace {

using TokenKind = ScriptToken::Kind;

// The length of the line end or other blank that the text starts with, or 0.
std::size_t blank_length(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text[0]) < 0x80) {
    return !text.empty() && std::isspace(text[0]) != 0 ? 1 : 0;
  }
  for (const std::string_view blank :
       {"\u00A0", "\u1680", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000", "\uFEFF"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return text.substr(0, 3) >= "\u2000" && text.substr(0, 3) <= "\u200A" ? 3 : 0;
}

bool starts_with_line_end(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return text[0] == '\n' || text[0] == '\r';
  return text.starts_with("\u2028") || text.starts_with("\u2029");
}

bool starts_with_letter(std::string_view text) {
  const auto byte = static_cast<unsigned char>(text[0]);
  return std::isalnum(byte) != 0 || byte == '_' || byte == '$' ||
         (byte >= 0x80 && blank_length(text) == 0);
}

// Browsers made comments of `<!--`, and of `-->` at the start of a line.
std::size_t gap_length(std::string_view text, bool at_start) {
  bool on_new_line = at_start;
  for (std::size_t at = 0;;) {
    const std::string_view rest = text.substr(at);
    if (const std::size_t blank = blank_length(rest); blank > 0) {
      on_new_line |= starts_with_line_end(rest);
      at += blank;
      continue;
    }
    if (rest.empty() || (rest[0] != '/' && rest[0] != '<' && rest[0] != '-' && rest[0] != '#'))
      return at;
    if (rest.starts_with("//") || rest.starts_with("<!--") ||
        (on_new_line && (rest.starts_with("-->") || rest.starts_with("#!")))) {
      while (at < text.size() && !starts_with_line_end(text.substr(at))) ++at;
    } else if (rest.starts_with("/*") && rest.find("*/", 2) != rest.npos) {
      at += rest.find("*/", 2) + 2;
    } else {
      return at;
    }
  }
}

constexpr std::size_t kNeverClosed = std::string_view::npos;

// A string, a regular expression or a template.
std::size_t quoted_length(std::string_view text) {
  bool in_class = false;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0] && !in_class) return at + 1;
    if (text[0] == '/' && (text[at] == '[' || text[at] == ']')) in_class = text[at] == '[';
    if (text[at] == '\\') {
      at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    } else if (text[0] != '`') {
      if (text[at] == '\n' || text[at] == '\r') break;
    } else if (text.substr(at).starts_with("${")) {
      at += substitution_length(text.substr(at)) - 1;
    }
  }
  return kNeverClosed;
}

std::pair<TokenKind, std::size_t> first_token(std::string_view text, bool after_operand) {
  const char first = text[0];
  if (starts_with_letter(text)) {
    const bool number = first >= '0' && first <= '9';
    std::size_t end = 1;
    while (end < text.size() &&
           (starts_with_letter(text.substr(end)) || (number && text[end] == '.')))
      ++end;
    return {number ? TokenKind::number : TokenKind::word, end};
  }
  if (first == '"' || first == '\'' || first == '`' || (first == '/' && !after_operand)) {
    return {TokenKind::quoted, std::min(quoted_length(text), text.size())};
  }
  // In `a?.5:1`, the point is the number's.
  if (text.starts_with("?.") && text.substr(0, 3).find_first_of("0123456789") == 2)
    return {TokenKind::symbol, 1};
  if (text.size() < 2 || std::string_view("=<>&|+-*?.").find(text[1]) == text.npos)
    return {TokenKind::symbol, 1};
  for (const std::string_view symbol :
       {">>>=", "===", "!==", ">>>", "<<=", ">>=", "**=", "&&=", "||=", "?\?=", "...",
        "=>",   "?.",  "??",  "==",  "!=",  "<=",  ">=",  "&&",  "||",  "++",   "--",
        "+=",   "-=",  "*=",  "/=",  "%=",  "&=",  "|=",  "^=",  "<<",  ">>"}) {
    if (symbol[0] == first && text.starts_with(symbol)) return {TokenKind::symbol, symbol.size()};
  }
  return {TokenKind::symbol, 1};
}

}  // namespace

bool ScriptToken::starts_line() const {
  for (std::string_view rest = gap; !rest.empty(); rest.remove_prefix(1)) {
    if (starts_with_line_end(rest)) return true;
  }
  return false;
}

bool is_closed(const ScriptToken& quoted) { return quoted_length(quoted.text) != kNeverClosed; }

std::size_t substitution_length(std::string_view text) {
  // Templates nest, and this bounds the recursion.
  constexpr int kDeepest = 100;
  thread_local int nesting = 0;
  if (nesting == kDeepest) return text.size();
  ++nesting;
  std::size_t at = 2;
  bool after_operand = false;
  for (int depth = 1; depth > 0 && (at += gap_length(text.substr(at), false)) < text.size();) {
    const auto [kind, length] = first_token(text.substr(at), after_operand);
    after_operand = kind != TokenKind::symbol || text[at] == ')' || text[at] == ']';
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    at += length;
  }
  --nesting;
  return at;
}

bool is_strict(const ScriptTokens& tokens) {
  return tokens[0].is_one_of({"'use strict'", "\"use strict\""});
}

ScriptTokens::ScriptTokens(std::string_view text) {
  list_.reserve(std::min<std::size_t>(text.size(), 32));
  for (std::size_t gap = 0; (gap = gap_length(text, list_.empty())) < text.size();) {
    const auto [kind, length] =
        first_token(text.substr(gap), text[gap] == '/' && ends_operand(size() - 1));
    list_.push_back({kind, std::string(text.substr(gap, length)), std::string(text, 0, gap)});
    text.remove_prefix(gap + length);
  }
}

bool ScriptTokens::is_name(std::size_t at) const {
  return (*this)[at].kind == TokenKind::word && !(*this)[at - 1].is(".");
}

bool ScriptTokens::ends_operand(std::size_t at) const {
  const ScriptToken& token = (*this)[at];
  if (token.kind == TokenKind::symbol) return token.is_one_of({")", "]", "++", "--"});
  if (!is_name(at)) return token.kind != TokenKind::end;
  return !token.is_one_of({"return", "typeof", "case", "var", "throw", "new", "void", "delete",
                           "in", "instanceof", "function", "else", "do"});
}

bool ScriptTokens::line_starts_statement(std::size_t at) const {
  const ScriptToken &before = (*this)[at - 1], &token = (*this)[at];
  if (!token.starts_line() || !(ends_operand(at - 1) || before.is_one_of({"}", "return"}))) {
    return false;
  }
  if (token.kind != TokenKind::symbol) return !token.is_one_of({"in", "instanceof"});
  return token.is_one_of({"!", "~", "++", "--"}) || (token.is("{") && !before.is(")"));
}

std::size_t ScriptTokens::closing(std::size_t open) const {
  std::size_t depth = 0;
  for (std::size_t at = open; at < size(); ++at) {
    if (list_[at].is_opening()) ++depth;
    if (list_[at].is_closing() && --depth == 0) return at;
  }
  return size();
}

std::string ScriptTokens::text(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t at = begin; at < std::min(end, size()); ++at) {
    text.append(list_[at].gap).append(list_[at].text);
  }
  return text;
}

void ScriptTokens::replace(std::size_t begin, std::size_t end, std::string word) {
  list_[begin].kind = TokenKind::word;
  list_[begin].text = std::move(word);
  list_.erase(list_.begin() + begin + 1, list_.begin() + end);
}

std::string script_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\r') literal += '\\';
    literal += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return literal + '"';
}

}  // namespace trawl
