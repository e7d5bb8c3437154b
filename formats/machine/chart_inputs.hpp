#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Gives an SCXML chart its inputs: the events that transitions name and that the chart does not
// make itself. `raised` lists the events that it raises or sends to itself. The override `_inputs`
// is taken out of `overrides`. Inputs that the chart has already, such as its timers', stay.
void add_inputs(Statechart& chart, const std::vector<std::string>& raised,
                std::map<std::string, std::string>& overrides, const LoadOptions& options);

}  // namespace trawl
