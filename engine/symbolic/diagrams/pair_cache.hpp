#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/support/memory.hpp"

namespace trawl::diagrams {

// Remembers the results of an operation on two numbers, of which the first is not 0. It grows and
// forgets nothing, because a lost result can cost an operation on diagrams exponential time.
class PairCache {
 public:
  std::optional<std::uint32_t> find(std::uint32_t first, std::uint32_t second) const {
    if (used_ == 0) return std::nullopt;
    const Entry& entry = slot(first, second);
    return entry.first == 0 ? std::nullopt : std::optional(entry.result);
  }

  // The pair must be new. Throws LimitReached.
  void add(std::uint32_t first, std::uint32_t second, std::uint32_t result) {
    if (used_ * 8 >= slots_ * 5) grow();
    slot(first, second) = {first, second, result};
    ++used_;
  }

  // In time that is linear in the number of results.
  void clear();
  std::size_t bytes() const { return pages_.size(); }

 private:
  static constexpr std::size_t kFewestSlots = 256;

  struct Entry {
    std::uint32_t first, second, result;
  };

  Entry& slot(std::uint32_t first, std::uint32_t second) const {
    const std::uint64_t hash = (first * 0x9e3779b97f4a7c15) + (second * 0xc2b2ae3d27d4eb4f);
    auto* entries = pages_.as<Entry>();
    for (std::size_t at = ((hash ^ (hash >> 32)) * 0xd6e8feb86659fd93) >> shift_;;
         at = (at + 1) & (slots_ - 1)) {
      Entry& entry = entries[at];
      if (entry.first == 0 || (entry.first == first && entry.second == second)) return entry;
    }
  }
  void grow();

  Pages pages_;
  std::size_t slots_ = 0, used_ = 0;
  int shift_ = 0;
};

}  // namespace trawl::diagrams
