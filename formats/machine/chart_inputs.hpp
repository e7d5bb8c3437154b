#pragma once

#include <map>
#include <string>

#include "engine/models/chart/statechart.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Gives an SCXML chart its inputs with their data, and notes what it had to guess about them.
// The override `_inputs` is taken out of `overrides`. Throws InputError.
void add_inputs(Statechart& chart, std::map<std::string, std::string>& overrides,
                const LoadOptions& options);

}  // namespace trawl
