#pragma once

// The standard report of a model that is too large to list, from the decision diagram of its plain
// net. It has no components and no fairness, and it counts states without naming any.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/graph/report/bounds.hpp"
#include "engine/search/census.hpp"

namespace trawl {

// The fields are those of Report. They are found in this order, and a limit leaves the rest unset.
struct DiagramReport {
  Census census;
  std::optional<std::vector<PartBounds>> bounds;
  std::optional<std::vector<std::uint32_t>> dead_transitions, unreached_states, live_transitions;
  std::string home_states;  // their number, in decimal
  std::optional<LimitReached> stopped;
};

// The census is that of count_on_diagrams().
DiagramReport make_diagram_report(const Model& model, Census census, Job& job);

}  // namespace trawl
