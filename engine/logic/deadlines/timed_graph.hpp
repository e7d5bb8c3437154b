#pragma once

// The CTL operators with a deadline, on the graph of a model with time.
//
// A position of a path is the moment of a step, and a deadline counts from the position at which it
// is asked. `E[a U<=d b]` reaches b at a position at most d later. `EG<=d a` needs a path on which
// more than d passes, with a at all positions until then. So a finite path shows either, and one on
// which time stands still for ever shows neither. A dead state lasts for ever.

#include <memory>

#include "engine/graph/graph.hpp"
#include "engine/graph/state_set.hpp"
#include "engine/logic/labelling.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class TimedGraph {
 public:
  virtual ~TimedGraph() = default;

  // A chart's zones must have been split for the formula, as split_zones.hpp does. The steps that
  // were cut from the states of `cut_to_goal`, which may be null, count as leading to `b`.
  virtual StateSet exists_until(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                                double limit) const = 0;
  virtual StateSet exists_globally(const StateSet& a, double limit) const = 0;

  // Each makes the run go on from its end, where that operator holds, until it shows why.
  virtual void show_until(const StateSet& a, const StateSet& b, double limit,
                          Witness& run) const = 0;
  virtual void show_globally(const StateSet& a, double limit, Witness& run) const = 0;

  // Whether some timing of the run keeps to its spans.
  virtual bool allows(const Witness& run) const = 0;
};

[[noreturn]] void refuse_deadline_without_time();
// Throws InputError unless the model's graph tells how much time passes.
void require_time(const Model& model);

// Throws as require_time().
std::shared_ptr<const TimedGraph> timed_graph_of(const Graph& graph, Job& job);

inline StateId end_of(const Path& path, const Adjacency& graph) {
  return path.empty() ? kInitialState : graph.target(path.back());
}

}  // namespace trawl
