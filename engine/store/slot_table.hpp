#pragma once

// The lock-free hash table under every store. It holds 64-bit values whose high bits are a hash.
//
// A slot is written once, by compare-and-swap, and a bucket (one cache line) fills from its start,
// so a value is absent if an empty slot comes before it. To grow, a thread links a larger array to
// the full one. Every thread that sees the link copies chunks, and repeats any chunk that a stalled
// thread has left unfinished; copying twice is harmless, so nobody depends on anybody else. While
// a thread may still be inserting into the old array, the copiers freeze its empty slots, which
// sends that thread on to the new one. Copied chunks go back to the system at once, so growing
// needs little more memory than the new array. Their addresses stay valid and read as empty.

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__SSE2__) && !defined(__SANITIZE_THREAD__)
#include <emmintrin.h>
#endif

#include "engine/support/cpu.hpp"

namespace trawl {

// Spreads a word's bits over the high end. It is a bijection, so equal results mean equal words.
constexpr Word scramble(Word word) {
  word = (word ^ word >> 32) * 0x9E3779B97F4A7C15;
  return (word ^ word >> 29) * 0xD1342543DE82EF95;
}

constexpr Word unscramble(Word word) {
  word *= 0x572B5EE77A54E3BD;
  word = (word ^ word >> 29 ^ word >> 58) * 0xF1DE83E19937733D;
  return word ^ word >> 32;
}
static_assert(unscramble(scramble(0xFEDCBA9876543210)) == 0xFEDCBA9876543210);

// One array of buckets, as its readers and writers see it.
struct Buckets {
  static constexpr Word kEmpty = 0, kFrozen = 1;  // the two values that cannot be stored
  static constexpr unsigned kSlots = kCacheLine / sizeof(Word);

  Word* slots = nullptr;
  std::size_t count = 0;
  Word hash_mask = 0;  // the bits of a value that choose its bucket

  Word* home(Word value) const {
    return slots + static_cast<std::size_t>(DoubleWord{value & hash_mask} * count >> 64) * kSlots;
  }

  // The slots that may be empty, frozen or a match, as bits. It only saves work: a slot that it
  // rules out holds another value for good, and the others are read again atomically.
  static unsigned candidates([[maybe_unused]] const Word* bucket, [[maybe_unused]] Word value) {
#if defined(__SSE2__) && !defined(__SANITIZE_THREAD__)
    const auto* halves = reinterpret_cast<const float*>(bucket);
    const __m128i wanted = _mm_set1_epi32(static_cast<int>(value >> 32));
    const auto among_four = [&](const float* four) {
      const __m128i high =
          _mm_castps_si128(_mm_shuffle_ps(_mm_load_ps(four), _mm_load_ps(four + 4), 0xDD));
      return _mm_or_si128(_mm_cmpeq_epi32(high, wanted),
                          _mm_cmpeq_epi32(high, _mm_setzero_si128()));
    };
    const __m128i found = _mm_packs_epi32(among_four(halves), among_four(halves + 8));
    return _mm_movemask_epi8(_mm_packs_epi16(found, _mm_setzero_si128()));
#else
    return (1U << kSlots) - 1;
#endif
  }

  // Returns the held value that `matches`, or kFrozen, or kEmpty if there is none. In that case,
  // with kInsert, `value` is now held.
  template <bool kInsert, class Match>
  Word probe(Word value, Match matches) const {
    for (Word* bucket = home(value);;) {
      for (unsigned left = candidates(bucket, value); left != 0; left &= left - 1) {
        const std::atomic_ref slot(bucket[std::countr_zero(left)]);
        Word held = slot.load(std::memory_order_acquire);
        if (held == kEmpty && (!kInsert || slot.compare_exchange_strong(held, value)))
          return kEmpty;
        if (held == kFrozen || matches(held)) return held;
      }
      bucket += kSlots;
      if (bucket == slots + count * kSlots) bucket = slots;
    }
  }
};

class SlotTable {
  struct Array;

 public:
  // The most insertions that one lease may ask for.
  static constexpr std::size_t kMaxLease = 4096;

  explicit SlotTable(Word hash_mask);
  ~SlotTable();

  // For look-ups without a lease. A value that they find is held; one that they miss may be too.
  const Buckets& buckets() const { return *current_.load(std::memory_order_acquire); }

  // Empties the table and frees its memory. No other thread may be using it.
  void clear();

  // The right to make up to `room` insertions. The table grows when a lease is taken, which throws
  // LimitReached if it cannot. After a probe returns kFrozen, take a new lease.
  class Lease {
   public:
    Lease(SlotTable& table, std::size_t room);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    const Buckets& buckets() const;
    void count_insertions(std::size_t count) { unused_ -= count; }

   private:
    SlotTable& table_;
    Array* array_ = nullptr;
    std::size_t unused_;
  };

 private:
  void link_larger(Array& full, bool must);
  void move_on(Array& full);

  std::unique_ptr<Array> first_;
  std::atomic<Buckets*> current_;
  alignas(kCacheLine) std::atomic<std::size_t> load_{0};  // values, and room that is leased
};

}  // namespace trawl
