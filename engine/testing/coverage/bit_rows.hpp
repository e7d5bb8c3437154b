#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/growing_array.hpp"
#include "engine/testing/coverage/pruning.hpp"

namespace trawl {

// A state or a transition of the specification, of which ordered pairs are made.
using Element = std::uint32_t;
using Elements = std::span<const Element>;

// A set of elements.
using ElementBits = std::span<Word>;
using ConstElementBits = std::span<const Word>;

inline Word bit_of(Element element) { return Word{1} << element % kWordBits; }
inline bool has(ConstElementBits bits, Element element) {
  return (bits[element / kWordBits] & bit_of(element)) != 0;
}
inline void insert(ElementBits bits, Elements elements) {
  for (const Element element : elements) bits[element / kWordBits] |= bit_of(element);
}
inline void take_out(ElementBits bits, Element element) {
  bits[element / kWordBits] &= ~bit_of(element);
}
inline bool meet(ConstElementBits a, ConstElementBits b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if ((a[i] & b[i]) != 0) return true;
  }
  return false;
}
void unite(ElementBits bits, ConstElementBits more);
std::uint64_t count_of(ConstElementBits bits);

// Many such sets.
class BitRows {
 public:
  BitRows(std::size_t rows, std::size_t elements) : width_(elements / kWordBits + 1) {
    words_.grow_to(rows * width_);
  }

  ElementBits operator[](std::size_t row) { return {&words_[row * width_], width_}; }
  ConstElementBits operator[](std::size_t row) const { return {&words_[row * width_], width_}; }
  std::size_t width() const { return width_; }
  std::size_t words() const { return words_.size(); }

 private:
  std::size_t width_;
  GrowingArray<Word> words_;
};

// What one test has done so far for the open pairs, which have a row for each first element.
class PairProgress {
 public:
  explicit PairProgress(const BitRows& open)
      : open_(open), seen_(open.width()), wanted_(open.width()) {}

  void restart();
  // Returns whether a step that meets these completes an open pair.
  bool meet(Elements elements);
  ConstElementBits seen() const { return seen_; }
  // Each of these would complete one.
  ConstElementBits wanted() const { return wanted_; }

 private:
  const BitRows& open_;
  std::vector<Word> seen_, wanted_;
};

}  // namespace trawl
