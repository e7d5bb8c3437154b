#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/search/step_chooser.hpp"
#include "engine/support/random.hpp"

namespace trawl {

// One seeded random run of a model. Steps are chosen by their weights or rates where they have
// them, and otherwise evenly.
class Simulation {
 public:
  Simulation(ModelPtr model, std::uint64_t seed);

  // Takes a step, unless the state is dead or all its steps have the weight 0.
  std::optional<StepId> advance();
  bool is_dead() { return walker_.edges().size() == 0 && !is_cut(); }
  // Whether a restriction has left the state no step.
  bool is_cut() { return walker_.edges().size() == 0 && !walker_.edges().cuts.empty(); }

  const Model& model() const { return *walker_.model(); }
  StateView state() const { return walker_.state(); }
  std::string state_name() const { return model().state_name(walker_.state()); }

 private:
  Walker walker_;
  Random random_;
  StepChooser chooser_;
};

}  // namespace trawl
