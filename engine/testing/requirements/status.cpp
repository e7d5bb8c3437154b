#include "engine/testing/requirements/status.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "engine/testing/requirements.hpp"

namespace trawl {
namespace {

// An exact answer is better than one within a restriction, and a trace says more than none.
auto rank_of(const Answer& answer) {
  return std::tuple(status_of(answer), !answer.exact, !answer.trace);
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array kNames{"proved", "open", "vacuous", "violated"};
  return kNames.at(static_cast<std::size_t>(status));
}

Status status_of(const Answer& answer) {
  if (!answer.holds) return Status::open;
  if (!*answer.holds) return Status::violated;
  return answer.unmet_premises && !answer.unmet_premises->empty() ? Status::vacuous
                                                                  : Status::proved;
}

void add_questions(std::span<const Requirement> requirements, std::vector<Question>& questions) {
  for (const Requirement& requirement : requirements) {
    if (!requirement.transitions.empty()) {
      Formula fires;
      fires.add({.op = Formula::Op::fired, .transitions = requirement.transitions});
      questions.push_back({requirement.id, as_asked(std::move(fires))});
    }
    for (const Formula& formula : requirement.formulas)
      questions.push_back({requirement.id, as_asked(formula)});
  }
}

std::vector<Judgement> judgements_of(std::span<const Question> questions,
                                     std::span<const Answer> answers) {
  std::vector<Judgement> judgements;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (judgements.empty() || judgements.back().id != questions[i].name) {
      judgements.push_back({questions[i].name, answers[i]});
    } else if (rank_of(answers[i]) < rank_of(judgements.back().answer)) {
      judgements.back().answer = answers[i];
    }
  }
  return judgements;
}

}  // namespace trawl
