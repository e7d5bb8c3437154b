#include "engine/testing/requirements/goals.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/exercises.hpp"
#include "engine/testing/requirements/status.hpp"

namespace trawl {
namespace {

// A goal with a premise is asked too, since it may be vacuous.
bool needs_verdict(const Formula& formula) { return is_claim(formula) || formula.premises; }

RequirementGoals::Checker checker_on(const Graph& graph, Job& job) {
  return [&](const std::vector<Question>& questions) {
    CtlChecker checker(graph, job);
    const auto verdicts = [&](const std::vector<Question>& asked) {
      Answers answers;
      for (const auto& [name, formula] : asked)
        answers.list.push_back({.holds = checker.for_verdict(formula).judge(formula).holds()});
      return answers;
    };
    Answers answers = verdicts(questions);
    find_unmet_premises(questions, answers, verdicts);
    return answers;
  };
}

bool has_witness(const Formula& goal, CtlChecker& plain) {
  CtlChecker& checker = plain.for_verdict(goal);
  const Labelling labelling = checker.check(goal);
  // Any start serves for a condition.
  return has_entry(checker.graph()) && condition_to_reach(goal)
             ? !labelling.states().members().empty()
             : labelling.holds();
}

std::vector<Formula> goals_of(const Question& claim, std::optional<CtlChecker>& explored) try {
  if (!is_claim(claim.formula)) return {claim.formula};
  std::vector<Formula> goals;
  for (Exercise& exercise : exercises_of(claim.formula)) {
    const bool responds = explored && has_witness(exercise.with_response, *explored);
    const Formula& goal = responds ? exercise.with_response : exercise.premise_alone;
    goals.push_back(goal.part(condition_to_reach(goal).value_or(goal.root())));
  }
  return goals;
} catch (const InputError& error) {
  throw InputError(fmt::format("'{:.200}': {}", claim.name, error.what()));
}

}  // namespace

RequirementGoals::RequirementGoals(const Graph& graph, const TestOptions& options, Job& job)
    : RequirementGoals(graph.outline(), options, checker_on(graph, job), &graph, job) {}

RequirementGoals::RequirementGoals(const Outline& outline, const TestOptions& options,
                                   const Checker& checker, const Graph* explored, Job& job)
    : options_(options) {
  std::vector<Requirement>& goals = options_.requirements = all_requirements(outline, options);
  size_ = goals.size();
  std::vector<Question> claims;
  std::vector<std::size_t> first_claims{0};  // by requirement, and then their number
  std::vector<bool> violable;
  for (Requirement& requirement : goals) {
    violable.push_back(can_be_violated(requirement));
    for (const Formula& formula : requirement.formulas) {
      if (formula.has_deadlines() && !is_claim(formula) && has_timers(outline)) {
        throw InputError(fmt::format(
            "'{:.200}': a chart's test cannot be made to keep a deadline. Leave the deadline out of "
            "this goal, or get its run, with the waits, from 'check -o'",
            requirement.id));
      }
      if (needs_verdict(formula)) claims.push_back({requirement.id, formula});
    }
    std::erase_if(requirement.formulas, needs_verdict);
    first_claims.push_back(claims.size());
  }
  if (claims.empty()) return;

  const std::vector<Answer> answers = checker(claims).list;
  std::optional<CtlChecker> on_explored;
  if (explored != nullptr) on_explored.emplace(*explored, job);
  for (std::size_t at = 0; at < size_; ++at) {
    bool is_settled = goals[at].transitions.empty() && goals[at].formulas.empty();
    bool has_counterexamples = violable[at];
    const Answer* vacuous = nullptr;
    for (std::size_t i = first_claims[at]; i < first_claims[at + 1]; ++i) {
      const Status status = answers[i].exact ? status_of(answers[i]) : Status::open;
      has_counterexamples &= status == Status::violated && answers[i].trace;
      if (status == Status::vacuous) vacuous = &answers[i];
      if (status != Status::proved && status != Status::open) continue;
      is_settled = false;
      add_claim(at, goals_of(claims[i], on_explored),
                status == Status::proved || !is_claim(claims[i].formula));
    }
    if (!is_settled || first_claims[at] == first_claims[at + 1]) continue;
    if (vacuous != nullptr) vacuous_.push_back({id(at), vacuous->unmet_premises.value()});
    if (has_counterexamples)
      violations_.push_back({id(at), answers[first_claims[at]].trace.value()});
  }
}

// As one more alternative, a goal gets no test if another alternative has one.
void RequirementGoals::add_claim(std::size_t requirement, std::vector<Formula> goals,
                                 bool is_proved) {
  std::vector<Requirement>& all = options_.requirements;
  if (is_proved && goals.size() == 1) {
    all[requirement].formulas.push_back(std::move(goals[0]));
    return;
  }
  claims_.push_back({requirement, all.size(), all.size() + goals.size(), is_proved});
  for (Formula& goal : goals) {
    // No line of a file has such an id.
    all.push_back({.id = fmt::format("\n{}", all.size()), .formulas = {std::move(goal)}});
    served_.push_back(requirement);
  }
}

std::vector<bool> RequirementGoals::covered(const std::vector<bool>& by_goal) const {
  std::vector<bool> covered(by_goal.begin(), by_goal.begin() + size_);
  for (const auto& [requirement, first, last, is_proved] : claims_) {
    if (is_proved && std::all_of(by_goal.begin() + first, by_goal.begin() + last, std::identity()))
      covered[requirement] = true;
  }
  return covered;
}

bool RequirementGoals::has_one_goal(std::size_t requirement) const {
  return !std::ranges::binary_search(served_, requirement);
}

std::vector<Vacuity> find_vacuous(const Graph& graph, const TestOptions& options, Job& job) {
  std::set<std::string> with_premises;
  for (const Requirement& requirement : options.requirements) {
    for (const Formula& formula : requirement.formulas) {
      if (formula.premises) with_premises.insert(requirement.id);
    }
  }
  if (with_premises.empty() || graph.figures().cut != 0) return {};
  TestOptions asked = options;
  std::erase_if(asked.requirements,
                [&](const Requirement& one) { return !with_premises.contains(one.id); });
  RequirementGoals::Checker checker = checker_on(graph, job);
  if (graph.model()->has_guesses())
    checker = [&](const std::vector<Question>& all) { return check(graph.model(), all, job); };
  return RequirementGoals(graph.outline(), asked, checker, nullptr, job).vacuous();
}

}  // namespace trawl
