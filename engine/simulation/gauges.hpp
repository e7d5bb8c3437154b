#pragma once

#include <cstdint>

#include "engine/logic/reward.hpp"
#include "engine/model/model.hpp"
#include "engine/model/random_run.hpp"

namespace trawl::simulation {

// Builds the gauges of whole conditions and rewards from those that a run has for their atoms.
class GaugeMaker {
 public:
  // All three must outlive the gauges. `steps` is the number that the run has taken.
  GaugeMaker(const Model& model, RandomRun& run, const std::uint64_t& steps)
      : model_(model), run_(run), steps_(steps) {}

  // These throw InputError.
  Gauge of_condition(const Formula& condition) const;
  GaugedReward of_reward(const Reward& reward) const;

 private:
  Gauge of_node(const Formula& formula, Formula::NodeId root) const;
  Gauge of_atom(const Formula::Node& atom) const;
  Gauge of_sum(const Sum& sum) const;
  Gauge of_last_step(const ActionIndex& actions) const;
  Gauge of_entering(std::uint32_t part) const;

  const Model& model_;
  RandomRun& run_;
  const std::uint64_t& steps_;
};

}  // namespace trawl::simulation
