#include "formats/page/html.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/io/escape.hpp"
#include "formats/picture/dot_text.hpp"

namespace trawl::page {

Html::Html(std::string_view text) : markup_(xml_escaped(shortened(text, kLongestText))) {}

Html::Html(std::uint64_t number) : markup_(fmt::to_string(fmt::group_digits(number))) {}

Html code(std::string_view text) {
  constexpr std::size_t kLongestUnbroken = 34;
  return text.size() <= kLongestUnbroken ? html("<code>{}</code>", text)
                                         : html("<code class=\"long\">{}</code>", text);
}

Html prose(std::string_view text) { return html("<span class=\"long\">{}</span>", text); }

Html percent(double share) { return fmt::format("{}%", std::floor(share * 1000 + 1e-11) / 10); }

}  // namespace trawl::page
