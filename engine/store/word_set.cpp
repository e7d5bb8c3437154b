#include "engine/store/word_set.hpp"

#include <algorithm>
#include <vector>

namespace trawl {
namespace {

constexpr std::size_t kLookAhead = 32;

// Inserts words[at] to words[end - 1], or up to a frozen slot. Returns where it stopped.
TRAWL_HOT std::size_t insert_words(Buckets buckets, std::atomic_flag* holds_reserved,
                                   const Word* words, std::size_t at, std::size_t end,
                                   std::uint32_t*& fresh_end) {
  std::array<Word, kLookAhead> ahead;
  const auto fetch = [&](std::size_t i) {
    ahead[i % kLookAhead] = scramble(words[i]);
    __builtin_prefetch(buckets.home(ahead[i % kLookAhead]));
  };
  for (std::size_t i = at; i < std::min(end, at + kLookAhead); ++i) fetch(i);
  std::uint32_t* fresh = fresh_end;
  for (; at < end; ++at) {
    const Word value = ahead[at % kLookAhead];
    if (at + kLookAhead < end) fetch(at + kLookAhead);
    if (value <= Buckets::kFrozen) [[unlikely]] {
      if (!holds_reserved[value].test_and_set()) *fresh++ = static_cast<std::uint32_t>(at);
      continue;
    }
    const Word held = buckets.probe<true>(value, [=](Word other) { return other == value; });
    if (held == Buckets::kFrozen) break;
    if (held == Buckets::kEmpty) *fresh++ = static_cast<std::uint32_t>(at);
  }
  fresh_end = fresh;
  return at;
}

}  // namespace

void WordSet::insert_counting(std::span<const Word> words, std::uint32_t*& fresh_end) {
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.size(), at + SlotTable::kMaxLease);
    SlotTable::Lease lease(table_, end - at);
    const std::uint32_t* before = fresh_end;
    at = insert_words(lease.buckets(), holds_reserved_.data(), words.data(), at, end, fresh_end);
    lease.count_insertions(fresh_end - before);
  }
}

void WordSet::list(const std::function<void(std::span<const Word>)>& take) const {
  constexpr std::size_t kSlotsAtOnce = std::size_t{1} << 16;
  std::vector<Word> words(kSlotsAtOnce);
  for (const Word value : {Buckets::kEmpty, Buckets::kFrozen}) {
    words[0] = unscramble(value);
    if (holds_reserved_[value].test()) take({words.data(), 1});
  }
  const Buckets& buckets = table_.buckets();
  for (std::span rest(buckets.slots, buckets.count * Buckets::kSlots); !rest.empty();) {
    const auto slots = rest.first(std::min(rest.size(), kSlotsAtOnce));
    std::size_t size = 0;
    for (const Word value : slots) {
      words[size] = unscramble(value);
      size += value > Buckets::kFrozen ? 1 : 0;
    }
    if (size != 0) take({words.data(), size});
    rest = rest.subspan(slots.size());
  }
}

}  // namespace trawl
