#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/support/cpu.hpp"

namespace trawl {

constexpr Word pair_key(std::uint32_t high, std::uint32_t low) { return Word{high} << 32 | low; }

// One thread's memory of results: a flat table whose look-up is usually a single load.
class WordMap {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  std::size_t size() const { return size_; }

  std::uint32_t find(Word key) const { return slots_[position(key)].value; }

  void set(Word key, std::uint32_t value) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    size_ += slot.value == kAbsent ? 1 : 0;
    slot = {key, value};
  }

  void clear() {
    std::ranges::fill(slots_, Slot{});
    size_ = 0;
  }

 private:
  struct Slot {
    Word key = 0;
    std::uint32_t value = kAbsent;
  };

  std::size_t position(Word key) const {
    std::size_t at = (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> shift_;
    while (slots_[at].key != key && slots_[at].value != kAbsent)
      at = (at + 1) & (~Word{0} >> shift_);
    return at;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.value != kAbsent) slots_[position(slot.key)] = slot;
    }
  }

  unsigned shift_ = 58;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << (64 - shift_));
  std::size_t size_ = 0;
};

}  // namespace trawl
