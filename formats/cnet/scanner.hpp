#pragma once

// Splits a .cnet file into its statements and clauses, and takes the CPN ML out of them.
//
// The whole file is lexed as ML, so comments and strings are ML's. A statement or a clause starts
// with its own word, first on a line or after a semicolon. Those words are not reserved: inside
// brackets, or where an expression is plainly not over, they are names like any other. Indentation
// means nothing.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/models/coloured/net.hpp"
#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cnet {

inline constexpr std::string_view kStatements[]{
    "page",    "state", "place",   "input",   "output", "transition", "instance",
    "observe", "clock", "refusal", "silence", "stamps", "monitor",    "ml"};
inline constexpr std::string_view kClauses[]{
    "when",  "let",      "set",  "reply",    "take", "put",    "read",  "unless", "clear",
    "after", "priority", "code", "optional", "port", "fusion", "watch", "option", "function"};
// Before a string, it makes code of that string. So any text can be written, even broken ML.
inline constexpr std::string_view kVerbatim = "verbatim";

// It starts with a letter, and may be reserved.
bool is_word(const ml::Lexeme& lexeme);
// Whether ML takes the text for one name without a structure.
bool is_plain_name(std::string_view text);
bool starts_declaration(const ml::Lexeme& lexeme);
// Such as `int`, which can stand for a colour set without being the name of one.
bool is_basic_set(std::string_view word);

// Throws InputError with the line and the column.
class Scanner {
 public:
  // What a piece of code is, and so what ends it.
  enum class Code {
    inscription,  // any statement or clause, without the semicolon before that
    declaration,  // the same, with the semicolon
    plain_ml,     // only the next declaration
    function,     // of a monitor: as an inscription, but it may hold declarations
  };

  // The text must outlive it.
  Scanner(std::string_view text, std::string file);

  const ml::Lexeme& peek() const { return lexemes_[at_]; }
  bool at_end() const { return peek().kind == ml::Lexeme::Kind::end; }
  // Whether the statement or clause in hand is over.
  bool at_next_part() const;
  Location here() const { return place_of(peek().offset); }
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(here(), cause); }
  [[noreturn]] void fail_expecting(std::string_view what) const;

  bool take(std::string_view word);
  void expect(std::string_view word);
  // A word, or any text in quotes.
  std::string name(std::string_view what);
  // A name that ML allows for a value.
  std::string identifier(std::string_view what);
  // Blank if there is none. Outside brackets it also ends before any word in `until`.
  coloured::Text code(Code kind, std::initializer_list<std::string_view> until = {});
  // Goes on to the next part. Returns the comments before it that belong to no code.
  std::vector<std::string> pass_separators();

 private:
  using Span = std::pair<std::size_t, std::size_t>;

  Location place_of(std::size_t offset) const;
  std::size_t gap_start(std::size_t lexeme) const {
    return lexeme == 0 ? 0 : lexemes_[lexeme - 1].end;
  }
  bool starts_line(std::size_t lexeme) const;
  bool is_keyword(std::size_t lexeme, Code kind) const;
  bool starts_part(std::size_t lexeme, Code kind, bool is_first) const;
  std::vector<Span> comments_before(std::size_t lexeme) const;
  void refuse_foreign_comment() const;
  void skip_code(Code kind, std::initializer_list<std::string_view> until);

  std::string_view text_;
  std::string file_;
  std::vector<ml::Lexeme> lexemes_;
  std::size_t at_ = 0;
  std::size_t used_ = 0;  // the bytes before it are in some code, or have been passed
  // Places are mostly asked for in order, so each is counted on from the last.
  mutable std::size_t known_offset_ = 0, known_line_ = 1, known_column_ = 1;
};

}  // namespace trawl::cnet
