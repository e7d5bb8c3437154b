#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/check.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/replay.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/cut_goals.hpp"
#include "engine/testing/partial/claim_checker.hpp"
#include "engine/testing/partial/criteria.hpp"
#include "engine/testing/partial/goal_search.hpp"
#include "engine/testing/partial/unreachable_goals.hpp"
#include "engine/testing/partial/way_out.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/walk_stream.hpp"

namespace trawl {
namespace {

// An open requirement that is violated if all these goals are met, which follow the criterion's
// own.
struct Hazard {
  Goal requirement = 0;
  std::vector<Goal> breaches;
};

std::vector<Hazard> add_hazards(const std::vector<Requirement>& requirements,
                                const RequirementGoals& goals, Aims& aims) {
  std::vector<Hazard> hazards;
  for (Goal goal = 0; goal < requirements.size(); ++goal) {
    const Requirement& one = requirements[goal];
    const auto has_breach = [](const Formula& formula) { return breach_of(formula).has_value(); };
    if (!goals.has_open_claim(goal) || !can_be_violated(one) ||
        !std::ranges::all_of(one.formulas, has_breach))
      continue;
    Hazard& hazard = hazards.emplace_back(Hazard{goal});
    for (const Formula& formula : one.formulas) {
      hazard.breaches.push_back(aims.add(one.id, false));
      aims.conditions.push_back({hazard.breaches.back(), breach_of(formula).value_or(Formula())});
    }
  }
  return hazards;
}

// The runs of the beginning that meet a condition, or show one of the formulas.
std::vector<Choices> runs_to_formulas(const Excerpt& part, const Aims& aims,
                                      const TestOptions& options, Job& job) {
  std::vector<Choices> runs;
  CtlChecker plain(part.graph, job);
  for (const Aims::Condition& condition : aims.conditions) {
    CtlChecker& checker = plain.for_formula(condition.formula);
    const Labelling met = checker.check(condition.formula);
    const auto is_goal = [&, copies = checker.last_step()](StateId state) {
      return met.holds(state) && (copies ? copies->original(state) : state) < part.expanded;
    };
    if (const auto path = shortest_path(checker.graph(), kInitialState, is_goal, job))
      runs.push_back(choices_of(checker.graph(), *path));
  }
  for (const Requirement& requirement : options.requirements) {
    for (const Formula& formula : requirement.formulas) {
      if (condition_to_reach(formula)) continue;
      CtlChecker& checker = plain.for_formula(formula);
      const Labelling shown = checker.check(formula);
      if (const auto witness = shown.holds() ? checker.witness(shown) : std::nullopt)
        runs.push_back(choices_of(checker.graph(), witness->path));
    }
  }
  return runs;
}

// No test may end on the frontier, where the model only seems to be dead and silent.
std::vector<bool> ends_in(const Excerpt& part, const std::vector<Choices>& runs,
                          const TestOptions& options) {
  const Graph& graph = part.graph;
  std::vector<bool> ends = ends_of(graph, options.ending);
  std::fill(ends.begin() + part.expanded, ends.end(), false);
  if (options.ending != Ending::anywhere) return ends;
  for (StateId state = 0; state < part.expanded; ++state) {
    for (const EdgeId edge : graph.edges(state)) {
      if (options.roles.of(graph.step_of(edge)) != Role::input) ends[state] = false;
    }
  }
  for (const Choices& run : runs)
    ends[run.empty() ? kInitialState : graph.target(path_of(graph, run).back())] = true;
  return ends;
}

}  // namespace

Achieved searched_tests(const ModelPtr& model, Aims aims, GoalCover cover, Beginning beginning,
                        const TestOptions& options, TestStream& tests,
                        std::vector<Violation>& violations, Job& job) {
  std::optional<RequirementGoals> required;
  if (cover == cover_requirements) {
    required.emplace(model->outline(), options, claim_checker(model, beginning, job),
                     beginning.part ? &beginning.part->graph : nullptr, job);
    aims = requirement_aims(*model, required->options());
  }
  const Goal goals = aims.size();
  std::vector<Hazard> hazards;
  if (required && !beginning.is_exhaustive)
    hazards = add_hazards(all_requirements(model->outline(), options), *required, aims);
  const TestOptions& provable = required ? required->options() : options;
  // A part of the graph cannot show that a formula names a state which is never active at rest.
  for (Aims::Condition& condition : aims.conditions) condition.formula.is_users = false;

  std::vector<Choices> runs;
  if (beginning.part && required) runs = runs_to_formulas(*beginning.part, aims, provable, job);
  if (beginning.part && beginning.is_exhaustive)
    violations = find_violations(beginning.part->graph, options, job);
  beginning.part.reset();
  beginning.runs.insert(beginning.runs.end(), runs.begin(), runs.end());
  const FoundGoals searched = search_goals(model, aims, beginning.runs, job);
  const std::vector<std::optional<Choices>>& found = searched.runs;
  for (const Goal goal : searched.in_net.unreachable) aims.cut_off[goal] = true;
  for (Goal goal = 0; goal < goals; ++goal) {
    if (const std::optional<Choices>& run = found[goal]) runs.push_back(*run);
  }
  const Goal reported = required ? required->size() : goals;
  std::vector<bool> missed(aims.size());
  for (Goal goal = 0; goal < reported; ++goal) missed[goal] = !found[goal];
  std::vector<bool> infeasible = unreachable_goals(model, aims, std::move(missed), job);
  for (Goal goal = 0; required && goal < reported; ++goal)
    infeasible[goal] = infeasible[goal] && required->has_one_goal(goal);
  if (Walker(model).edges().size() > 0) runs.push_back({0});  // a test with no step checks nothing

  WayOut way_out(model, options, job);
  std::vector<Choices> whole;
  for (Choices& run : runs) {
    if (way_out.lead(run)) whole.push_back(std::move(run));
  }
  const Excerpt part = excerpt_along(model, whole, job);
  const TestGraph test_graph(part.graph, ends_in(part, whole, options), options.max_length, job);
  const Covering suite = cover(part.graph, test_graph, provable, job);
  WalkStream walks(part.graph, options, tests, job);
  suite.walks.send(walks);

  if (required && !beginning.is_exhaustive) {
    violations = required->violations();
    for (const auto& [goal, breaches] : hazards) {
      const std::optional<Choices>& first = found[breaches.front()];
      if (!first || std::ranges::count(violations, aims.names[goal], &Violation::id) != 0 ||
          std::ranges::any_of(breaches, [&](Goal breach) { return !found[breach]; }))
        continue;
      violations.push_back({aims.names[goal], trace_along(model, *first, job)});
    }
  }
  for (const Violation& violation : violations)
    infeasible[std::ranges::find(aims.names, violation.id) - aims.names.begin()] = true;
  Achieved achieved{.required = reported};
  achieved.method = method_without_graph("found by a search", searched.in_net.methods);
  if (required) achieved.vacuous = required->vacuous();
  const std::vector<bool> covered = required ? required->covered(suite.covered) : suite.covered;
  for (Goal goal = 0; goal < reported; ++goal) {
    if (!covered[goal])
      (infeasible[goal] ? add_infeasible : add_open)(achieved, [&] { return aims.names[goal]; });
  }
  achieved.covered = reported - achieved.infeasible - achieved.open;
  if (achieved.open > 0 && beginning.is_exhaustive) {
    achieved.why_open = beginning.shortfall + ", which may lead to what is open";
  } else if (achieved.open > 0) {
    achieved.why_open =
        fmt::format("{}; a search found no test for the rest, and a larger {} looks further",
                    beginning.shortfall, spelled(Setting::max_states));
    if (model->is_restricted()) achieved.why_open += "; and " + steps_are_cut(model->outline());
  }
  return achieved;
}

}  // namespace trawl
