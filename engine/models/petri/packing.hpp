#pragma once

// Gives each field of a net its bits: as many as a proven bound needs, or else as many as are
// expected, with the spare bits shared out. No field crosses a word, so a rule fires by adding to
// whole words, and an overflow shows as a carry out of a field.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/models/petri/completion.hpp"
#include "engine/models/petri/marking_reader.hpp"
#include "engine/models/petri/plan.hpp"

namespace trawl::petri {

// Where the fields lie in a marking's words. A state is the whole marking, or else just its first
// word, if the fields in the further words are implied.
class Packing {
 public:
  // `expected` gives the tokens that each place needs room for. Spare bits are shared out too.
  Packing(const Plan& plan, const Marking& expected);
  // The packing of another process. Throws DamagedBytes unless it can serve this plan.
  Packing(const Plan& plan, std::vector<BitRange> ranges, std::size_t words);

  std::size_t words() const { return words_; }
  std::size_t whole_words() const { return whole_words_; }
  const BitRange& range(std::size_t field) const { return ranges_[field]; }
  // From the lowest bit of the first word on.
  std::vector<std::uint32_t> fields_in_order() const;

  // The whole markings of some states: those themselves, or words in `room`.
  const Word* whole(const Word* states, std::size_t count, std::vector<Word>& room) const;
  Tokens tokens(const Word* whole, std::uint32_t place) const {
    if (plan_.rules.constant(place)) return plan_.rules.initial[place];
    const Plan::Home home = plan_.homes[place];
    return plan_.fields[home.field].tokens(home.member, ranges_[home.field].in(whole));
  }

  PartBits bits_of(std::span<const std::uint32_t> places) const;
  // Appends the marked places of a state, in their order.
  void list_tokens(const Word* state, std::vector<Holding>& out) const;
  std::vector<Word> pack(const Marking& marking) const;
  Marking unpack(const Word* state) const;

 private:
  std::uint32_t lay_out(std::span<const std::uint32_t> fields, std::uint32_t first_word);
  std::vector<ImpliedField> leave_out_implied(std::span<const std::uint32_t> fields);
  void share_spare_bits();
  void make_tables(std::span<const ImpliedField> implied);
  std::vector<Word> pack_whole(const Marking& marking) const;

  const Plan& plan_;
  std::vector<BitRange> ranges_;
  std::size_t words_ = 1, whole_words_ = 1;
  std::vector<ImpliedField> implied_;
  Completion completion_;
  MarkingReader reader_;
};

}  // namespace trawl::petri
