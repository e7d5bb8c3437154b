#pragma once

// The standard report of a model that is too large to list, from the decision diagram of its plain
// net. It has no components and no fairness, and it counts states without naming any.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/graph/report/bounds.hpp"
#include "engine/model/plain_net.hpp"
#include "engine/symbolic/diagrams/paths.hpp"

namespace trawl {

// The fields are those of Report. They are found in this order, and a limit leaves the rest unset.
struct DiagramReport {
  std::optional<std::vector<PartBounds>> bounds;
  std::optional<std::vector<std::uint32_t>> dead_transitions, unreached_states, live_transitions;
  std::optional<diagrams::BigCount> home_states;
  std::optional<LimitReached> stopped;
};

// The net must be finite.
DiagramReport make_diagram_report(const Model& model, const PlainNet& net, Job& job);

}  // namespace trawl
