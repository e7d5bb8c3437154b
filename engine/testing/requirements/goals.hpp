#pragma once

// Turns requirements into goals that a run can show, for making a suite and for measuring one.
//
// A transition, a condition and a formula about some path are goals as they are. A formula about
// all paths is a claim: no run shows that it holds, so the checker decides that. The goals of a
// claim are its exercises (exercises.hpp), and a suite covers it if it is proved and the suite has
// them all. An open claim gets tests but is not covered. A false or a vacuous one gets none.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "engine/logic/check.hpp"
#include "engine/testing/criterion.hpp"
#include "engine/testing/violations.hpp"

namespace trawl {

class CtlChecker;

class RequirementGoals {
 public:
  // Gives the verdicts and their unmet premises. Only an exact verdict proves a claim.
  using Checker = std::function<Answers(const std::vector<Question>&)>;

  // On a graph that is taken for the whole model.
  RequirementGoals(const Graph& graph, const TestOptions& options, Job& job);
  // With only the beginning of the model's graph, or none. The goals then keep their witnesses in
  // any larger part, and a claim whose response lies beyond the beginning is open.
  RequirementGoals(const Outline& outline, const TestOptions& options, const Checker& checker,
                   const Graph* beginning, Job& job);

  // The given options, with goals as their requirements. The first size() of those have the ids of
  // all_requirements().
  const TestOptions& options() const { return options_; }
  std::size_t size() const { return size_; }
  const std::string& id(std::size_t requirement) const {
    return options_.requirements[requirement].id;
  }

  // By requirement, from whether each goal is covered.
  std::vector<bool> covered(const std::vector<bool>& by_goal) const;
  // The requirement that a goal serves.
  std::size_t requirement_of(std::size_t goal) const {
    return goal < size_ ? goal : served_[goal - size_];
  }
  // Whether the goal with the requirement's own id is the only way to cover it.
  bool has_one_goal(std::size_t requirement) const;
  // Whether a suite that does not cover the requirement might do so if more were known.
  bool has_open_claim(std::size_t requirement) const;

  // The requirements that have only claims, of which one holds vacuously and the rest fail.
  const std::vector<Vacuity>& vacuous() const { return vacuous_; }
  // Those that have only claims, each with a counterexample from the checker.
  const std::vector<Violation>& violations() const { return violations_; }

 private:
  // A claim whose goals stand by themselves, from `first` up to `last`.
  struct Claim {
    std::size_t requirement, first, last;
    bool is_proved;
  };

  void add_claims(const Checker& checker, const Graph* explored, Job& job);
  void add_goals(std::size_t requirement, const Question& claim, bool is_proved,
                 CtlChecker* explored);
  void add_claim(std::size_t requirement, std::vector<Formula> goals, bool is_proved);

  TestOptions options_;
  std::size_t size_ = 0;
  bool is_whole_ = true;  // the graph
  std::vector<std::size_t> served_;
  std::vector<Claim> claims_;
  std::vector<Vacuity> vacuous_;
  std::vector<Violation> violations_;
};

// For a report. None of them rests on a restriction or on a guess about the model's inputs.
std::vector<Vacuity> find_vacuous(const Graph& graph, const TestOptions& options, Job& job);

}  // namespace trawl
