#include "engine/testing/requirements/goals.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/partial_model.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/exercises.hpp"
#include "engine/testing/requirements/status.hpp"

namespace trawl {
namespace {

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
  return holds_in_a_start(checker.check(goal), checker.graph());
}

bool serves_in_a_part(const Formula& goal) {
  return condition_to_reach(goal) || survives_more_edges(goal);
}

TestOptions with_all_requirements(const Outline& outline, TestOptions options) {
  options.requirements = all_requirements(outline, options);
  return options;
}

}  // namespace

RequirementGoals::RequirementGoals(const Graph& graph, const TestOptions& options, Job& job)
    : options_(with_all_requirements(graph.outline(), options)),
      size_(options_.requirements.size()) {
  add_claims(checker_on(graph, job), &graph, job);
}

RequirementGoals::RequirementGoals(const Outline& outline, const TestOptions& options,
                                   const Checker& checker, const Graph* beginning, Job& job)
    : options_(with_all_requirements(outline, options)),
      size_(options_.requirements.size()),
      is_whole_(false) {
  add_claims(checker, beginning, job);
  for (std::size_t goal = 0; goal < options_.requirements.size(); ++goal) {
    std::vector<Formula>& formulas = options_.requirements[goal].formulas;
    if (std::erase_if(formulas, std::not_fn(serves_in_a_part)) > 0)
      add_claim(requirement_of(goal), {}, false);
    // A part of the graph cannot show that a formula names a state which is never active at rest.
    for (Formula& formula : formulas) formula.is_users = false;
  }
}

void RequirementGoals::add_claims(const Checker& checker, const Graph* explored, Job& job) {
  std::vector<Requirement>& goals = options_.requirements;
  // A goal is asked too if it may be vacuous, or must hold in several starts.
  const bool has_starts = explored != nullptr && has_entry(*explored);
  const auto needs_verdict = [&](const Formula& formula) {
    return is_claim(formula) || formula.premises ||
           (has_starts && formula[formula.root()].temporal);
  };
  std::vector<Question> claims;
  std::vector<std::size_t> first_claims{0};  // by requirement, and then their number
  std::vector<bool> violable;
  for (Requirement& requirement : goals) {
    violable.push_back(can_be_violated(requirement));
    for (const Formula& formula : requirement.formulas) {
      if (needs_verdict(formula)) claims.push_back({requirement.id, formula});
    }
    std::erase_if(requirement.formulas, needs_verdict);
    first_claims.push_back(claims.size());
  }
  if (claims.empty()) return;

  const std::vector<Answer> answers = checker(claims).list;
  const auto on_explored =
      explored != nullptr ? std::make_unique<CtlChecker>(*explored, job) : nullptr;
  for (std::size_t at = 0; at < size_; ++at) {
    bool gets_no_test = goals[at].transitions.empty() && goals[at].formulas.empty();
    bool is_violated = violable[at];
    const Answer* vacuous = nullptr;
    for (std::size_t i = first_claims[at]; i < first_claims[at + 1]; ++i) {
      const Status status = answers[i].exact ? status_of(answers[i]) : Status::open;
      is_violated &= status == Status::violated && answers[i].trace;
      if (status == Status::vacuous) vacuous = &answers[i];
      if (status != Status::proved && status != Status::open) continue;
      gets_no_test = false;
      add_goals(at, claims[i], status == Status::proved, on_explored.get());
    }
    if (!gets_no_test || first_claims[at] == first_claims[at + 1]) continue;
    if (vacuous != nullptr) vacuous_.push_back({id(at), vacuous->unmet_premises.value()});
    if (is_violated) violations_.push_back({id(at), answers[first_claims[at]].trace.value()});
  }
}

void RequirementGoals::add_goals(std::size_t requirement, const Question& claim, bool is_proved,
                                 CtlChecker* explored) try {
  if (!is_claim(claim.formula)) {
    add_claim(requirement, {claim.formula}, is_proved);
    return;
  }
  std::vector<Formula> goals;
  bool has_all_responses = true;
  for (const auto& [with_response, premise_alone] : exercises_of(claim.formula)) {
    // A search finds a condition beyond the beginning too.
    const bool responds = (!is_whole_ && is_proved && condition_to_reach(with_response)) ||
                          (explored != nullptr && has_witness(with_response, *explored));
    has_all_responses &= responds;
    const Formula& goal = responds ? with_response : premise_alone;
    goals.push_back(goal.part(condition_to_reach(goal).value_or(goal.root())));
  }
  add_claim(requirement, std::move(goals), is_proved && (is_whole_ || has_all_responses));
} catch (const InputError& error) {
  throw InputError(fmt::format("'{:.200}': {}", claim.name, error.what()));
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
  return std::ranges::count(claims_, requirement, &Claim::requirement) == 0;
}

bool RequirementGoals::has_open_claim(std::size_t requirement) const {
  return std::ranges::any_of(claims_, [&](const Claim& claim) {
    return claim.requirement == requirement && !claim.is_proved;
  });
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
