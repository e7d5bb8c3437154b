#include "engine/logic/vacuity.hpp"

#include <algorithm>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/ltl/question.hpp"

namespace trawl {

Formula never(const Premises& premises, const Premise& premise) {
  Formula formula = premises.written.part(premise.cause);
  const bool on_path = formula[formula.root()].on_path;
  formula.globally(on_path ? Paths::one : Paths::all, formula.negation(formula.root()));
  if (on_path) formula = ltl_question(formula);
  formula = with_dead_repeats(formula);
  formula.assume(premises.fairness);
  formula.wants_trace = false;
  return formula;
}

void find_unmet_premises(const std::vector<Question>& questions, Answers& answers,
                         const std::function<Answers(const std::vector<Question>&)>& ask) {
  std::vector<Question> further;
  std::vector<std::size_t> askers;  // by further question
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (answers.list[i].holds != true) continue;
    answers.list[i].unmet_premises.emplace();
    const Premises* premises = questions[i].formula.premises.get();
    if (premises == nullptr) continue;
    for (const Premise& premise : premises->list) {
      further.push_back({premise.text, never(*premises, premise)});
      askers.push_back(i);
    }
  }
  if (further.empty()) return;

  const Answers found = ask(further);
  if (found.stopped && found.stopped->limit() == Limit::interrupt) answers.stopped = found.stopped;
  std::vector<Answer*> in_doubt;
  for (std::size_t i = 0; i < further.size(); ++i) {
    Answer& asker = answers.list[askers[i]];
    const Answer& unmet = found.list[i];
    // A verdict on the whole model is not vacuous because a restriction cuts its premise.
    if (!unmet.holds || (*unmet.holds && asker.exact && !unmet.exact)) {
      in_doubt.push_back(&asker);
    } else if (*unmet.holds && std::ranges::count(*asker.unmet_premises, further[i].name) == 0) {
      asker.unmet_premises->push_back(further[i].name);
    }
  }
  for (Answer* asker : in_doubt) {
    if (asker->unmet_premises && asker->unmet_premises->empty()) asker->unmet_premises.reset();
  }
}

}  // namespace trawl
