#pragma once

#include <cstdint>
#include <vector>

#include "engine/petri/plan.hpp"

namespace trawl::petri {

// Where a field lies in a packed marking. None crosses a word.
struct BitRange {
  std::uint32_t word = 0, shift = 0, width = 0;

  Word largest() const { return ~Word{0} >> (64 - width); }
  Word in(const Word* state) const { return state[word] >> shift & largest(); }
};

class Packing {
 public:
  // `expected` gives the tokens that each place needs room for. Spare bits are shared out too.
  Packing(const Plan& plan, const Marking& expected);
  // The packing of another process. Throws DamagedBytes unless it can serve this plan.
  Packing(const Plan& plan, std::vector<BitRange> ranges, std::size_t words);

  std::size_t words() const { return words_; }
  const BitRange& range(std::size_t field) const { return ranges_[field]; }

  Tokens tokens(const Word* state, std::uint32_t place) const {
    if (plan_.rules.constant(place)) return plan_.rules.initial[place];
    const Plan::Home home = plan_.homes[place];
    return plan_.fields[home.field].tokens(home.member, ranges_[home.field].in(state));
  }
  // Appends the marked places, in their order.
  void list_tokens(const Word* state, std::vector<Holding>& out) const;

  std::vector<Word> pack(const Marking& marking) const;
  Marking unpack(const Word* state) const;

 private:
  bool lay_out(std::size_t bits_per_word, std::size_t most_words);
  void share_spare_bits();
  void find_constants();

  const Plan& plan_;
  std::vector<BitRange> ranges_;
  std::size_t words_ = 1;
  std::vector<std::uint32_t> constants_;  // the marked places that never change
  std::vector<Word> marked_constants_;    // the same, as a bit set
};

}  // namespace trawl::petri
