#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/graph/explored_part.hpp"
#include "engine/logic/conditions.hpp"

namespace trawl {

// Evaluates some conditions of a formula in one state of a part after another.
class PartConditions {
 public:
  // The part and the formula must outlive it.
  PartConditions(ExploredPart& part, const Formula& formula, std::vector<Formula::NodeId> roots)
      : part_(part), formula_(formula), roots_(std::move(roots)) {}

  // Visits the state, which then has the first lane.
  const Conditions& read(StateId state) {
    ModelGraph& lazy = part_.lazy();
    const Arrows arrows = part_.visit(state);
    if (!conditions_ || lazy.model() != model_) {
      conditions_.emplace(*lazy.model(), formula_, roots_);
      model_ = lazy.model();
    }
    const auto step_of = [&](LabelId label) -> const Step& { return part_.step(label); };
    conditions_->clear();
    conditions_->add_state(lazy.packed(state), state == kInitialState);
    for (const Arrow& arrow : arrows) conditions_->add_edge(lazy.label(arrow), step_of);
    for (const LabelId cut : lazy.cuts(state)) conditions_->add_edge(cut, step_of);
    conditions_->evaluate();
    return *conditions_;
  }

 private:
  ExploredPart& part_;
  const Formula& formula_;
  std::vector<Formula::NodeId> roots_;
  ModelPtr model_;  // that the conditions read
  std::optional<Conditions> conditions_;
};

}  // namespace trawl
