#pragma once

// In the graph of a model with timers, a state stands for a zone of points in time, and has an edge
// if any of its points can take that step. Every path is then a real run, so what can be reached is
// exact. A question about each point, such as whether a goal can still be reached, is not: some of
// a zone's points may have missed their chance. This class splits the states until their points
// agree on one such question, and no further. A coarsest bisimulation (Tripakis and Yovine,
// "Analysis of timed systems using time-abstracting bisimulations", 2001) would serve all questions
// at once, but for a short timer beside a long one its size goes by the square of their ratio.
//
// A fixed point, computed backwards on unions of zones, gives the points at which the answer is
// yes. The graph is then built again from the start, with each zone cut along those. A point is
// the moment of a step, and a step includes the wait before it.
//
// A deadline adds a stopwatch to the zones of that fixed point, as in Henzinger, Nicollin, Sifakis
// and Yovine, "Symbolic model checking for real-time systems", 1994.
//
// Invariant: each point of an edge's target comes from a point of its source.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/state_set.hpp"
#include "engine/model/zone.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The most timers that run at once. With one, all points of a state have the same future. Throws
// InputError if the steps' timings do not fit together, as in a damaged file.
std::size_t most_timers_in(const Graph& graph);

class ZonedGraph {
 public:
  using Points = std::vector<Zone>;  // their union

  // The graph must be whole. It may be the graph() of another, whose zones it then keeps.
  ZonedGraph(Graph graph, Job& job);

  // Its steps and labels are those of the first graph, and so are its states' names.
  const Graph& graph() const { return graph_; }
  bool is_split() const { return is_split_; }
  // The state of the first graph of which this one is a part.
  StateId origin(StateId state) const { return origins_[state]; }
  bool has_timers(StateId state) const { return zones_[state].timers() != 0; }

  // Each makes the points of every state agree: on whether such a step can come next; on EX a; on
  // E [a U b]; on EG a. It returns whether graph() has changed, which outdates all sets of states.
  bool split_by_step(const std::function<bool(const Step&)>& is_wanted);
  bool split_by_next(const StateSet& a);
  bool split_by_until(const StateSet& a, const StateSet& b);
  bool split_by_globally(const StateSet& a);
  // Likewise on whether such an edge can come next; on whether they are among these, by state.
  bool split_by_edge(const std::function<bool(EdgeId)>& is_wanted);
  bool split_along(std::span<const Points> wanted);

  // By state, the points from which a path through `a` reaches `b` within the limit, or takes a
  // step that was cut from a state of `cut_to_goal`, which may be null.
  std::vector<Points> reaching_within(const StateSet& a, const StateSet& b,
                                      const StateSet* cut_to_goal, Duration limit) const;
  // Those from which a path stays in `a` until the limit has passed.
  std::vector<Points> outlasting(const StateSet& a, Duration limit) const;
  // The states that are entered at such points, if the points of each agree. Of the initial state
  // only the start counts.
  StateSet states_entered_at(std::span<const Points> wanted) const;

  const Zone& zone(StateId state) const { return zones_[state]; }
  const Timing& timing_of(EdgeId edge) const { return timings_[graph_.label(edge)]; }
  // The one point at which all runs begin.
  Zone start() const;
  // Lets time pass and takes the edge. Returns false if none of the points can. They may have
  // stopwatches.
  bool follow(EdgeId edge, Zone& points) const;

 private:
  enum class Watching : std::uint8_t { nothing, goal, overrun };

  template <class Test>
  std::vector<Points> points_before(const Test& is_wanted) const;
  template <class Test>
  void add_before_cuts(const Test& is_wanted, std::vector<Points>& wanted) const;
  // Adds the points of the source from which the step leads into `after`. False if none is new.
  bool add_before(StateId source, const Timing& step, Zone after, Points& points) const;
  // Adds the points from which a path through `a` leads to `wanted`.
  void spread_back(const StateSet& a, std::vector<Points>& wanted) const;
  // The same graph, with a stopwatch in each zone that shows any time up to the limit.
  ZonedGraph with_stopwatch(Watching watching, Duration limit) const;

  Graph graph_;
  Job& job_;
  std::vector<Timing> timings_;  // by label
  std::vector<Zone> zones_;      // by state: at least the points at which it can be entered
  std::vector<StateId> origins_;
  bool is_split_ = false;
  Watching watching_ = Watching::nothing;
};

}  // namespace trawl
