#pragma once

// Decides one goal by ever stronger relaxations, as Thierry-Mieg (2020) does: the flows, the
// equation in the reals, and the equation in the integers. A relaxation without a solution refutes
// the goal. A solution is played out, and if that fails, it is excluded by a lemma or left to the
// next relaxation. A bound is a series of conditions "at least k".

#include <optional>
#include <vector>

#include "engine/symbolic/equation/play_out.hpp"
#include "engine/symbolic/equation/relaxation.hpp"

namespace trawl::equation {

// What all goals on one net share.
struct LinearNet {
  // The allowance is for the flows.
  LinearNet(const petri::Rules& rules, Allowance& allowance, const Job& job)
      : incidence(rules, job),
        flows(find_flows(incidence, allowance, job)),
        limits(incidence, flows) {}

  Incidence incidence;
  std::vector<Flow> flows;
  TokenLimits limits;
};

class GoalSearch {
 public:
  // The net must outlive it. It concludes at once what needs no solver.
  GoalSearch(const LinearNet& net, LinearGoal goal);

  // Starts a new solver from what has been learned, so a greater allowance is needed to get
  // further.
  void advance(const SolverContext& context, Allowance& allowance, const Job& job);
  // More work would tell no more.
  bool is_finished() const { return finished_ || (ceiling_ && *ceiling_ <= best_.value); }

  const LinearGoal& goal() const { return goal_; }
  // No run has a greater value, in the sense of PlayedRun.
  std::optional<Int128> ceiling() const { return ceiling_; }
  void lower_ceiling(Int128 value);
  const PlayedRun& best() const { return best_; }

 private:
  struct Attempt;
  // These give none if the allowance runs out.
  std::optional<bool> has_solution(Attempt& attempt, LinearSolver::Term assumed, bool plays);
  std::optional<bool> find_ceiling(Attempt& attempt);
  void play(Attempt& attempt, unsigned first_order, unsigned end_order);

  const LinearNet& net_;
  LinearGoal goal_;
  Strength strength_ = Strength::flows;
  Learned learned_;
  bool finished_ = false;
  std::optional<Int128> ceiling_;
  PlayedRun best_;
  // For a bound, at this strength: a value that has a solution, and how far above it to try next.
  // The stride is zero until the ceiling itself has been tried.
  Int128 floor_ = 0, stride_ = 0;
};

}  // namespace trawl::equation
