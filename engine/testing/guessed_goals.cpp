#include "engine/testing/guessed_goals.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/graph/reached.hpp"
#include "engine/logic/check.hpp"
#include "engine/model/guesses.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/violations.hpp"

namespace trawl {
namespace {

// What is infeasible with the withheld events too. None if that is not known.
std::optional<Achieved> achieved_by_widest(const Model& model, std::string_view criterion,
                                           const TestOptions& options, Job& job) try {
  const ModelPtr widest = samples_inputs(model.outline()) ? nullptr : with_withheld_events(model);
  if (!widest) return std::nullopt;
  return generate_tests(widest, criterion, options, nullptr, job).achieved;
} catch (const InputError&) {
  return std::nullopt;
} catch (const LimitReached& limit) {
  if (limit.limit() == Limit::interrupt) throw;
  return std::nullopt;
}

}  // namespace

std::set<std::string> guessed_requirements(const ModelPtr& model, const TestOptions& options,
                                           Job& job) {
  if (!model->has_guesses()) return {};
  std::vector<Question> questions;
  for (const Requirement& requirement : options.requirements) {
    for (const Formula& formula : requirement.formulas)
      questions.push_back({requirement.id, as_asked(formula)});
  }
  const Answers answers = check(model, questions, job);
  std::set<std::string> ids;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (!answers.list[i].known()) ids.insert(questions[i].name);
  }
  return ids;
}

void open_guessed_goals(const ModelPtr& model, std::string_view criterion,
                        const TestOptions& options, Generated& suite, Job& job) {
  const Outline& outline = model->outline();
  Achieved& achieved = suite.achieved;
  if (outline.guesses.empty()) return;
  if (samples_inputs(outline)) achieved.least_cost.reset();
  std::set<std::string> proved, guessed;
  const auto widest =
      achieved.infeasible > 0 ? achieved_by_widest(*model, criterion, options, job) : std::nullopt;
  if (widest) proved.insert(widest->infeasible_names.begin(), widest->infeasible_names.end());
  if (criterion == "requirements") guessed = guessed_requirements(model, options, job);
  std::erase_if(suite.violations, [&](const Violation& one) { return guessed.contains(one.id); });
  for (const Violation& violation : suite.violations) proved.insert(violation.id);

  const std::uint64_t open_before = achieved.open;
  const std::uint64_t unnamed = achieved.infeasible - achieved.infeasible_names.size();
  achieved.infeasible = 0;
  for (const std::string& name : achieved.open_names) guessed.erase(name);
  for (const std::string& name : std::exchange(achieved.infeasible_names, {})) {
    const bool stands = guessed.erase(name) == 0 && proved.contains(name);
    (stands ? add_infeasible : add_open)(achieved, [&] { return name; });
  }
  // Of very many only the first have names, so the counts must tell.
  const bool all_stand = widest && achieved.open == open_before &&
                         widest->required == achieved.required &&
                         widest->infeasible == achieved.infeasible + unnamed;
  (all_stand ? achieved.infeasible : achieved.open) += unnamed;
  for (const std::string& id : guessed) {
    --achieved.covered;
    add_open(achieved, [&] { return id; });
  }
  if (achieved.open == open_before) return;
  std::erase_if(achieved.vacuous, [&](const Vacuity& one) {
    return std::ranges::count(achieved.infeasible_names, one.id) == 0;
  });
  if (open_before > 0) achieved.why_open += "; and ";
  achieved.why_open += rests_on_guess(outline, "what is open").what();
}

std::optional<LimitReached> lack_of_goals(const Outline& outline, std::string_view criterion) {
  const bool drawn = criterion == "transitions" || criterion == "nodes" ||
                     criterion == "requirements" || criterion == "usage" ||
                     inspects_code(criterion);
  return drawn ? std::nullopt : lack_of_inputs(outline);
}

std::optional<LimitReached> doubt_about_report(const Graph& graph, const TestOptions& options,
                                               Job& job) {
  const Outline& outline = graph.outline();
  if (outline.guesses.empty() || samples_inputs(outline)) return lack_of_inputs(outline);
  std::vector<Question> claims;
  if (graph.figures().deadlocks == 0) claims.push_back(deadlock_question());
  if (std::vector<std::uint32_t> unfired = unfired_transitions(graph); !unfired.empty()) {
    Formula fires;
    fires.finally(Paths::some,
                  fires.add({.op = Formula::Op::enabled, .transitions = std::move(unfired)}));
    claims.push_back({"dead transitions", std::move(fires)});
  }
  if (!check(graph.model(), claims, job).stopped &&
      guessed_requirements(graph.model(), options, job).empty()) {
    return std::nullopt;
  }
  return rests_on_guess(outline, "the report");
}

}  // namespace trawl
