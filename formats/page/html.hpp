#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace trawl::page {

// A piece of a page. Any string that becomes one is text, in an element or in a quoted attribute;
// markup comes only from the literal patterns of html().
class Html {
 public:
  static constexpr std::size_t kLongestText = 1000;  // bytes; the rest becomes an ellipsis

  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  // With commas between the thousands.
  Html(std::uint64_t number);

  static Html trusted(std::string markup) {
    Html piece;
    piece.markup_ = std::move(markup);
    return piece;
  }

  void operator+=(const Html& more) { markup_ += more.markup_; }
  bool empty() const { return markup_.empty(); }
  std::size_t size() const { return markup_.size(); }
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

template <class>
using MarkupOf = const std::string&;

template <class... Pieces>
Html html(fmt::format_string<MarkupOf<Pieces>...> pattern, const Pieces&... pieces) {
  return Html::trusted(fmt::format(pattern, Html(pieces).markup()...));
}

// Something in the model's own words.
Html code(std::string_view text);

// A sentence of the user's, which may be broken anywhere.
Html prose(std::string_view text);

// Rounded down, so that 100% means all.
Html percent(double share);

}  // namespace trawl::page
