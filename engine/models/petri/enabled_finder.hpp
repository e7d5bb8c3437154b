#pragma once

#include <cstdint>
#include <vector>

#include "engine/models/petri/enabling.hpp"

namespace trawl::petri {

// Applies the Enabling tables to batches, for one thread, and notes the token bounds on the way.
// The states of a batch are much alike, so most slices of a long marking have one value in all of
// them, and are looked up once.
class EnabledFinder {
 public:
  explicit EnabledFinder(const Enabling& tables);

  // One set of rules for each state, valid until the next call. The batch must not be empty.
  Word* find(const Batch& batch);
  TokenBounds token_bounds() const;

 private:
  struct Dispatch;

  void read_slices(const Batch& batch);
  void read_wide_counters(const Batch& batch, Word shared_sum);
  template <class Cell>
  void intersect_row(std::size_t row, std::size_t states);
  void keep_most_urgent(Word* set) const;

  const Enabling& tables_;
  std::vector<std::uint32_t> values_;  // by slice, then state; only the first if it does not vary
  std::vector<std::uint8_t> varies_;   // by slice
  std::vector<Enabling::Lookup> varying_lookups_;
  std::vector<Word> sums_, sets_;
  std::vector<DoubleWord> wide_sums_;
  TokenBounds bounds_;
};

}  // namespace trawl::petri
