#pragma once

// Deadlines on a timed net. All steps from a state happen at one moment, the first at which any is
// ready, so each state has one waiting time. The earliest time to a goal is then a shortest path
// (Dijkstra), and the longest time within a set a longest path over its components, as in
// Laroussinie, Markey and Schnoebelen, "Efficient timed model checking for discrete-time systems",
// 2006. Neither takes longer for a later deadline.

#include <vector>

#include "engine/logic/deadlines/timed_graph.hpp"

namespace trawl {

class TimedNet final : public TimedGraph {
 public:
  TimedNet(Graph graph, Job& job);

  StateSet exists_until(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                        double limit) const override;
  StateSet exists_globally(const StateSet& a, double limit) const override;
  void show_until(const StateSet& a, const StateSet& b, double limit, Witness& run) const override;
  void show_globally(const StateSet& a, double limit, Witness& run) const override;
  bool allows(const Witness& /*run*/) const override { return true; }

  // Infinite in a dead state.
  double wait(StateId state) const { return waits_[state]; }
  // The greatest sum of waits that keeps the deadline. With real times it leaves room for rounding,
  // so that 0.1 and 0.2 take no longer than 0.3.
  double with_rounding(double limit) const;

 private:
  // By state. The first is infinite where it is above the limit.
  std::vector<double> earliest(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                               double limit) const;
  std::vector<double> longest(const StateSet& a) const;

  Graph graph_;
  Job& job_;
  std::vector<double> waits_;     // by state
  double longest_real_wait_ = 0;  // of those that are no whole numbers
};

}  // namespace trawl
