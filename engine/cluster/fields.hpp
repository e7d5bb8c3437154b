#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "engine/model/porter.hpp"

namespace trawl {

bool has_ids(const Layout& layout);
void write_layout(ByteWriter& out, const Layout& layout);
// Another packing of the model whose layout is `own`. Throws DamagedBytes.
Layout read_layout(ByteReader& in, const Layout& own);

inline Word read_field(const Layout::Field& field, const Word* state) {
  const std::uint32_t word = field.offset / 64, shift = field.offset % 64;
  Word value = state[word] >> shift;
  if (shift + field.width > 64) value |= state[word + 1] << (64 - shift);
  return value & field.largest();
}

inline void write_field(const Layout::Field& field, Word value, Word* state) {
  const std::uint32_t word = field.offset / 64, shift = field.offset % 64;
  const Word change = read_field(field, state) ^ value;
  state[word] ^= change << shift;
  if (shift + field.width > 64) state[word + 1] ^= change >> (64 - shift);
}

// Goes through states that are close kin, and looks only at the fields in which they differ.
class FieldFollower {
 public:
  enum class Watch { ids, all };

  // Throws DamagedBytes if the fields overlap or lie outside the state.
  FieldFollower(const Layout& layout, Watch watch);

  // Makes the next go_to() report every field, given its state.
  void forget(const Word* next) {
    for (std::size_t word = 0; word < current_.size(); ++word) current_[word] = ~next[word];
  }

  // Calls changed(field, value), at times twice for one field.
  template <class Changed>
  void go_to(const Word* state, Changed changed) {
    for (std::size_t word = 0; word < current_.size(); ++word) {
      for (Word differing = (current_[word] ^ state[word]) & mask_[word]; differing != 0;) {
        const Owner& owner = owners_[64 * word + std::countr_zero(differing)];
        differing &= ~owner.bits;
        changed(owner.field, read_field(fields_[owner.field], state));
      }
      current_[word] = state[word];
    }
  }

 private:
  // The field that a bit is in, and its bits in the same word.
  struct Owner {
    Word bits;
    std::uint32_t field;
  };

  std::vector<Layout::Field> fields_;
  std::vector<Owner> owners_;
  std::vector<Word> mask_, current_;
};

}  // namespace trawl
