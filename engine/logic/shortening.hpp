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

// Shortens a witness, as support/shorten.hpp says. The run's graph is the last that the part has
// made. `find` looks for a run in another. The effort is bounded, and the result depends on nothing
// but the arguments.
RunInPart shortened(RunInPart run, ExploredPart& part,
                    const std::function<std::optional<Witness>(const Graph&)>& find,
                    std::size_t most_steps, Job& job);

}  // namespace trawl
