#pragma once

// Linear constraints that every reachable marking meets, in a solver. They are added only when a
// solution breaks them, so a proof about one corner of a huge net sees only that corner. The
// unknowns are changes from the initial marking, which makes zero a solution, and so keeps what is
// not forced small.

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "engine/symbolic/equation/lemmas.hpp"
#include "engine/symbolic/equation/linear_goal.hpp"
#include "engine/symbolic/equation/linear_solver.hpp"

namespace trawl::equation {

// From the weakest and cheapest on.
enum class Strength : std::uint8_t { flows, real_firings, whole_firings };

// The constraints that a goal has needed so far. The next solver starts from them.
struct Learned {
  std::set<std::uint32_t> flows, rows;
  std::set<Lemma> lemmas;
};

class Relaxation {
 public:
  // All must outlive it.
  Relaxation(const Incidence& net, std::span<const Flow> flows, Strength strength, Learned& learned,
             LinearSolver& solver, Allowance& allowance);

  LinearSolver::Term condition(const LinearGoal& goal);
  LinearSolver::Term at_most(const SparseVector& weights, std::int64_t limit);

  // Reads the solver's solution. These two then add constraints that it breaks, and say whether
  // there were any.
  void read_solution();
  bool add_broken_equations();
  bool add_broken_lemmas();

  // By column. All are zero at the strength of flows.
  const std::vector<double>& firings() const { return firings_; }

 private:
  using Term = LinearSolver::Term;

  Term firing(std::uint32_t column);
  // Declares the place if it is new, with its row unless only flows are used.
  Term change(std::uint32_t place);
  Term weighted_change(const SparseVector& weights);
  void require(const Flow& flow);
  void require(const Lemma& lemma);
  bool add_broken_flows();
  bool add_broken_rows();
  bool add(const std::vector<Lemma>& lemmas);

  const Incidence& net_;
  std::span<const Flow> flows_;
  bool has_firings_;
  Learned& learned_;
  LinearSolver& solver_;
  Allowance& allowance_;
  std::vector<Term> firing_, change_;                 // by column and by place; null until needed
  std::vector<std::pair<std::uint32_t, Term>> lost_;  // to resets, with the place
  std::vector<double> firings_, changes_;
};

}  // namespace trawl::equation
