#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace trawl {

// What a model can tell whose steps may pass through a state: enter it, and leave it again before
// they come to rest. A statechart is such a model. It notes this as it makes its steps.
class PassingStates {
 public:
  enum class Stay : std::uint8_t { never_entered, only_passed, rested };

  virtual ~PassingStates() = default;

  // For a part of kind `state`, by the start and the steps that the model has made so far.
  virtual Stay stay_in(std::uint32_t part) const = 0;
  // True only if the model's structure rules out that the state is active at rest.
  virtual bool cannot_rest_in(std::uint32_t part) const = 0;
  // The parts of kind `state` that a condition for Model::predicate() asks about.
  virtual std::vector<std::uint32_t> states_in(std::string_view condition) const = 0;
};

}  // namespace trawl
