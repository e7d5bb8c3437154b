#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/state_set.hpp"
#include "engine/model/formula.hpp"

namespace trawl {

class TimedGraph;

// A run from kInitialState.
struct Witness {
  // The time from one position to another, where a position counts the steps before it. One that
  // overruns its limit does so only in its last wait, which may come after the last step.
  struct Span {
    std::size_t from, to;
    double limit;
    bool overruns;  // if not, it keeps the limit
  };

  Path path;
  std::optional<std::size_t> loop_start;  // the edges from this one on repeat for ever
  bool shortest = true;                   // false if a shorter run may show the same
  std::vector<Span> spans = {};           // the deadlines that the run's timing must show
};

// Where a formula and its parts hold in a graph. CtlChecker makes one.
class Labelling {
 public:
  const Formula& formula() const { return formula_; }

  const StateSet& states() const { return sets_[formula_.root()]; }
  bool holds(StateId state) const { return states().contains(state); }
  // In every initial state.
  bool holds() const { return holds(deciding_start_); }
  // The first initial state in which the formula fails, or else the first of all.
  StateId deciding_start() const { return deciding_start_; }

  // These two know the root, the temporal nodes and their operands.
  const StateSet& states_of(Formula::NodeId node) const { return sets_[node]; }
  bool node_holds(Formula::NodeId node, StateId state) const { return sets_[node].contains(state); }

  // An exists_path is sought only from the starts, and its set says nothing of other states.
  const Witness& run_of(Formula::NodeId node) const { return runs_.at(node); }
  // Only for a formula with an exists_until or exists_globally that has a deadline.
  const TimedGraph& timed_graph() const { return *timed_; }

 private:
  friend class CtlChecker;

  Formula formula_;
  std::vector<StateSet> sets_;  // by node
  std::map<Formula::NodeId, Witness> runs_;
  std::shared_ptr<const TimedGraph> timed_;
  StateId deciding_start_ = kInitialState;
};

}  // namespace trawl
