#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "engine/store/slot_table.hpp"

namespace trawl {

// An exact, lock-free set of 64-bit words, held in the table itself. It has no limit but memory.
class WordSet {
 public:
  WordSet() : table_(~Word{0}) {}

  // Writes the positions of the words that were new to `fresh`, which has room for all of them,
  // and returns their number. Long batches are fastest: their cache misses overlap.
  std::size_t insert(std::span<const Word> words, std::uint32_t* fresh) {
    std::uint32_t* fresh_end = fresh;
    insert_counting(words, fresh_end);
    return fresh_end - fresh;
  }
  // The same, but the caller knows which were new even if it throws LimitReached.
  void insert_counting(std::span<const Word> words, std::uint32_t*& fresh_end);

  // Words that come in the order of another set would all crowd into one end of a growing table.
  void reserve(std::size_t more) { const SlotTable::Lease room(table_, more); }
  // Hands over all words, some thousands at a time. No thread may be inserting.
  void list(const std::function<void(std::span<const Word>)>& take) const;

 private:
  SlotTable table_;
  std::array<std::atomic_flag, 2> holds_reserved_;  // the values that no slot can hold
};

}  // namespace trawl
