#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/logic/ctl.hpp"
#include "engine/logic/witness.hpp"
#include "engine/testing/criterion.hpp"
#include "engine/testing/test_graph.hpp"

namespace trawl {

class Runs;

// The model's own requirements and then the user's, merged by id.
std::vector<Requirement> all_requirements(const Outline& outline, const TestOptions& options);

// For a condition on one state, alone or under EF: that condition.
std::optional<Formula::NodeId> condition_to_reach(const Formula& formula);

// A test takes one start, so that is enough for a witness.
bool holds_in_a_start(const Labelling& labelling, const Graph& graph);

// What a formula of a requirement asks of the model: a condition asks to be reached.
Formula as_asked(Formula formula);

// What a test must do to cover a goal of RequirementGoals by one of its formulas: visit one of
// certain states, take one of certain edges if the formula speaks of the last step, or begin with a
// witness.
class CoverageCondition {
 public:
  CoverageCondition(const Graph& graph, const Requirement& requirement, CtlChecker& checker,
                    Job& job);

  bool names_states() const { return states_ || !edges_.empty(); }
  // Only by a condition that the state alone decides.
  bool met_in(StateId state) const { return states_ && states_->contains(state); }
  bool met_at_start() const { return at_start_ || met_in(kInitialState); }
  bool met_along(EdgeId edge) const {
    return met_in(graph_.target(edge)) || (!edges_.empty() && edges_[edge]);
  }

  // A run for each formula that holds and that no single state shows, if one fits.
  std::vector<Path> witnesses(const TestGraph& test_graph) const;
  // It tells all that met_in() does not.
  bool witnessed_by(Walk walk) const;
  // In any way.
  bool met_by(const Runs& runs) const;

 private:
  struct Search {
    bool occurs_in(const Runs& runs) const;

    WitnessSearch witnesses;
    std::shared_ptr<const LastStepGraph> last_step;  // that it runs on, if not the model's graph
  };

  bool witnessed_by(const Runs& runs) const;
  void add_condition(const StateSet& states, const LastStepGraph* last_step);

  Adjacency graph_;
  std::optional<StateSet> states_;
  std::vector<bool> edges_;
  bool at_start_ = false;
  std::vector<Search> searches_;  // for the formulas that only a whole run shows
};

std::vector<CoverageCondition> coverage_conditions(const Graph& graph,
                                                   const std::vector<Requirement>& requirements,
                                                   Job& job);

// As for formulas: a graph on which those of the requirements are exact, unless they speak of the
// last step.
Graph split_zones_for(const Graph& graph, const std::vector<Requirement>& requirements, Job& job);

}  // namespace trawl
