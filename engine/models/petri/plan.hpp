#pragma once

// Studies a net before it is packed. Places that share one token, by an invariant, become one field
// that holds the token's position, and a greedy cover takes the largest such invariants first.
// Fields and rules that belong together are then put side by side, so that the order of the file
// hardly matters.

#include <cstdint>
#include <vector>

#include "engine/model/net_rules.hpp"
#include "engine/models/petri/net.hpp"

namespace trawl::petri {

// The places that one number in a packed marking stands for: one place, whose tokens it counts, or
// several that share a single token, whose position it gives.
struct Field {
  static constexpr unsigned kMostPositionBits = 10;

  std::vector<std::uint32_t> places;
  bool may_be_empty = true;  // then positions start at 1

  bool counts() const { return places.size() == 1; }
  Word position(std::size_t member) const { return member + (may_be_empty ? 1 : 0); }
  // What one token on the member adds to the field's value.
  Word unit(std::size_t member) const { return counts() ? 1 : position(member); }
  Tokens tokens(std::size_t member, Word value) const {
    if (counts()) return value;
    return value == position(member) ? 1 : 0;
  }
};

// Where a field lies in a packed marking. None crosses a word.
struct BitRange {
  std::uint32_t word = 0, shift = 0, width = 0;

  Word largest() const { return ~Word{0} >> (64 - width); }
  Word in(const Word* state) const { return state[word] >> shift & largest(); }
};

// What is worked out once for a net, and holds for all of its packings.
struct Plan {
  struct Home {
    std::uint32_t field = 0, member = 0;
  };

  explicit Plan(Net drawn);

  Net net;
  Outline outline;
  Rules rules;
  Marking bounds;                    // proven; kUnlimited where none is
  Marking sampled;                   // the most tokens that short walks saw
  std::vector<Field> fields;         // of all places that change, related ones together
  std::vector<Home> homes;           // by place
  std::vector<std::uint32_t> order;  // of the rules: by priority, then related ones together
};

}  // namespace trawl::petri
