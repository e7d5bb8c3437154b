#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl::coloured {

// In a timed net the clock stands still while anything is enabled, so an input that is always
// possible would stop it for good. This gives the net in which the `patient` transitions may also
// come later. They all need one token of a further place, `tester`, and a further transition,
// `wait`, makes that token unavailable for one unit of time. So every question about the net, such
// as a deadline, works as on any other. Null unless the model is a timed coloured net.
ModelPtr with_waiting_tester(const Model& model, std::vector<std::uint32_t> patient);
bool has_waiting_tester(const Model& model);

}  // namespace trawl::coloured
