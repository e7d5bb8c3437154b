#include "engine/models/petri/rules_of_net.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl::petri {
namespace {

Effect effect_of(std::span<const Net::Arc> arcs, const Net& net, const std::string& transition) {
  const Net::Place& place = net.places[arcs[0].place];
  Effect effect{.place = arcs[0].place};
  Tokens take = 0;
  Tokens put = 0;
  bool possible = true;
  for (const Net::Arc& arc : arcs) {
    if (arc.kind == ArcKind::input || arc.kind == ArcKind::output) {
      Tokens& sum = arc.kind == ArcKind::input ? take : put;
      if (__builtin_add_overflow(sum, arc.weight, &sum)) {
        throw InputError(fmt::format("the arcs between '{}' and '{}' weigh more than 2^64 - 1",
                                     place.name, transition));
      }
    } else if (arc.kind == ArcKind::read) {
      effect.least = std::max(effect.least, arc.weight);
    } else if (arc.kind == ArcKind::inhibitor) {
      possible = possible && arc.weight != 0;
      effect.most = std::min(effect.most, arc.weight - 1);
    } else {
      effect.resets = true;
    }
  }
  effect.least = std::max(effect.least, take);
  effect.gain = effect.resets ? put : put - std::min(put, take);
  effect.loss = effect.resets ? 0 : take - std::min(put, take);
  if (place.capacity != kUnlimited && effect.gain != 0) {
    possible = possible && effect.gain <= place.capacity;
    if (!effect.resets) effect.most = std::min(effect.most, place.capacity - effect.gain);
  }
  if (!possible) effect.least = 1, effect.most = 0;
  return effect;
}

}  // namespace

Rule rule_of(const Net& net, std::uint32_t transition) {
  const Net::Transition& drawn = net.transitions[transition];
  std::vector<Net::Arc> arcs = drawn.arcs;
  std::ranges::sort(arcs, {}, &Net::Arc::place);
  Rule rule{.transition = transition, .priority = drawn.priority};
  for (auto first = arcs.begin(); first != arcs.end();) {
    const auto last =
        std::ranges::upper_bound(first, arcs.end(), first->place, {}, &Net::Arc::place);
    rule.effects.push_back(effect_of({first, last}, net, drawn.name));
    first = last;
  }
  return rule;
}

Rules rules_of(const Net& net) {
  Marking initial;
  std::vector<Rule> all;
  for (const Net::Place& place : net.places) {
    if (place.tokens > place.capacity) {
      throw InputError(fmt::format("place '{}' starts with {} tokens, but its capacity is {}",
                                   place.name, place.tokens, place.capacity));
    }
    initial.push_back(place.tokens);
  }
  all.reserve(net.transitions.size());
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) all.push_back(rule_of(net, t));
  return {std::move(initial), std::move(all)};
}

}  // namespace trawl::petri
