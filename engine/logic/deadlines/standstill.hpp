#pragma once

// A path on which time stands still for ever (a Zeno path) breaks no deadline. It is still worth
// knowing of, as the model may be wrong, or never get to what the deadline promises. So the formula
// is asked once more, with `EG<=d a` true also where a fair path stays in `a` for ever. If that
// changes the verdict, the verdict rests on such a path, and less than d passes on all of it.

#include <optional>

#include "engine/logic/ctl.hpp"
#include "engine/logic/trace.hpp"
#include "engine/model/formula.hpp"

namespace trawl {

// Such a path, if the verdict rests on one. It outdates the checker's further checkers.
std::optional<Trace> standstill_behind(const Formula& formula, bool verdict, CtlChecker& checker,
                                       Job& job);

}  // namespace trawl
