#include "engine/models/petri/enabled_finder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "engine/support/scratch.hpp"

namespace trawl::petri {
namespace {

using Row = Word __attribute__((vector_size(Enabling::kRowWords * sizeof(Word))));

// Tells which bits are not the same in all states of a batch. Asking about one word again is free.
class VaryingBits {
 public:
  VaryingBits(const Batch& batch, std::size_t stride) : batch_(batch), stride_(stride) {}

  Word of(std::uint32_t word) {
    if (std::exchange(word_, word) == word) return bits_;
    const Word* column = batch_.states + word;
    Word bits = 0;
#pragma GCC unroll 4
    for (std::size_t i = 1; i < batch_.size; ++i) bits |= column[i * stride_] ^ column[0];
    return bits_ = bits;
  }

 private:
  const Batch& batch_;
  std::size_t stride_;
  std::uint32_t word_ = ~0U;
  Word bits_ = 0;
};

// Counting a few has no branch that depends on the marking.
std::uint32_t thresholds_reached(std::span<const Tokens> thresholds, Tokens tokens) {
  constexpr std::size_t kFew = 8;
  if (thresholds.size() > kFew)
    return std::ranges::upper_bound(thresholds, tokens) - thresholds.begin();
  std::uint32_t reached = 0;
  for (const Tokens threshold : thresholds) reached += threshold <= tokens ? 1 : 0;
  return reached;
}

}  // namespace

EnabledFinder::EnabledFinder(const Enabling& tables)
    : tables_(tables),
      varies_(tables.slices.size() + tables.wide.size(), 1),
      varying_lookups_(varies_.size() + 1) {}

TokenBounds EnabledFinder::token_bounds() const {
  return {std::max(tables_.constant_tokens.in_place, bounds_.in_place),
          tables_.constant_tokens.per_marking + bounds_.per_marking};
}

// Each pass takes one slice through the whole batch, so that its table stays in the cache.
void EnabledFinder::read_slices(const Batch& batch) {
  const std::size_t size = batch.size;
  const std::size_t stride = tables_.state_words;
  std::uint32_t* values = room_for(values_, size * varies_.size());
  Word* sums = room_for(sums_, size);
  std::fill_n(sums, size, 0);
  Word shared_sum = 0;
  Word most = 0;
  VaryingBits varying(batch, stride);
  for (std::size_t s = 0; s < tables_.slices.size(); ++s, values += size) {
    const Enabling::Slice slice = tables_.slices[s];
    const Word* word = batch.states + slice.word;
    const Word* tallies = &tables_.tallies[slice.tallies];
    const auto read = [&](std::size_t states, auto use) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < states; ++i) {
        values[i] = static_cast<std::uint32_t>(word[i * stride] >> slice.shift) & slice.mask;
        use(i, tallies[values[i]]);
      }
    };
    varies_[s] = (varying.of(slice.word) >> slice.shift & slice.mask) != 0 ? 1 : 0;
    if (varies_[s] == 0) {
      read(1, [&](std::size_t, Word tally) { shared_sum += tally, most = std::max(most, tally); });
    } else if (slice.most_tokens <= bounds_.in_place) {
      read(size, [&](std::size_t i, Word tally) { sums[i] += tally; });
    } else {
      read(size,
           [&](std::size_t i, Word tally) { sums[i] += tally, most = std::max(most, tally); });
    }
  }
  bounds_.in_place = std::max(bounds_.in_place, most >> 32);
  if (!tables_.wide.empty()) return read_wide_counters(batch, shared_sum);
  std::uint32_t largest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    largest = std::max(largest, static_cast<std::uint32_t>(sums[i] + shared_sum));
  }
  bounds_.per_marking = std::max<DoubleWord>(bounds_.per_marking, largest);
}

