#pragma once

// Reads the sizes of a state space off the diagram of a reduced net. States are paths, each
// weighted with the markings that it stands for. Edges are pairs of a path and a rule that it
// enables, and one sweep down the levels counts them for all rules. Bounds on tokens are longest
// paths.

#include "engine/symbolic/counting/reduction.hpp"
#include "engine/symbolic/diagrams/paths.hpp"
#include "engine/symbolic/diagrams/saturation.hpp"

namespace trawl::counting {

// As a search of the model would count them.
struct NetFigures {
  diagrams::BigCount states, edges, deadlocks;
  diagrams::BigCount most_in_place, most_per_marking;
};

// `reachable` holds the markings of the net's reduction. Throws LimitReached.
NetFigures figures_of(const PlainNet& net, const Reduction& reduction, diagrams::Diagram& reachable,
                      Job& job);

}  // namespace trawl::counting
