#include "engine/testing/coverage/bit_rows.hpp"

#include <algorithm>
#include <bit>

namespace trawl {

TRAWL_HOT void unite(ElementBits bits, ConstElementBits more) {
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] |= more[i];
}

TRAWL_HOT std::uint64_t count_of(ConstElementBits bits) {
  std::uint64_t count = 0;
  for (const Word word : bits) count += std::popcount(word);
  return count;
}

void PairProgress::restart() {
  std::ranges::fill(seen_, 0);
  std::ranges::fill(wanted_, 0);
}

bool PairProgress::meet(Elements elements) {
  for (const Element element : elements) {
    if (!has(seen_, element)) unite(wanted_, open_[element]);
  }
  insert(seen_, elements);
  bool gained = false;
  for (const Element element : elements) {
    gained |= has(wanted_, element);
    take_out(wanted_, element);
  }
  return gained;
}

}  // namespace trawl
