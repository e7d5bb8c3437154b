#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

// The end of a message about an unknown name, such as "; did you mean 'edges'?". It offers the
// names that are fewest typing slips away, or else those that contain the text. Empty if none is
// close.
std::string suggestion_among(std::string_view typed, std::span<const std::string_view> names);

// The same for any items: suggestion(typed, outline.parts, &Part::name). `name_of` must refer to
// the item's own text, and not make a string.
template <class Items, class NameOf = std::identity>
std::string suggestion(std::string_view typed, const Items& items, NameOf name_of = {}) {
  std::vector<std::string_view> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
  return suggestion_among(typed, names);
}

}  // namespace trawl
