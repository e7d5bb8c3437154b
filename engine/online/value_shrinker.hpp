#pragma once

#include <functional>

#include "engine/online/guide.hpp"
#include "engine/online/trace.hpp"

namespace trawl::online {

// Makes the arguments of a failing test simpler: numbers nearer to 0, texts and lists shorter, and
// choices the first. A value that several steps have is changed in all of them first, since it may
// be a key. `fails` tries a candidate, and makes it the trace if it fails in the same way. Returns
// whether any did.
bool shrink_values(Guide& guide, Retracer& retracer, const History& trace,
                   const std::function<bool(const History&)>& fails);

}  // namespace trawl::online
