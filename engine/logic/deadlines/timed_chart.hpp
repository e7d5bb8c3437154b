#pragma once

// Deadlines on a chart with timers. ZonedGraph finds the points at which each operator holds. A run
// is found forwards, breadth first, with a stopwatch in its zones. It starts from just the points
// at which the run so far can end.

#include <optional>
#include <vector>

#include "engine/graph/zoned_graph.hpp"
#include "engine/logic/deadlines/timed_graph.hpp"

namespace trawl {

// A deadline of a chart, which a formula gives in milliseconds.
Duration as_duration(double limit);

class TimedChart final : public TimedGraph {
 public:
  TimedChart(Graph graph, Job& job) : zoned_(std::move(graph), job), job_(job) {}

  StateSet exists_until(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                        double limit) const override;
  StateSet exists_globally(const StateSet& a, double limit) const override;
  void show_until(const StateSet& a, const StateSet& b, double limit, Witness& run) const override;
  void show_globally(const StateSet& a, double limit, Witness& run) const override;
  bool allows(const Witness& run) const override { return points_after(run).has_value(); }

 private:
  // The run's spans must not overlap, and all must be kept.
  std::optional<Zone> points_after(const Witness& run) const;
  // Makes the run go on through `a` to a goal within the limit, and returns the points there, with
  // the stopwatch. For a run that overruns, a later point is as good as an earlier one.
  template <class IsGoal>
  Zone go_to_goal(const StateSet& a, Duration limit, bool overruns, const IsGoal& is_goal,
                  Witness& run) const;

  ZonedGraph zoned_;
  Job& job_;
};

}  // namespace trawl
