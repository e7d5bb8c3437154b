#pragma once

// Lists what each input of a chart does, on the part of the state that it reads. The fields are
// split into components, and a component's local states are the values that its fields can have
// together. Each input is run on every combination of the known local states of the components in
// its footprint, until no new local state appears. No reachable state has any other, so no step is
// missing. A combination that no run reaches only adds a step that never happens.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/models/chart/chart_steps.hpp"
#include "engine/models/chart/footprints.hpp"

namespace trawl {

struct LocalSteps {
  using LocalState = std::vector<std::uint32_t>;  // a value for each field of a component

  struct Component {
    std::vector<std::uint32_t> fields;  // sorted
    std::vector<LocalState> states;     // the first is the initial one
  };
  // What a step does to one component. Both are positions among its states.
  struct Change {
    std::uint32_t component = 0;
    std::optional<std::uint32_t> from;  // none if the step overwrites it unread
    std::uint32_t to = 0;
  };
  struct Move {
    StepId step = 0;
    std::vector<Change> changes;  // by component
  };

  std::vector<Component> components;
  std::vector<Move> moves;
};

// None if there are too many combinations, or if a script fails in one. It notes nothing in
// `steps`, but the chart's values grow, and the chart may warn of what no run reaches.
std::optional<LocalSteps> find_local_steps(const IndexedChart& chart,
                                           const std::vector<Footprint>& footprints,
                                           const Snapshot& first, ChartSteps& steps);

}  // namespace trawl
