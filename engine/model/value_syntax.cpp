#include "engine/model/value_syntax.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "engine/model/model.hpp"
#include "engine/support/error.hpp"

namespace trawl {

std::optional<double> number_in(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (text.find_first_of("0123456789") == std::string_view::npos) return std::nullopt;
  std::string digits(text);
  std::ranges::replace(digits, '~', '-');
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return number;
}

std::string_view without_stamp(std::string_view text) {
  const std::size_t at = text.rfind('@');
  return at != text.npos && text.find_first_of("\"')]}", at) == text.npos ? text.substr(0, at)
                                                                          : text;
}

std::string unescaped_string(std::string_view literal) {
  constexpr std::string_view kLetters = "abtnvfr";  // the codes 7 to 13
  std::string bytes;
  for (std::size_t at = 0; at < literal.size(); ++at) {
    if (literal[at] != '\\' || at + 1 == literal.size()) {
      bytes += literal[at];
      continue;
    }
    const char c = literal[++at];
    if (c >= '0' && c <= '9') {
      bytes += static_cast<char>(static_cast<int>(number_in(literal.substr(at, 3)).value_or(0)));
      at += 2;
    } else if (c == '^' && at + 1 < literal.size()) {
      bytes += static_cast<char>(literal[++at] - '@');
    } else {
      const std::size_t letter = kLetters.find(c);
      bytes += letter == std::string_view::npos ? c : static_cast<char>('\a' + letter);
    }
  }
  return bytes;
}

std::string with_rounded_reals(std::string_view text) {
  constexpr std::size_t kDigits = 12;
  std::string shown;
  bool quoted = false;
  while (!text.empty()) {
    const std::size_t digits = quoted ? 0 : text.find_first_not_of("0123456789.");
    const std::string_view piece = text.substr(0, digits != 0 ? digits : text[0] == '\\' ? 2 : 1);
    text.remove_prefix(piece.size());
    quoted ^= piece == "\"";
    const bool long_real = piece.size() > kDigits + 1 && piece.find('.') != piece.npos;
    std::string rounded =
        long_real ? fmt::format("{:.{}g}", number_in(piece).value_or(0), kDigits) : "";
    if (rounded.find_first_of(".e") == rounded.npos) rounded += ".0";
    shown += long_real && rounded.find('e') == rounded.npos ? rounded : piece;
  }
  return shown;
}

std::string plain_spelling(std::string_view value) {
  const std::string text = with_rounded_reals(without_stamp(value));
  std::string spelling;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && (c == '"' || (c == '\'' && spelling.empty()))) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote != 0 && c == '\\' && i + 1 < text.size()) {
      spelling += text.substr(i++, 2);
    } else if (quote != 0 || c != ' ') {
      spelling += c;
    }
  }
  return spelling;
}

std::optional<std::size_t> first_unknown_value(const Model& model,
                                               std::span<const std::string_view> texts) {
  const auto compile = [&](std::span<const std::string_view> values) {
    std::string code = "let ";
    for (const auto value : values) code += fmt::format("val _ = ({}) ", without_stamp(value));
    try {
      model.predicate(code + " in true end");
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  constexpr std::string_view kKnown = "0";
  if (texts.empty() || compile(texts) || !compile({&kKnown, 1})) return std::nullopt;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (!compile(texts.subspan(i, 1))) return i;
  }
  return std::nullopt;
}

}  // namespace trawl
