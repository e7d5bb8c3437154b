#pragma once

// Makes a net smaller in ways that keep its markings countable (Berthomieu, Le Botlan and Dal Zilio
// 2018). A rule that only moves one token from a place to another is a free move.
//
// - Places that every rule changes alike are copies, which differ by a constant. One stands for
// all.
// - Places that free moves connect in both directions become their sum.
// - An empty place that only free moves from one other place fill becomes the sum of the two.
//
// In both kinds of sum, each way to share the tokens out is reachable. So each place of the smaller
// net is the root of a tree, and one of its markings stands for all that the trees allow.

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/model/net_rules.hpp"

namespace trawl::counting {

// A node of the trees. The first ones are the places of the original net.
struct Equation {
  enum class Kind : std::uint8_t {
    place,
    sum,     // the parts hold its tokens between them
    copies,  // each part holds its tokens, and the part's `surplus` more
  };
  static constexpr std::uint32_t kRoot = ~0U;

  Kind kind = Kind::place;
  std::vector<std::uint32_t> parts = {};  // rising
  std::uint32_t parent = kRoot;
  petri::Tokens surplus = 0;
};

struct Reduction {
  // Each rule's `transition` is its position among the original rules. Those left out never fire.
  std::shared_ptr<const petri::Rules> rules;
  std::vector<Equation> equations;
  std::vector<std::uint32_t> roots;  // by place of `rules`
  // By original rule. A dead marking has no token where a free move could take it, so the rules
  // that need one there are idle. The dead markings of the original net correspond one to one to
  // the markings of the smaller net that enable only idle rules.
  std::vector<bool> idle;
};

// Leaves a net with priorities as it is, and makes no sum of a place with a reset or an upper
// limit.
Reduction reduce(const petri::Rules& rules);

}  // namespace trawl::counting
