#pragma once

#include <memory>

#include "engine/models/petri/net.hpp"
#include "engine/models/petri/packing.hpp"
#include "engine/store/byte_interner.hpp"

namespace trawl::petri {

// A transition's rate or weight, for one thread. It is 1 if the transition has neither.
class Amount {
 public:
  // The transition must outlive it.
  explicit Amount(const Net::Transition& transition);

  // Those that it depends on, sorted.
  std::vector<std::uint32_t> places() const;

  // As many servers are busy as the tokens allow firings at once. A source has one.
  template <class TokensIn>
  double in(const TokensIn& tokens_in) {
    const std::optional<Net::Timing>& timing = transition_.timing;
    if (!timing) return 1;
    Tokens busy = taken_.empty() ? 1 : timing->servers;
    for (const auto& [place, weight] : taken_) busy = std::min(busy, tokens_in(place) / weight);
    return timing->amount.value(tokens_in, stack_) * static_cast<double>(busy);
  }

  static bool is_valid(double amount) { return amount >= 0 && std::isfinite(amount); }
  // Throws InputError.
  void require_valid(double amount) const;

 private:
  const Net::Transition& transition_;
  std::vector<std::pair<std::uint32_t, Tokens>> taken_;  // none if there is just one server
  std::vector<double> stack_;
};

// Where a transition's rate or weight depends on the marking, each value that it takes is a step of
// its own, numbered after the transitions. A graph then carries all that its chain needs.
class VaryingSteps {
 public:
  // The net must outlive it.
  explicit VaryingSteps(const Net& net) : net_(net) {}

  static bool needed_for(const Net& net);

  Step step(StepId id) const;
  // Relabels the edges of an expander whose labels are transitions.
  std::unique_ptr<Expander> relabel(std::unique_ptr<Expander> plain, const Packing& packing);

 private:
  class Relabeller;

  const Net& net_;
  ByteInterner steps_;
};

}  // namespace trawl::petri
