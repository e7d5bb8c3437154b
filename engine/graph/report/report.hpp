#pragma once

// The standard report of CPN Tools (Jensen and Kristensen, "Coloured Petri Nets", 2009, chapter 7).
// Every state leads to a terminal component, which no run leaves. So there are home states only if
// there is one terminal component, and a transition is live if it fires in every terminal
// component.
//
// A restriction's cut counts as an enabled step that may lead anywhere. So only a terminal
// component without cuts is surely one, and it can refute that a state is home or a transition
// live, but nothing inside the restriction can show it.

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
  std::vector<StateId> dead_states;             // no step is enabled in them
  std::vector<std::uint32_t> unreached_states;  // parts that are not even entered in passing
  std::vector<std::uint32_t> dead_transitions;  // they are never enabled
  std::vector<std::uint32_t> live_transitions;  // from every state they can come to fire
  std::vector<Fairness> fairness;               // by transition; empty if no run is infinite
  // If not, the list is empty, and the answer lies behind the cuts.
  bool home_is_known = true, live_is_known = true;
};

Report make_report(const Graph& graph, Job& job);

// For Report::unreached_states. Both lists are by part.
std::vector<std::uint32_t> states_never_reached(const Outline& outline,
                                                const std::vector<bool>& entered,
                                                const std::vector<PartBounds>& bounds);

}  // namespace trawl
