#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace trawl {

// For a small set that is kept as a sorted list.
inline void insert_sorted(std::vector<std::uint32_t>& set, std::uint32_t member) {
  const auto place = std::ranges::lower_bound(set, member);
  if (place == set.end() || *place != member) set.insert(place, member);
}

// Makes such a set of any list.
template <class Item>
void sort_unique(std::vector<Item>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace trawl
