#include "engine/models/coloured/pools/multiset.hpp"

#include <algorithm>

#include "engine/models/coloured/pools/bytes.hpp"
#include "engine/support/error.hpp"

namespace trawl::coloured {
namespace {

std::size_t position_of(Multiset multiset, TokenId token, const TokenTable& tokens) {
  const auto before = [&](const Held& held) { return tokens.less(held.token, token); };
  return std::ranges::partition_point(multiset, before) - multiset.begin();
}

}  // namespace

void append_flows(std::string& bytes, TokenMoves flows) {
  for (const TokenMove& flow : flows) {
    append_bytes(bytes, flow.place, flow.colour, flow.count, flow.stamped, flow.time);
  }
}

TokenMove consume_flow(std::string_view& bytes) {
  TokenMove flow;
  consume_bytes(bytes, flow.place, flow.colour, flow.count, flow.stamped, flow.time);
  return flow;
}

std::uint32_t add_copies(std::uint64_t a, std::uint64_t b) {
  if (a + b > kMaxCopies) {
    throw LimitReached(Limit::size, "a place holds 2^32 or more tokens of one colour");
  }
  return a + b;
}

void normalise(std::vector<TokenMove>& flows, const TokenTable& tokens) {
  normalise_by(flows, [&](TokenId a, TokenId b) {
    return a == b ? 0 : tokens.less(a, b) ? -1 : 1;
  });
}

Multiset with_colour(Multiset multiset, TokenId colour, const TokenTable& tokens) {
  const std::size_t first = position_of(multiset, colour, tokens);
  std::size_t end = first;
  while (end < multiset.size() && tokens[multiset[end].token].colour == colour) ++end;
  return multiset.subspan(first, end - first);
}

// The demands on one colour come least early first, so they pair up with the stamps in order.
double ready_time(std::span<const Multiset> marking, TokenMoves taken, const TokenTable& tokens) {
  double ready = -kNever;
  Multiset rest;
  std::uint64_t wanted = 0;  // from the start of `rest`
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const TokenMove& flow = taken[i];
    if (i == 0 || flow.place != taken[i - 1].place || flow.colour != taken[i - 1].colour) {
      rest = with_colour(marking[flow.place], flow.colour, tokens);
      wanted = 0;
    }
    wanted += flow.count;
    for (; !rest.empty() && rest.front().count < wanted; rest = rest.subspan(1)) {
      wanted -= rest.front().count;
    }
    if (rest.empty()) return kNever;
    ready = std::max(ready, tokens[rest.front().token].stamp - flow.time);
  }
  return ready;
}

void remove_tokens(std::vector<Held>& multiset, const TokenMove& taken, double now,
                   const TokenTable& tokens) {
  const Multiset same = with_colour(multiset, taken.colour, tokens);
  auto held = multiset.begin() + (same.data() - multiset.data() + std::ssize(same));
  for (std::uint32_t wanted = taken.count; wanted > 0;) {
    --held;
    if (held->token != taken.colour && tokens[held->token].stamp - taken.time > now) continue;
    const std::uint32_t copies = std::min(wanted, held->count);
    wanted -= copies;
    held->count -= copies;
    if (held->count == 0) held = multiset.erase(held);
  }
}

void add_tokens(std::vector<Held>& multiset, Held added, const TokenTable& tokens) {
  const std::size_t at = position_of(multiset, added.token, tokens);
  if (at < multiset.size() && multiset[at].token == added.token) {
    multiset[at].count = add_copies(multiset[at].count, added.count);
  } else {
    multiset.insert(multiset.begin() + at, added);
  }
}

}  // namespace trawl::coloured
