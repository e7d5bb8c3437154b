#pragma once

#include <optional>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "engine/models/machine/machine.hpp"

namespace trawl {

// By state: whether transitions lead there from the start, whatever their guards and events.
// A history counts as reached with its parent.
std::vector<bool> reachable_states(const Statechart& chart);

// The transitions and states that reachable_states() rules out, as the model's outline numbers
// them.
CutOff cut_off_in(const Statechart& chart);

// The same behaviour as a flat machine, if the chart is one state with plain children whose
// transitions have a rate, at most an output, and nothing else.
std::optional<Machine> as_flat_machine(const Statechart& chart);

}  // namespace trawl
