#pragma once

// What the states that a stopped search has found tell about a model. More states can only widen
// the bounds, add dead states and fire more transitions. Home states, liveness and fairness need
// the whole graph.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/report/bounds.hpp"

namespace trawl {

struct PartialReport {
  static constexpr std::size_t kNamedStates = 5;

  std::vector<PartBounds> bounds;  // by part
  StateId bounded_states = 0;      // the bounds are those of so many first states
  std::uint64_t dead_states = 0;
  std::vector<std::pair<StateId, std::string>> first_dead;  // with their names
  std::vector<std::uint32_t> unfired_transitions;
};

// The limit has already stopped the job, so this work runs on as many threads without it. After a
// time limit or an interrupt it must end soon, and takes the bounds from the first million states.
// None if the memory does not suffice.
std::optional<PartialReport> make_partial_report(const FoundStates& found, Limit limit,
                                                 const Job& job);

}  // namespace trawl
