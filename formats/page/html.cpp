#include "formats/page/html.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/picture/dot_text.hpp"

namespace trawl::page {

Html::Html(std::string_view text) {
  for (const char c : shortened(text, kLongestText)) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      markup_ += fmt::format("&#{};", static_cast<int>(c));
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      markup_ += "\uFFFD";
    } else {
      markup_ += c;
    }
  }
}

Html::Html(std::uint64_t number) : markup_(fmt::to_string(fmt::group_digits(number))) {}

Html code(std::string_view text) {
  constexpr std::size_t kLongestUnbroken = 34;
  return text.size() <= kLongestUnbroken ? html("<code>{}</code>", text)
                                         : html("<code class=\"long\">{}</code>", text);
}

Html counted(std::uint64_t count, std::string_view noun) {
  return html("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Html percent(double share) { return fmt::format("{}%", std::floor(share * 1000 + 1e-11) / 10); }

}  // namespace trawl::page
