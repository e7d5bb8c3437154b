#include "formats/logic/name_expression.hpp"

#include <cctype>
#include <memory>
#include <string_view>

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

[[noreturn]] void refuse_in_expression(std::string_view part) {
  throw InputError(fmt::format("a regular expression may not have '{:.20}'", part));
}

constexpr std::string_view kRepeats = "*+?";

// RE2 takes one sign of repetition at a time. A `?` right after a sign only makes that sign lazy.
char one_repeat_for(std::string_view signs) {
  for (std::size_t at = 0; at < signs.size(); at += signs.substr(at + 1, 1) == "?" ? 2 : 1) {
    if (signs[at] != signs[0]) return '*';
  }
  return signs[0];
}

// The next escape, run of signs of repetition, named class such as [:alpha:], or single byte.
std::string_view next_piece_of_expression(std::string_view rest, bool in_class) {
  if (rest.starts_with('\\')) return rest.substr(0, 2);
  if (!in_class && kRepeats.find(rest[0]) != kRepeats.npos) {
    return rest.substr(0, rest.find_first_not_of(kRepeats));
  }
  const std::size_t end = in_class && rest.starts_with("[:") ? rest.find(":]") : rest.npos;
  return rest.substr(0, end != rest.npos ? end + 2 : 1);
}

// RE2 reads a few things otherwise than ECMAScript does. These are rewritten or refused.
std::string in_re2_syntax(std::string_view rest) {
  constexpr std::string_view kCommonEscapes = "bBdDsSwWfnrtvx";
  std::string result;
  for (bool in_class = false; !rest.empty();) {
    for (const std::string_view form : {in_class ? "[." : "[]", in_class ? "[=" : "[^]"}) {
      if (rest.starts_with(form)) refuse_in_expression(form);
    }
    const std::string_view piece = next_piece_of_expression(rest, in_class);
    rest.remove_prefix(piece.size());
    if (piece[0] == '\\' && static_cast<unsigned char>(piece.back()) >= 0x80) {
      result += piece.back();
    } else if (piece[0] == '\\' && std::isalnum(piece.back()) != 0 &&
               kCommonEscapes.find(piece.back()) == kCommonEscapes.npos) {
      refuse_in_expression(piece);
    } else if (piece == "\\s" || piece == "\\S") {
      const std::string named = piece == "\\s" ? "[:space:]" : "[:^space:]";
      result += in_class ? named : '[' + named + ']';
    } else if (kRepeats.find(piece[0]) != kRepeats.npos) {
      result += one_repeat_for(piece);
    } else {
      result += piece == "." && !in_class ? "[^\\n\\r]" : piece;
    }
    in_class = in_class ? piece != "]" : piece == "[";
  }
  return result;
}

}  // namespace

std::function<bool(const std::string&)> name_expression(const std::string& pattern) {
  constexpr std::size_t kLongest = 2000;
  if (pattern.size() > kLongest || pattern.find('{') != pattern.npos ||
      pattern.find("(?") != pattern.npos) {
    throw InputError(
        fmt::format("a regular expression may have {} characters, and no '{{' or '(?'", kLongest));
  }
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_never_capture(true);
  const auto expression = std::make_shared<const RE2>(in_re2_syntax(pattern), options);
  const RE2::ErrorCode error = expression->error_code();
  if (error == RE2::ErrorBadEscape ||
      (error == RE2::ErrorBadCharRange && expression->error_arg().starts_with("[:"))) {
    refuse_in_expression(expression->error_arg());
  }
  const bool anchored = pattern.starts_with('^') || pattern.ends_with('$');
  return [=](const std::string& name) {
    return anchored ? RE2::PartialMatch(name, *expression) : RE2::FullMatch(name, *expression);
  };
}

}  // namespace trawl
