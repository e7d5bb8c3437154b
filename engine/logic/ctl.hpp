#pragma once

// CTL model checking by labelling (Clarke, Emerson and Sistla, "Automatic verification of
// finite-state concurrent systems using temporal logic specifications", 1986). Each node of the
// formula gets the set of states in which it holds, after its operands have theirs. EU is a least
// fixed point that grows backwards from the goal. EG is a greatest fixed point that drops the
// states whose edges all leave the set; a dead state stays, since a path may end there. Under
// fairness, EG keeps only the states that lead to a fair cycle or a dead state. An LTL formula is
// one more operator: see ltl/product.hpp.

#include <memory>
#include <optional>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/paths.hpp"
#include "engine/graph/state_set.hpp"
#include "engine/logic/labelling.hpp"
#include "engine/logic/last_step_graph.hpp"
#include "engine/logic/witness.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The greatest parts of the formula that speak of one state alone.
std::vector<Formula::NodeId> conditions_in(const Formula& formula);

// Checks formulas on one graph, each in time proportional to its size times the graph's.
class CtlChecker {
 public:
  CtlChecker(Graph graph, Job& job);

  const Graph& graph() const { return graph_; }

  // The checker whose graph tells all that the formula asks. That is this one, unless the formula
  // speaks of the last step. It lasts until the next call.
  CtlChecker& for_formula(const Formula& formula);
  // Likewise, and with the zones of a timed model split as the formula needs. Its graph has the
  // runs of the model's, but other numbers.
  CtlChecker& for_verdict(const Formula& formula);
  // How the graph of such a further checker lies over the model's. Null for any other.
  const std::shared_ptr<const LastStepGraph>& last_step() const { return last_step_; }

  // Throws InputError as passed_states.hpp says.
  Labelling check(const Formula& formula);
  // As check(), for a verdict on the model. Throws InputError if the verdict depends on a start
  // that the model's file leaves open.
  Labelling judge(const Formula& formula);

  std::optional<Witness> witness(const Labelling& labelling) {
    return witness_of(labelling, graph_, job_);
  }

 private:
  void label_conditions(Labelling& labelling);
  StateSet exists_next(const StateSet& a);
  StateSet exists_until(const StateSet& a, const StateSet& b);
  StateSet exists_globally(const StateSet& a);
  StateSet exists_fair_path(const StateSet& inside, const FairnessConstraints& fairness);
  void label_start_of_run(Labelling& labelling, Formula::NodeId node);
  const Predecessors& predecessors();

  Graph graph_;
  std::vector<StateId> starts_;
  Job& job_;
  std::optional<Predecessors> predecessors_;
  std::shared_ptr<const TimedGraph> timed_;  // made for the first deadline
  std::shared_ptr<const LastStepGraph> last_step_;
  std::unique_ptr<CtlChecker> further_;
};

}  // namespace trawl
