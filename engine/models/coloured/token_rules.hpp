#pragma once

// What a net asks of the tokens that its inscriptions stand for. All of these throw InputError, or
// LimitReached for what is too large.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <fmt/core.h>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/pools/multiset.hpp"
#include "engine/models/ml/evaluator.hpp"

namespace trawl::coloured {

inline constexpr double kMaxExactTime = 0x1p53;

inline void require_member(const ml::ColourSet& colours, ml::Value value, const ml::Term& term,
                           ml::Evaluator& evaluator) {
  if (!colours.restricted || evaluator.contains(colours, value)) return;
  throw InputError(*term.value.where, fmt::format("the token {} is not in the colour set {}",
                                                  colours.show(value), colours.name));
}

template <class Colour>
MoveOf<Colour> taken_move(const CompiledNet& net, const ArcTerm& input, const ml::Tokens& tokens,
                          Colour colour) {
  MoveOf<Colour> flow{input.place, colour, add_copies(0, tokens.count)};
  if (!net.places[input.place].timed) return flow;
  if (tokens.stamped) {
    throw InputError(*input.term.value.where,
                     "a stamp with @ on an input arc is not supported; leave it out, or write "
                     "@+ to take a token early");
  }
  flow.time = tokens.time;
  if (flow.time >= 0 && flow.time < kMaxExactTime) return flow;
  throw InputError(*input.term.value.where,
                   fmt::format("a token cannot be taken {} early", time_text(flow.time)));
}

// `delay` is the transition's.
template <class Colour>
MoveOf<Colour> given_move(const CompiledNet& net, std::uint32_t place, const ml::Term& term,
                          const ml::Tokens& tokens, Colour colour, double delay) {
  MoveOf<Colour> flow{place, colour, add_copies(0, tokens.count)};
  if (!net.places[place].timed) return flow;
  flow.stamped = tokens.stamped;
  flow.time = tokens.time + delay;
  if (std::isnan(flow.time)) throw InputError(*term.value.where, "the delay is not a number");
  return flow;
}

// For the tokens of one output.
template <class Colour>
void refuse_stamps_if_relative(const CompiledNet& net, const ml::Term& term,
                               std::span<const MoveOf<Colour>> given) {
  if (net.time != TimeMode::relative || std::ranges::none_of(given, &MoveOf<Colour>::stamped))
    return;
  throw InputError(*term.value.where, "it sets a stamp with @, so time cannot be relative");
}

inline void require_exact_stamp(const CompiledNet& net, std::uint32_t place, double stamp) {
  if (std::abs(stamp) < kMaxExactTime) return;
  throw LimitReached(Limit::size, fmt::format("a time stamp on {} has reached 2^53",
                                              net.source.places[place].name));
}

// How early an input arc takes its tokens, if that is the same in every binding; otherwise zero.
inline double fixed_delay(const ml::Term& term, ml::Evaluator& evaluator) {
  double sum = 0;
  for (const ml::Expression& delay : term.delays) {
    if (!delay.variables.empty() || delay.effects != 0) return 0;
    sum += evaluator.number(delay, {});
  }
  return sum;
}

// The first moment after `now` at which a token becomes ready for an arc that takes it so early.
// `stamp_after` gives the place's least stamp that is later than its argument, or kNever.
template <class StampAfter>
double next_readiness(double now, double early, const StampAfter& stamp_after) {
  // With real stamps, rounding can bring the difference back to `now`.
  double stamp = stamp_after(now + early);
  while (stamp - early <= now) stamp = stamp_after(stamp);
  return stamp - early;
}

}  // namespace trawl::coloured
