#include "engine/models/ml/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/locale/utf.hpp>

#include "engine/models/ml/vm/value.hpp"

namespace trawl::ml {
namespace {

constexpr auto kReserved = std::to_array<std::string_view>(
    {"#",      "->",   ":",        ":>",     "=>",        "abstype",  "and",       "andalso",
     "as",     "case", "datatype", "do",     "else",      "end",      "eqtype",    "exception",
     "fn",     "fun",  "functor",  "handle", "if",        "in",       "include",   "infix",
     "infixr", "let",  "local",    "nonfix", "of",        "op",       "open",      "orelse",
     "raise",  "rec",  "sharing",  "sig",    "signature", "struct",   "structure", "then",
     "type",   "val",  "where",    "while",  "with",      "withtype", "|"});
static_assert(std::ranges::is_sorted(kReserved));

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_letter(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || (c & 128) != 0; }
bool is_in_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '\''; }
bool is_symbolic(char c) {
  return std::string_view("!%&$#+-/:<=>?@\\~^|*").find(c) != std::string_view::npos;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::size_t offset() const { return at_; }

  Lexeme next() {
    if (!skip_blanks()) return invalid("this comment is not closed");
    if (at_ == text_.size()) return make(Lexeme::Kind::end);
    const char c = peek();
    if (is_digit(c) || (c == '~' && is_digit(peek(1)))) return number();
    if (c == '"') return quoted(Lexeme::Kind::string);
    if (c == '#' && peek(1) == '"') return quoted(Lexeme::Kind::character);
    if (c == '\'') {
      skip(is_in_name);
      return make(Lexeme::Kind::type_variable);
    }
    // These stand alone, since CPN Tools writes 1`~5 and {x=~5} without a blank.
    if (take("`") || (peek(1) == '~' && is_digit(peek(2)) && take("=")))
      return make(Lexeme::Kind::name);
    if (is_letter(c) || is_symbolic(c)) return name();
    if (take("...") || take("..")) return make(Lexeme::Kind::reserved);
    ++at_;
    if (std::string_view("()[]{},;_").find(c) == std::string_view::npos) {
      return invalid("this character is not allowed here");
    }
    return make(Lexeme::Kind::reserved);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool take(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }
  void skip(bool (*test)(char)) {
    while (test(peek()) && !text_.substr(at_).starts_with(kNoBreakSpace)) ++at_;
  }
  Lexeme make(Lexeme::Kind kind) const {
    return {kind, start_, std::string(text_.substr(start_, at_ - start_))};
  }
  Lexeme invalid(const char* why) const { return {Lexeme::Kind::invalid, start_, why}; }

  bool skip_blanks() {
    for (;;) {
      skip(is_blank);
      start_ = at_;
      if (take(kNoBreakSpace) || take(kByteOrderMark)) continue;
      if (!take("(*")) return true;
      for (std::size_t open = 1; open > 0;) {
        if (at_ == text_.size()) return false;
        if (take("(*")) {
          ++open;
        } else if (take("*)")) {
          --open;
        } else {
          ++at_;
        }
      }
    }
  }

  Lexeme name() {
    while (is_letter(peek())) {
      skip(is_in_name);
      const std::size_t end = at_;
      skip(is_blank);
      const bool dot = peek(1) != '.' && take(".");
      skip(is_blank);
      if (!dot || !(is_letter(peek()) || is_symbolic(peek()))) {
        at_ = end;
        return word();
      }
    }
    skip(is_symbolic);
    return word();
  }

  Lexeme word() const {
    const bool reserved = std::ranges::binary_search(kReserved, text_.substr(start_, at_ - start_));
    Lexeme lexeme = make(reserved ? Lexeme::Kind::reserved : Lexeme::Kind::name);
    std::erase_if(lexeme.text, is_blank);  // SML/NJ allows them around a dot
    return lexeme;
  }

  Lexeme number() {
    const bool negative = take("~");
    const bool is_word =
        (is_digit(peek(2)) && take("0w")) || (is_hex_digit(peek(3)) && take("0wx"));
    const bool hex = is_word ? text_[at_ - 1] == 'x' : is_hex_digit(peek(2)) && take("0x");
    const char* digits = text_.data() + at_;
    skip(hex ? is_hex_digit : is_digit);
    if (!hex && !is_word && skip_fraction()) return real();
    Lexeme lexeme = make(is_word ? Lexeme::Kind::word : Lexeme::Kind::integer);
    const auto read = std::from_chars(digits, text_.data() + at_, lexeme.integer, hex ? 16 : 10);
    if (negative) lexeme.integer = -lexeme.integer;
    if (read.ec != std::errc() || lexeme.integer > Value::kMaxInteger ||
        lexeme.integer < Value::kMinInteger) {
      return invalid("this integer does not fit in 63 bits");
    }
    return lexeme;
  }

  bool skip_fraction() {
    const std::size_t before = at_;
    if (is_digit(peek(1)) && take(".")) skip(is_digit);
    if ((peek() | 32) == 'e' && (is_digit(peek(1)) || (peek(1) == '~' && is_digit(peek(2))))) {
      at_ += 2;
      skip(is_digit);
    }
    return at_ != before;
  }

  Lexeme real() const {
    Lexeme lexeme = make(Lexeme::Kind::real);
    std::string plain = lexeme.text;
    std::ranges::replace(plain, '~', '-');
    const auto read = std::from_chars(plain.data(), plain.data() + plain.size(), lexeme.real);
    return read.ec == std::errc() ? lexeme : invalid("this real is out of range");
  }

  Lexeme quoted(Lexeme::Kind kind) {
    Lexeme lexeme{kind, start_};
    at_ = text_.find('"', at_) + 1;
    while (!take("\"")) {
      if (at_ == text_.size()) return invalid("this string is not closed");
      if (!take("\\")) {
        const std::size_t end = std::min(text_.find_first_of("\"\\", at_), text_.size());
        lexeme.text += to_ml_string(text_.substr(at_, end - at_));
        at_ = end;
      } else if (is_blank(peek())) {
        skip(is_blank);
        if (!take("\\")) return invalid("a gap in this string does not end with a backslash");
      } else {
        std::string_view rest = text_.substr(at_);
        const std::optional<char> escaped = take_escape(rest);
        if (!escaped) return invalid("this string has an unknown escape sequence");
        lexeme.text += *escaped;
        at_ = text_.size() - rest.size();
      }
    }
    if (kind == Lexeme::Kind::character) {
      if (lexeme.text.size() != 1) return invalid("a character constant holds one byte");
      lexeme.integer = static_cast<unsigned char>(lexeme.text[0]);
    }
    return lexeme;
  }

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Lexeme> split_lexemes(std::string_view text) {
  std::vector<Lexeme> lexemes;
  Lexer lexer(text);
  do {
    lexemes.push_back(lexer.next());
    lexemes.back().end = lexer.offset();
  } while (lexemes.back().kind != Lexeme::Kind::end);
  return lexemes;
}

int bracket_change(const Lexeme& lexeme) {
  if (lexeme.is_any({"(", "[", "{"})) return 1;
  return lexeme.is_any({")", "]", "}"}) ? -1 : 0;
}

int block_change(const Lexeme& lexeme) {
  if (lexeme.is_any({"let", "local", "struct", "sig", "abstype"})) return 1;
  return lexeme.is("end") ? -1 : 0;
}

std::string to_ml_string(std::string_view utf8) {
  std::string bytes;
  for (std::size_t i = 0; i < utf8.size(); ++i) {
    const char first = utf8[i];
    const bool latin = (first == '\xC2' || first == '\xC3') && i + 1 < utf8.size();
    bytes += latin ? static_cast<char>((first & 3) << 6 | (utf8[++i] & 63)) : first;
  }
  return bytes;
}

std::string from_ml_string(std::string_view bytes) {
  std::string utf8;
  while (!bytes.empty()) {
    const auto first = static_cast<unsigned char>(bytes[0]);
    auto next = bytes.begin();
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(next, bytes.end());
    if (first < 128 || (code > 255 && boost::locale::utf::is_valid_codepoint(code))) {
      utf8.append(bytes.begin(), next);
      bytes.remove_prefix(next - bytes.begin());
    } else {
      utf8 += {static_cast<char>(0xC0 | first >> 6), static_cast<char>(0x80 | (first & 63))};
      bytes.remove_prefix(1);
    }
  }
  return utf8;
}

std::optional<char> take_escape(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  if (const std::size_t at = std::string_view("abtnvfr\"\\").find(text[0]); at < 9) {
    text.remove_prefix(1);
    return "\a\b\t\n\v\f\r\"\\"[at];
  }
  if (text[0] == '^' && text.size() > 1 && text[1] >= '@' && text[1] <= '_') {
    const auto control = static_cast<char>(text[1] - '@');
    text.remove_prefix(2);
    return control;
  }
  const bool hex = text[0] == 'u';
  const std::size_t length = hex ? 5 : 3;
  if (text.size() < length) return std::nullopt;
  std::uint8_t code = 0;
  const char* end = text.data() + length;
  const auto read = std::from_chars(text.data() + (hex ? 1 : 0), end, code, hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  text.remove_prefix(length);
  return static_cast<char>(code);
}

}  // namespace trawl::ml
