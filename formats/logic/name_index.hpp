#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace trawl {

// Finds the parts or the transitions of a model by the names that users write. `Page'Place 1` also
// answers to `Page'Place`, `Place 1` and `Place`, and a blank stands for an underscore. An id
// serves too.
class NameIndex {
 public:
  // `noun` says in messages what the items are.
  template <class Item>
  NameIndex(const std::vector<Item>& items, std::string noun) : noun_(std::move(noun)) {
    for (const Item& item : items) add(item.name, item.id);
  }

  // The items that answer to the name, in order.
  std::vector<std::uint32_t> matches(std::string_view name) const;
  bool knows(std::string_view name) const { return !matches(name).empty(); }
  // Throws InputError, with the names that come close, unless just one item has the name.
  std::uint32_t find(std::string_view name) const;
  // The same, but an id in the file comes before a name.
  std::uint32_t find_by_id(std::string_view id) const;
  // The length of the longest name that the text starts with and that ends a word, or 0.
  std::size_t prefix_of(std::string_view text) const;

 private:
  void add(std::string_view name, std::string_view id);

  std::string noun_;
  std::vector<std::string_view> names_;
  std::size_t longest_ = 0;
  std::unordered_multimap<std::string_view, std::uint32_t> full_, ids_, abridged_;
};

// A letter, digit or underscore, in any script, or an apostrophe.
bool is_name_character(char c);

}  // namespace trawl
