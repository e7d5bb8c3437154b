#pragma once

// Boolean combinations of linear constraints, decided exactly by Z3. Z3's library is large, so it
// is opened when the first context is made, and not when the program starts. Z3 counts its own
// steps, and that count is its only limit, so a result does not depend on the clock.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/symbolic/equation/allowance.hpp"

struct _Z3_ast;
struct _Z3_context;

namespace trawl::equation {

// What solvers share. One thread uses it at a time.
using SolverContext = std::shared_ptr<_Z3_context>;

// Null if Z3 is not installed.
SolverContext open_solver_context();

// Any call may throw LimitReached for memory, after which the context must be dropped.
class LinearSolver {
 public:
  using Term = _Z3_ast*;  // valid for as long as its solver
  struct Multiple {
    std::int64_t factor;
    Term term;
  };
  enum class Numbers : std::uint8_t { reals, integers };

  // All three must outlive it.
  LinearSolver(const SolverContext& context, Numbers numbers, Allowance& allowance, const Job& job);
  ~LinearSolver();

  Term variable();
  Term sum(std::span<const Multiple> terms);
  Term at_most(Term term, std::int64_t limit);
  Term at_least(Term term, std::int64_t limit);
  Term all_of(std::span<const Term> conditions);
  Term any_of(std::span<const Term> conditions);
  void require(Term condition);

  // Whether there is a solution, in which `assumed` holds too if it is given. None if the allowance
  // runs out first, and then the solver must not be used again.
  std::optional<bool> solve(Term assumed = nullptr);
  // A variable's value in the last solution, rounded.
  double value(Term variable);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trawl::equation
