#include "engine/testing/violations.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/logic/check.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/logic/restriction/verdicts.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "engine/testing/requirements.hpp"

namespace trawl {
namespace {

std::optional<Trace> counterexample_to(const Requirement& requirement, CtlChecker& plain,
                                       Job& job) {
  std::optional<Trace> first;
  for (Formula formula : requirement.formulas) {
    if (plain.graph().figures().cut != 0) formula = unless_cuts_may_help(formula);
    CtlChecker& checker = plain.for_verdict(formula);
    const Labelling labelling = checker.judge(formula);
    const std::optional<Witness> run =
        labelling.holds() ? std::nullopt : checker.witness(labelling);
    if (!run) return std::nullopt;
    if (!first) first = trace_of(checker.graph(), *run, job);
  }
  return first;
}

}  // namespace

bool can_be_violated(const Requirement& requirement) {
  const auto is_goal = [](const Formula& formula) {
    const Formula::Node& root = formula[formula.root()];
    return !root.temporal || root.is_about_a_path();
  };
  return requirement.transitions.empty() && std::ranges::none_of(requirement.formulas, is_goal);
}

std::vector<Violation> find_violations(const Graph& graph, const TestOptions& options, Job& job) {
  CtlChecker checker(graph, job);
  const std::set<std::string> guessed = guessed_requirements(graph.model(), options, job);
  std::vector<Violation> violations;
  for (const Requirement& requirement : all_requirements(graph.outline(), options)) {
    for (const Formula& formula : requirement.formulas) refuse_passed_states(graph, formula, job);
    if (!can_be_violated(requirement) || guessed.contains(requirement.id)) continue;
    if (std::optional<Trace> trace = counterexample_to(requirement, checker, job)) {
      violations.push_back({requirement.id, std::move(*trace)});
    }
  }
  return violations;
}

}  // namespace trawl
