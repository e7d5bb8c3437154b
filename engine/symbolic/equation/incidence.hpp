#pragma once

// The incidence matrix C of a net: a row for each place, and a column for each distinct change that
// rules make. A run that fires column c x[c] times leads to the marking m0 + Cx. A reset takes at
// least the tokens that its rule needs, so for a place that is reset m0 + Cx is an upper limit.

#include <cstdint>
#include <limits>
#include <vector>

#include "engine/model/net_rules.hpp"
#include "engine/support/job.hpp"

namespace trawl::equation {

__extension__ using Int128 = __int128;

// The greatest number that the equation takes from a net or a formula.
inline constexpr std::int64_t kLargestNumber = std::int64_t{1} << 52;

struct Entry {
  std::uint32_t index = 0;
  std::int64_t value = 0;

  auto operator<=>(const Entry&) const = default;
};
// Ordered by index, and without zeros.
using SparseVector = std::vector<Entry>;

// Orders the entries and adds up those of one index. False if a sum is too large.
bool normalise(SparseVector& entries);
std::int64_t value_at(const SparseVector& vector, std::uint32_t index);
SparseVector negated(SparseVector entries);
Int128 weighted_sum(const SparseVector& weights, const petri::Marking& marking);

// Whether all of the net's numbers are small enough for the equation.
bool has_small_numbers(const petri::Rules& rules);

// The most that the effect can add to its place.
std::int64_t greatest_change(const petri::Effect& effect);

struct Incidence {
  static constexpr std::uint32_t kNoColumn = std::numeric_limits<std::uint32_t>::max();

  // The rules must have small numbers, and outlive it.
  Incidence(const petri::Rules& net, const Job& job);

  const petri::Rules& rules;
  std::vector<SparseVector> rows, columns;
  std::vector<std::uint32_t> column_of;              // by rule; none if it changes nothing
  std::vector<std::vector<std::uint32_t>> rules_of;  // by column
  std::vector<bool> is_reset;                        // by place
};

}  // namespace trawl::equation
