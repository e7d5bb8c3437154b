#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trawl::ml {

struct Lexeme {
  enum class Kind {
    end,
    invalid,   // `text` says why
    reserved,  // a keyword or punctuation
    name,      // with its qualifiers, as in List.map
    type_variable,
    integer,
    word,
    real,
    character,
    string
  };

  Kind kind = Kind::end;
  std::size_t offset = 0;
  std::string text;
  std::int64_t integer = 0;
  double real = 0;
  std::size_t end = 0;  // the offset after it

  bool is(std::string_view word) const {
    return (kind == Kind::reserved || kind == Kind::name) && text == word;
  }
  bool is_any(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
  }
};

// The last one is `end`.
std::vector<Lexeme> split_lexemes(std::string_view text);

// 1 for a lexeme that opens a bracket or a block with an `end`, -1 for one that closes it.
int bracket_change(const Lexeme& lexeme);
int block_change(const Lexeme& lexeme);
inline int depth_change(const Lexeme& lexeme) {
  return bracket_change(lexeme) + block_change(lexeme);
}

// Takes an escape sequence off the front of `text`, which starts after the backslash.
std::optional<char> take_escape(std::string_view& text);

// A string of ML has a byte for each character of ISO-8859-1, and all other text is UTF-8. A
// character beyond ISO-8859-1 keeps its bytes of UTF-8.
std::string to_ml_string(std::string_view utf8);
std::string from_ml_string(std::string_view bytes);

}  // namespace trawl::ml
