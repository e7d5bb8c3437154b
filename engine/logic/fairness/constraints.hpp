#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/named_input.hpp"
#include "engine/model/outline.hpp"

namespace trawl {

// What a step may do: fire one of some transitions, or, if none is listed, take an input.
struct Action {
  std::vector<std::uint32_t> transitions;
  std::string input = {};

  bool is_taken_by(const Step& step) const {
    if (transitions.empty()) return has_input(step, input);
    return std::ranges::find_first_of(step.transitions, transitions) != step.transitions.end();
  }
};

// An infinite path is fair if it takes each weak action again and again unless that is disabled
// again and again, and each strong action unless that is disabled from some point on. A path that
// ends in a dead state is fair.
struct FairnessConstraints {
  std::vector<Action> weak, strong;
};

}  // namespace trawl
