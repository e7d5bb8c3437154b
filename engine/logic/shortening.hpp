// Shortens a run that a deep search has found, and that is full of steps which have nothing to do
// with the verdict. As in delta debugging (Zeller and Hildebrandt, "Simplifying and isolating
// failure-inducing input", 2002), a share of the steps is left out: a stretch, or all that have
// certain inputs. The rest is replayed, without the steps that are then no longer enabled, and is
// kept if it still shows the verdict. The share falls when that fails.
#pragma once

#include <functional>
#include <optional>

#include "engine/graph/explored_part.hpp"
#include "engine/logic/labelling.hpp"

namespace trawl {

struct RunInPart {
  Graph graph;
  Witness witness;
};

// The run's graph is the last that the part has made. `find` looks for a run in another. The effort
// is bounded, and the result depends on nothing but the arguments.
RunInPart shortened(RunInPart run, ExploredPart& part,
                    const std::function<std::optional<Witness>(const Graph&)>& find, Job& job);

}  // namespace trawl
