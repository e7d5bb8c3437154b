#pragma once

// The standard report of CPN Tools (Jensen and Kristensen, "Coloured Petri Nets", 2009, chapter 7).
// Every state leads to a terminal component, which no run leaves. So there are home states only if
// there is one terminal component, and a transition is live if it fires in every terminal
// component.

#include <cstdint>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/report/bounds.hpp"
#include "engine/graph/report/fairness.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// What the standard report of CPN Tools says about a state space. All lists are in increasing
// order.
struct Report {
  std::uint64_t components = 0, crossing_edges = 0;
  std::vector<PartBounds> bounds;               // by part
  std::vector<StateId> home_states;             // every state can reach them
  std::vector<StateId> dead_states;             // no edge leaves them
  std::vector<std::uint32_t> unreached_states;  // parts that are not even entered in passing
  std::vector<std::uint32_t> dead_transitions;  // they never fire
  std::vector<std::uint32_t> live_transitions;  // from every state they can come to fire
  std::vector<Fairness> fairness;               // by transition; empty if no run is infinite
};

Report make_report(const Graph& graph, Job& job);

}  // namespace trawl
