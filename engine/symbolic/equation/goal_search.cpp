#include "engine/symbolic/equation/goal_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace trawl::equation {

struct GoalSearch::Attempt {
  LinearSolver& solver;
  Relaxation relaxation;
  Allowance& allowance;
  const Job& job;
};

GoalSearch::GoalSearch(const LinearNet& net, LinearGoal goal) : net_(net), goal_(std::move(goal)) {
  const petri::Marking& initial = net.incidence.rules.initial;
  if (goal_.objective) {
    floor_ = best_.value = weighted_sum(*goal_.objective, initial);
    finished_ = floor_ < -kLargestNumber || floor_ >= kLargestNumber;
    if (const std::optional<Int128> most = net.limits.greatest(*goal_.objective);
        most && !finished_)
      lower_ceiling(*most);
  } else {
    ceiling_ = goal_.is_false() ? 0 : 1;
    best_.value = goal_.holds(initial) ? 1 : 0;
  }
}

void GoalSearch::lower_ceiling(Int128 value) {
  if (value < ceiling_.value_or(kLargestNumber)) ceiling_ = value;
}

void GoalSearch::advance(const SolverContext& context, Allowance& allowance, const Job& job) {
  using Numbers = LinearSolver::Numbers;
  while (!is_finished() && !allowance.is_spent()) {
    const bool whole = strength_ == Strength::whole_firings;
    LinearSolver solver(context, whole ? Numbers::integers : Numbers::reals, allowance, job);
    Attempt attempt{solver,
                    {net_.incidence, net_.flows, strength_, learned_, solver, allowance},
                    allowance,
                    job};
    if (!goal_.objective) solver.require(attempt.relaxation.condition(goal_));
    const std::optional<bool> solved =
        goal_.objective ? find_ceiling(attempt) : has_solution(attempt, nullptr, true);
    if (!solved) return;
    if (!*solved && !goal_.objective) ceiling_ = 0;

    if (strength_ == Strength::flows) {
      strength_ = Strength::real_firings;
    } else {
      strength_ = Strength::whole_firings;
      finished_ = std::ranges::all_of(attempt.relaxation.firings(),
                                      [](double count) { return std::trunc(count) == count; });
    }
    floor_ = best_.value;
    stride_ = 0;
  }
}

std::optional<bool> GoalSearch::has_solution(Attempt& attempt, LinearSolver::Term assumed,
                                             bool plays) {
  constexpr unsigned kOrders = 16;
  plays = plays && strength_ != Strength::flows;
  while (true) {
    const std::optional<bool> solved = attempt.solver.solve(assumed);
    if (solved != true) return solved;
    attempt.relaxation.read_solution();
    if (attempt.relaxation.add_broken_equations()) continue;
    // A solution that breaks a lemma may meet the goal without the firings that are to blame.
    if (plays) play(attempt, 0, 1);
    if (!is_finished() && attempt.relaxation.add_broken_lemmas()) continue;
    if (plays) play(attempt, 1, kOrders);
    if (attempt.allowance.is_spent() && !is_finished()) return std::nullopt;
    return true;
  }
}

// Tries the ceiling first, which is often reached. Then it doubles its stride up from the floor,
// and halves the rest.
std::optional<bool> GoalSearch::find_ceiling(Attempt& attempt) {
  const SparseVector opposite = negated(*goal_.objective);
  while (!is_finished()) {
    const Int128 top = ceiling_.value_or(kLargestNumber);
    const Int128 tried =
        stride_ == 0 || floor_ >= top ? top : floor_ + std::min(stride_, (top - floor_ + 1) / 2);
    const std::optional<bool> solved = has_solution(
        attempt, attempt.relaxation.at_most(opposite, -static_cast<std::int64_t>(tried)),
        tried == top);
    if (!solved || (*solved && tried == top)) return solved;
    if (*solved) floor_ = tried;
    if (!*solved) lower_ceiling(tried - 1);
    stride_ = std::clamp<Int128>(2 * stride_, 1, kLargestNumber);
  }
  return false;
}

void GoalSearch::play(Attempt& attempt, unsigned first_order, unsigned end_order) {
  for (unsigned order = first_order; order < end_order && !is_finished(); ++order) {
    PlayedRun run = play_out(net_.incidence, goal_, attempt.relaxation.firings(), order,
                             attempt.allowance, attempt.job);
    if (run.value > best_.value) best_ = std::move(run);
  }
}

}  // namespace trawl::equation