void EnabledFinder::read_wide_counters(const Batch& batch, Word shared_sum) {
  const std::size_t size = batch.size;
  const std::size_t stride = tables_.state_words;
  DoubleWord* sums = room_for(wide_sums_, size);
  for (std::size_t i = 0; i < size; ++i)
    sums[i] = static_cast<std::uint32_t>(sums_[i] + shared_sum);
  DoubleWord shared = 0;
  Tokens most = bounds_.in_place;
  VaryingBits varying(batch, stride);
  std::size_t slice = tables_.slices.size();
  for (const Enabling::WideCounter& counter : tables_.wide) {
    const BitRange range = counter.range;
    const std::span<const Tokens> thresholds = counter.thresholds;
    std::uint32_t* values = &values_[slice * size];
    const auto read = [&](std::size_t i) {
      const Tokens tokens = range.in(batch.states + i * stride);
      most = std::max(most, tokens);
      values[i] = thresholds_reached(thresholds, tokens);
      return tokens;
    };
    const bool varies = (varying.of(range.word) >> range.shift & range.largest()) != 0;
    varies_[slice++] = varies ? 1 : 0;
    if (!varies) shared += read(0);
    for (std::size_t i = 0; varies && i < size; ++i) sums[i] += read(i);
  }
  bounds_ = {most, std::max(bounds_.per_marking, shared + *std::max_element(sums, sums + size))};
}

template <class Cell>
void EnabledFinder::intersect_row(std::size_t row, std::size_t states) {
  constexpr std::size_t kWidth = std::is_integral_v<Cell> ? 1 : Enabling::kRowWords;
  using Words = std::array<Word, kWidth>;
  const Cell* cells = tables_.cells.as<Cell>();
  const std::uint32_t* values = values_.data();
  Cell shared;
  std::memcpy(&shared, &tables_.all_rules[row * kWidth], sizeof shared);
  std::size_t count = 0;
  for (const Enabling::Lookup lookup : tables_.lookups[row]) {
    if (varies_[lookup.slice] != 0) {
      varying_lookups_[count++] = lookup;
    } else {
      shared &= cells[lookup.cells + values[lookup.slice * states]];
    }
  }
  if (std::bit_cast<Words>(shared) == Words{}) count = 0;

  const std::span lookups(varying_lookups_.data(), count);
  const std::size_t stride = tables_.set_words();
  Word* sets = sets_.data() + row * kWidth;
  const auto intersect = [&]<std::size_t kTogether>(std::size_t first) {
    Cell allowed[kTogether];
#pragma GCC unroll 4
    for (Cell& set : allowed) set = shared;
    for (const Enabling::Lookup lookup : lookups) {
      const std::uint32_t* value = values + lookup.slice * states + first;
      const Cell* table = cells + lookup.cells;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < kTogether; ++k) allowed[k] &= table[value[k]];
    }
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kTogether; ++k) {
      std::memcpy(sets + (first + k) * stride, &allowed[k], sizeof(Cell));
    }
  };
  std::size_t i = 0;
  for (; i + 4 <= states; i += 4) intersect.template operator()<4>(i);
  for (; i < states; ++i) intersect.template operator()<1>(i);
}

void EnabledFinder::keep_most_urgent(Word* set) const {
  Word* end = set + tables_.set_words();
  const Word* first = std::find_if(set, end, [](Word rules) { return rules != 0; });
  if (first == end) return;
  const std::size_t last = tables_.priority_ends[(first - set) * 64 + std::countr_zero(*first)] - 1;
  set[last / 64] &= ~Word{0} >> (63 - last % 64);
  std::fill(set + last / 64 + 1, end, 0);
}

struct EnabledFinder::Dispatch {
  TRAWL_HOT static void fill_sets(EnabledFinder& finder, const Batch& batch) {
    finder.read_slices(batch);
    if (finder.tables_.row_words == 1) return finder.intersect_row<Word>(0, batch.size);
    for (std::size_t row = 0; row < finder.tables_.lookups.size(); ++row) {
      finder.intersect_row<Row>(row, batch.size);
    }
  }
};

Word* EnabledFinder::find(const Batch& batch) {
  Word* sets = room_for(sets_, batch.size * tables_.set_words());
  Dispatch::fill_sets(*this, batch);
  for (std::size_t i = 0; i < batch.size && !tables_.priority_ends.empty(); ++i) {
    keep_most_urgent(sets + i * tables_.set_words());
  }
  return sets;
}

}  // namespace trawl::petri
