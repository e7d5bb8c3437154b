#pragma once

#include <optional>
#include <string>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

struct GraphOrShortfall {
  std::optional<Graph> graph;
  std::string shortfall = {};  // why there is none
};

// The whole graph. It is given up only once the model is proved infinite, a diagram shows that it
// cannot fit, or the memory runs out. Under the explicit engine or a restriction that is a limit,
// and the symbolic engine does not try.
GraphOrShortfall graph_for_pairs(const ModelPtr& model, Job& job);

}  // namespace trawl
