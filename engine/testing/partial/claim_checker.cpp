#include "engine/testing/partial/claim_checker.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/logic/vacuity.hpp"
#include "engine/testing/partial/net_goals.hpp"
#include "engine/testing/partial/unreachable_goals.hpp"
#include "engine/testing/requirements.hpp"

namespace trawl {
namespace {

std::vector<Answer> searched_answers(const ModelPtr& model, const Beginning& beginning,
                                     const std::vector<Question>& questions, Job& job) {
  constexpr std::uint64_t kFewestStates = 10'000, kMostStates = 1'000'000;
  if (job.engine() == Engine::symbolic) return check(model, questions, job).list;
  if (!beginning.part) return std::vector<Answer>(questions.size());
  if (beginning.is_exhaustive) return check(model, questions, job).list;
  const auto states =
      std::clamp<std::uint64_t>(beginning.part->expanded, kFewestStates, kMostStates);
  Job brief({.threads = job.threads(), .max_states = std::min(states, job.max_states())},
            Job::SharingMemory{});
  return check(model, questions, brief).list;
}

void prove_invariants(const ModelPtr& model, const std::vector<Question>& questions,
                      std::vector<Answer>& answers, Job& job) {
  Aims breaches;
  std::vector<Answer*> open;  // by breach
  for (std::size_t i = 0; i < questions.size(); ++i) {
    std::optional<Formula> breach = breach_of(questions[i].formula);
    if (!breach || (answers[i].known() && answers[i].exact)) continue;
    breaches.conditions.push_back({breaches.add(questions[i].name, false), std::move(*breach)});
    open.push_back(&answers[i]);
  }
  if (open.empty()) return;
  for (const Goal breach :
       settle_in_net(model, breaches, std::vector(open.size(), true), job).unreachable)
    breaches.cut_off[breach] = true;
  const std::vector<bool> never =
      unreachable_goals(model, breaches, std::vector(open.size(), true), job);
  for (Goal breach = 0; breach < open.size(); ++breach) {
    if (never[breach]) *open[breach] = {.holds = true};
  }
}

}  // namespace

std::optional<Formula> breach_of(const Formula& formula) {
  const Formula::Node& root = formula[formula.root()];
  if (!root.temporal || root.op != Formula::Op::negation) return std::nullopt;
  const Formula goal = formula.part(root.operands[0]);
  const auto condition = condition_to_reach(goal);
  return condition ? std::optional(goal.part(*condition)) : std::nullopt;
}

RequirementGoals::Checker claim_checker(const ModelPtr& model, const Beginning& beginning,
                                        Job& job) {
  const auto verdicts = [&](std::vector<Question> questions) {
    for (Question& question : questions) {
      question.formula.premises.reset();
      // A part of the graph cannot show that a formula names a state which is never active at rest.
      question.formula.is_users = false;
    }
    Answers answers{searched_answers(model, beginning, questions, job)};
    job.check();
    prove_invariants(model, questions, answers.list, job);
    return answers;
  };
  return [verdicts](const std::vector<Question>& questions) {
    Answers answers = verdicts(questions);
    find_unmet_premises(questions, answers, verdicts);
    return answers;
  };
}

}  // namespace trawl
