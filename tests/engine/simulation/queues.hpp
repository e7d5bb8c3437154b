#pragma once

#include "engine/models/petri/net.hpp"
#include "engine/simulation/replications.hpp"

namespace trawl::test {

// M/M/1 with room for so many jobs, which are the tokens of place 0.
inline ModelPtr queue_model(double arrivals, double service, petri::Tokens room) {
  using petri::ArcKind;
  const auto at_rate = [](double rate) {
    return petri::Net::Timing{.amount = petri::Arithmetic::of(rate)};
  };
  return petri::make_model(
      {{{.name = "jobs", .capacity = room}},
       {{.name = "arrive", .arcs = {{0, ArcKind::output}}, .timing = at_rate(arrivals)},
        {.name = "serve", .arcs = {{0, ArcKind::input}}, .timing = at_rate(service)}}});
}

inline Reward tokens_of(std::uint32_t place) {
  Reward reward{"tokens"};
  const Sum tokens{{{1, {.part = place}}}};
  reward.terms = {{.factors = {reward.formula.add({.op = Formula::Op::bound, .sum = tokens})}}};
  return reward;
}

inline const simulation::Estimate& estimate_of(const simulation::Summary& summary,
                                               simulation::Measure::Kind kind) {
  return *std::ranges::find(summary.estimates, kind, [](auto& one) { return one.measure.kind; });
}

}  // namespace trawl::test
