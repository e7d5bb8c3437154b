#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "engine/support/error.hpp"

namespace trawl {

// A position in a formula's text, always past any blanks. Copy it to look ahead.
class FormulaScanner {
 public:
  using Spellings = std::initializer_list<std::string_view>;

  explicit FormulaScanner(std::string_view text) : text_(text) { skip(0); }

  std::string_view rest() const { return text_.substr(at_); }
  // The word or symbol that comes next. Empty at the end.
  std::string_view token() const { return token_; }
  // Letter case does not matter.
  bool sees(Spellings spellings) const;
  bool take(Spellings spellings);
  void expect(std::string_view symbol);
  std::string_view skip(std::size_t bytes);
  FormulaScanner after_token() const;

  std::optional<std::string> take_quoted();
  // The text up to the first of `stops` that is outside all brackets and strings.
  std::string take_until(std::string_view stops);

  // Throws InputError, which names the column.
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  // Adds the column to an InputError of `look_up`.
  template <class LookUp>
  auto located(const LookUp& look_up) const -> decltype(look_up()) try {
    return look_up();
  } catch (const InputError& error) {
    fail(error.what());
  }

 private:
  std::size_t end_of_string(std::size_t start) const;

  std::string_view text_, token_;
  std::size_t at_ = 0;
};

}  // namespace trawl
