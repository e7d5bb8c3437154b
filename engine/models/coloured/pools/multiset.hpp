#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/models/coloured/pools/token_table.hpp"

namespace trawl::coloured {

inline constexpr std::uint32_t kMaxCopies = std::numeric_limits<std::uint32_t>::max();
inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Held {
  TokenId token;
  std::uint32_t count;

  bool operator==(const Held&) const = default;
};

// What a place holds, in the order of TokenTable::less.
using Multiset = std::span<const Held>;

// Equal tokens that a step takes from a place or gives to it.
template <class Colour>
struct MoveOf {
  std::uint32_t place = 0;
  Colour colour = {};
  std::uint32_t count = 0;
  bool stamped = false;  // `time` is the stamp itself
  double time = 0;       // a delay; for tokens that are taken, how early they may go

  bool operator==(const MoveOf&) const = default;
};
using TokenMove = MoveOf<TokenId>;
using TokenMoves = std::span<const TokenMove>;

// For a key that is the same exactly for equal flows.
void append_flows(std::string& bytes, TokenMoves flows);
TokenMove consume_flow(std::string_view& bytes);

// Throws LimitReached past kMaxCopies.
std::uint32_t add_copies(std::uint64_t a, std::uint64_t b);

// Sorts by place, value and time, and merges equal tokens. The functions below need this order.
void normalise(std::vector<TokenMove>& flows, const TokenTable& tokens);

// The same for any kind of colour. `order` gives a negative number, zero or a positive one.
template <class Colour, class Order>
void normalise_by(std::vector<MoveOf<Colour>>& flows, const Order& order) {
  const auto before = [&](const MoveOf<Colour>& a, const MoveOf<Colour>& b) {
    if (a.place != b.place) return a.place < b.place;
    if (const int colours = order(a.colour, b.colour)) return colours < 0;
    return std::tie(a.stamped, a.time) < std::tie(b.stamped, b.time);
  };
  std::sort(flows.begin(), flows.end(), before);
  std::size_t kept = 0;
  for (const MoveOf<Colour>& flow : flows) {
    if (kept > 0 && !before(flows[kept - 1], flow)) {
      flows[kept - 1].count = add_copies(flows[kept - 1].count, flow.count);
    } else {
      flows[kept++] = flow;
    }
  }
  flows.resize(kept);
}

// The tokens of one colour.
Multiset with_colour(Multiset multiset, TokenId colour, const TokenTable& tokens);

// For a place without stamps.
inline bool holds(Multiset multiset, const TokenMove& wanted, const TokenTable& tokens) {
  constexpr std::size_t kWorthSearching = 24;
  if (multiset.size() >= kWorthSearching) multiset = with_colour(multiset, wanted.colour, tokens);
  for (const Held& held : multiset) {
    if (held.token == wanted.colour) return held.count >= wanted.count;
  }
  return false;
}

// When the tokens are all ready on their places, or kNever if some are missing.
double ready_time(std::span<const Multiset> marking, TokenMoves taken, const TokenTable& tokens);

// Of each colour, takes the latest tokens that are ready. They must be there.
void remove_tokens(std::vector<Held>& multiset, const TokenMove& taken, double now,
                   const TokenTable& tokens);
void add_tokens(std::vector<Held>& multiset, Held added, const TokenTable& tokens);

}  // namespace trawl::coloured
