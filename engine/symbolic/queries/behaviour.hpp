// What the standard report asks of a net, read off the diagram of its reachable markings.
//
// Home markings and live rules lie in the terminal components. To find one, the markings that lead
// to some marking are taken away until nothing else is left. What remains each time has no way out,
// so the last of those markings is in a terminal component, and all that it reaches is that
// component.
#pragma once

#include <span>
#include <vector>

#include "engine/symbolic/diagrams/paths.hpp"
#include "engine/symbolic/queries/diagram_check.hpp"

namespace trawl::diagrams {

// Of each sum of places, over all reachable markings. All three throw LimitReached.
std::vector<SumOnDiagram::Range> ranges_of(std::span<const Sum> sums, Diagram& diagram, Job& job);

// By rule: whether it can fire in some reachable marking.
std::vector<bool> rules_that_fire(DiagramQueries& queries, Job& job);

struct Recurrence {
  BigCount home_markings;
  // By group: whether one of its rules can come to fire from every marking.
  std::vector<bool> is_live;
};
// Each group lists rules in increasing order.
Recurrence find_recurrence(DiagramQueries& queries, std::span<const RuleRun> groups, Job& job);

}  // namespace trawl::diagrams
