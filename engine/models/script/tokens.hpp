#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

struct ScriptToken {
  enum class Kind : std::uint8_t { end, word, number, quoted, symbol };
  Kind kind = Kind::end;
  std::string text;
  std::string gap;  // the blanks and comments before it

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_one_of(std::initializer_list<std::string_view> spellings) const {
    return std::ranges::find(spellings, text) != spellings.end();
  }
  bool is_opening() const { return is_one_of({"(", "[", "{"}); }
  bool is_closing() const { return is_one_of({")", "]", "}"}); }
  bool is_assignment() const {
    return kind == Kind::symbol && text.ends_with('=') &&
           !is_one_of({"==", "===", "!=", "!==", "<=", ">="});
  }
  bool starts_line() const;
};

// JavaScript, split just well enough to see which names it uses. See translate_script() for its
// syntax.
class ScriptTokens {
 public:
  explicit ScriptTokens(std::string_view text);

  // Outside the text, before it too, there are end tokens, whose text is empty.
  const ScriptToken& operator[](std::size_t at) const { return at < size() ? list_[at] : end_; }
  std::size_t size() const { return list_.size(); }

  // Whether the token is a word that does not follow a dot.
  bool is_name(std::size_t at) const;
  bool ends_operand(std::size_t at) const;
  // Whether JavaScript takes the line end before the token for a semicolon.
  bool line_starts_statement(std::size_t at) const;
  // The position of the bracket that closes the one at `open`, or size().
  std::size_t closing(std::size_t open) const;
  std::string text(std::size_t begin, std::size_t end) const;

  // Puts one word in the place of some tokens.
  void replace(std::size_t begin, std::size_t end, std::string word);

 private:
  std::vector<ScriptToken> list_;
  ScriptToken end_;
};

// Whether a string, regular expression or template has its closing mark.
bool is_closed(const ScriptToken& quoted);
// The length of the `${...}` that a part of a template starts with.
std::size_t substitution_length(std::string_view text);
// Whether the script starts with 'use strict'.
bool is_strict(const ScriptTokens& tokens);

// As a string literal.
std::string script_string(std::string_view text);

}  // namespace trawl
