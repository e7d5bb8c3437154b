#pragma once

#include <string_view>
#include <vector>

#include "engine/models/machine/machine.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// The labels of CADP and of mCRL2 for a step that nobody outside causes or sees.
inline bool is_internal_action(std::string_view label) { return label == "i" || label == "tau"; }

// Makes these arcs internal and all others inputs, as marks would. With marks an input has no
// output of its own, so for tests each output becomes a step that follows its input.
void hide_arcs(Machine& machine, const std::vector<std::uint32_t>& internal,
               const LoadOptions& options);

}  // namespace trawl
