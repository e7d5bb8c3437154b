#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "engine/logic/trace.hpp"
#include "engine/model/formula.hpp"

namespace trawl {

// What is known of a goal, which is a condition on one state or a bound, without a search of all
// states. It may be nothing.
struct Proof {
  // No state has a greater value. For a condition it is minus infinity: no state meets it.
  std::optional<double> ceiling;
  // Some state meets the condition, or has the value `ceiling`.
  bool is_reached = false;
  // To that state; a shorter one may exist. None if it is not wanted, or too long to show.
  std::optional<Trace> trace = {};
  std::string method = {};  // for the user

  bool is_settled() const { return is_reached || ceiling == -HUGE_VAL; }

  // Keeps the better of what both know.
  void add(Proof other) {
    const bool is_lower = other.ceiling && (!ceiling || *other.ceiling < *ceiling);
    if (is_settled() || (!is_lower && !other.is_reached)) return;
    if (!is_lower) other.ceiling = ceiling;
    *this = std::move(other);
  }
};

struct OpenGoal {
  Formula::NodeId node;
  Formula formula;
  Proof* proof;
};

}  // namespace trawl
