#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/testing/pairs/pair_terms.hpp"

namespace trawl {

// When a run first and last meets each element, which tells all the pairs that it covers.
class Meetings {
 public:
  explicit Meetings(std::size_t elements) : first_(elements), last_(elements) {}

  // Those of the start, and then of each step.
  void add(Elements elements);
  // Visits each element that was met, with all that were met then or later.
  void for_each_row(const std::function<void(Element, ConstElementBits)>& visit) const;

 private:
  std::vector<std::uint32_t> first_, last_;  // 0 for never
  std::uint32_t moment_ = 0;
};

// The pairs that no test covers and no proof rules out. At first that is all.
class OpenPairs {
 public:
  OpenPairs(const PairTerms& terms, const Job& job);

  const BitRows& rows() const { return rows_; }
  std::uint64_t count() const { return count_; }
  bool is_open(Element first, Element second) const { return has(rows_[first], second); }
  // How many have this element first, and how many second.
  std::uint32_t begun_by(Element element) const { return begun_[element]; }
  std::uint32_t ended_by(Element element) const { return ended_[element]; }

  std::uint64_t count_in(const Meetings& meetings) const;
  void close(const Meetings& meetings);
  void close(Element first, Element second);

 private:
  const Job& job_;
  BitRows rows_;
  std::vector<std::uint32_t> begun_, ended_;
  std::uint64_t count_ = 0;
};

}  // namespace trawl
