#pragma once

// trawl does not run a net's monitors. That changes no answer unless a monitor assigns a reference
// that an inscription reads, or stops a simulation. A monitor's code names things that exist only
// in CPN Tools and so cannot be compiled here. Both cases are therefore found from the names that
// the code mentions, directly or through declarations. The test errs towards refusing.

#include <string>
#include <vector>

#include "engine/models/coloured/net.hpp"
#include "engine/models/coloured/settings.hpp"
#include "formats/cpn/document.hpp"

namespace trawl::cpn {

// Throws InputError for an enabled monitor that may change what the net does. Returns the names of
// the enabled monitors that can stop a simulation.
std::vector<std::string> check_monitors(const std::vector<Monitor>& monitors,
                                        const coloured::Net& net,
                                        const coloured::Settings& settings);

}  // namespace trawl::cpn
