#pragma once

// Turns a solution of the equation into a run. The solution says how often each column fires but
// not in which order, so rules that have firings left are fired until none of them is enabled.

#include <cstdint>
#include <span>

#include "engine/symbolic/equation/allowance.hpp"
#include "engine/symbolic/equation/linear_goal.hpp"

namespace trawl::equation {

struct PlayedRun {
  RuleRun rules;
  // At its end: a bound's objective, or for a condition 1 if it holds and else 0.
  Int128 value = 0;
};

// Each `order` tries another one. For a bound, the run ends where the value was greatest.
PlayedRun play_out(const Incidence& net, const LinearGoal& goal, std::span<const double> firings,
                   unsigned order, Allowance& allowance, const Job& job);

}  // namespace trawl::equation
