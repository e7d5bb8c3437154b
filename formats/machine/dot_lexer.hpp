#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "formats/io/text.hpp"

namespace trawl {

struct DotToken {
  enum class Kind : std::uint8_t { end, symbol, word, quoted, html };
  Kind kind = Kind::end;
  // Without its quotes or outer angle brackets, and with its escapes. It lives as long as the
  // lexer.
  std::string_view text;

  bool is(char symbol) const { return kind == Kind::symbol && text[0] == symbol; }
  bool is_name() const { return kind >= Kind::word; }
  bool is_keyword(std::string_view keyword) const {
    return kind == Kind::word && text.size() == keyword.size() && (text[0] | 0x20) == keyword[0] &&
           same_but_for_case(text, keyword);
  }
};

// Splits Graphviz's language into tokens. Both edge operators are symbols that start with '-'.
class DotLexer {
 public:
  explicit DotLexer(const std::filesystem::path& path);

  const std::string& file() const { return name_; }
  const DotToken& peek() const { return token_; }
  DotToken take();
  bool accept(char symbol);
  void expect(char symbol);
  DotToken take_name();

  // At the next token.
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  void advance();
  void skip_blanks_and_comments();
  std::string_view scan_quoted();
  std::string_view scan_joined();
  std::string_view scan_html();

  std::string name_, text_;
  const char* at_;
  const char* token_start_;
  DotToken token_;
  std::deque<std::string> joined_;
};

}  // namespace trawl
