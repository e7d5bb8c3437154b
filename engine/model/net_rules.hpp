#pragma once

// A place/transition net as rules: for each transition and place, the range of tokens that enables
// it and the change that it makes. A rule is kept only if each of its tests holds at first, or some
// rule that is kept changes the place in the direction that the test needs. The rules that are
// dropped can never fire.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace trawl::petri {

using Tokens = std::uint64_t;
inline constexpr Tokens kUnlimited = std::numeric_limits<Tokens>::max();
using Marking = std::vector<Tokens>;

// All that one transition asks of one place and does to it, whatever arcs say so.
struct Effect {
  std::uint32_t place = 0;
  bool resets = false;
  Tokens least = 0, most = kUnlimited;  // the tokens that enable it
  Tokens loss = 0, gain = 0;            // the net change, or what a reset leaves; one is zero

  bool allows(Tokens tokens) const { return least <= tokens && tokens <= most; }
  bool changes() const { return resets || loss != 0 || gain != 0; }
  bool overflows(Tokens tokens) const { return !resets && gain > kUnlimited - tokens; }
  Tokens after(Tokens tokens) const { return resets ? gain : tokens - loss + gain; }
};

struct Rule {
  std::uint32_t transition = 0;
  std::int64_t priority = 0;
  std::vector<Effect> effects;  // by place
};

// A net without the transitions that plainly never fire, and without tests of constant places.
struct Rules {
  struct Use {
    std::uint32_t rule;
    const Effect* effect;
  };

  // Each rule's `transition` becomes its position among those given.
  Rules(Marking start, std::vector<Rule> rules);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  bool constant(std::uint32_t place) const { return uses[place].empty(); }

  Marking initial;
  std::vector<Rule> all;
  std::vector<std::vector<Use>> uses;  // by place
  std::size_t effect_count = 0;
  bool prioritised = false;
};

}  // namespace trawl::petri
