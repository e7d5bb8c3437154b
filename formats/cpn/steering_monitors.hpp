#pragma once

// Only a simulation runs a net's monitors. That changes no other answer, unless a monitor assigns a
// reference that an inscription reads. Such a monitor is found from the names that its code
// mentions, directly or through declarations, so that one which does not compile is judged too. The
// test errs towards finding one.

#include "engine/models/coloured/net.hpp"
#include "engine/models/coloured/settings.hpp"

namespace trawl::cpn {

// Sets `steers` and `tells_monitors` in the net's enabled monitors. Throws InputError for one that
// steers, unless that is allowed.
void find_steering_monitors(coloured::Net& net, const coloured::Settings& settings, bool allowed);

}  // namespace trawl::cpn
