#include "engine/logic/ltl/early_answers.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/graph/explored_part.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/standstill.hpp"
#include "engine/logic/ltl/scout.hpp"
#include "engine/logic/partial_model.hpp"
#include "engine/logic/split_zones.hpp"

namespace trawl {
namespace {

void answer_if_sure(const Graph& part, const OpenQuestion& question, Job& job) {
  CtlChecker plain(part, job);
  for (const bool verdict : {false, true}) {
    Formula claim = *question.formula;
    if (!verdict) claim.negation(claim.root());
    Formula sure = surely_in_part(claim);
    // A part cannot show that steps only pass through a state.
    sure.is_users = false;
    sure.wants_trace = question.formula->wants_trace;
    CtlChecker& checker = sure.has_deadlines() ? plain.for_verdict(sure) : plain;
    const Labelling labelling = checker.check(sure);
    if (!labelling.holds()) continue;
    if (const auto witness = sure.wants_trace ? checker.witness(labelling) : std::nullopt) {
      question.answer->trace = trace_of(checker.graph(), *witness, job);
      question.answer->trace->shortest = witness->path.empty();
    }
    question.answer->holds = verdict;
    if (sure.wants_trace) question.answer->standstill = standstill_behind(sure, true, plain, job);
    return;
  }
}

}  // namespace

EarlyAnswers::EarlyAnswers(ModelPtr model, const std::vector<OpenQuestion>& questions, Job& job)
    : model_(std::move(model)), job_(job) {
  if (has_entry(*model_) || start_is_open(*model_)) return;
  std::ranges::copy_if(questions, std::back_inserter(open_), [&](const OpenQuestion& question) {
    const Formula& formula = *question.formula;
    return formula.has_deadlines() || (formula.has(Formula::Op::exists_path) &&
                                       !asks_about_points(model_->outline(), formula));
  });
}

void EarlyAnswers::keep_up_with(std::uint64_t states_found) {
  constexpr std::uint64_t kStatesForVisit = 64;
  while (!open_.empty() && visits_ * kStatesForVisit <= states_found) run_round();
}

void EarlyAnswers::search_on() {
  constexpr std::uint64_t kMostVisits = 1 << 21;
  const bool user_sets_limit = job_.max_states() != JobOptions().max_states;
  const std::uint64_t most = user_sets_limit ? job_.max_states() : kMostVisits;
  visits_ = std::min(visits_, most);
  while (!open_.empty() && visits_ <= most) run_round();
}

void EarlyAnswers::run_round() {
  for (std::size_t first = 0; first < open_.size(); first += job_.threads()) {
    const std::span some = std::span(open_).subspan(first);
    std::vector<std::optional<Graph>> parts(std::min<std::size_t>(job_.threads(), some.size()));
    job_.for_each_block(parts.size(), 1, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t i = begin; i < end; ++i) {
        const ModelPtr model = remembering_for(model_, {some[i]});
        const Formula& formula = *some[i].formula;
        parts[i] = formula.has_deadlines() ? nearest_part(model, visits_, job_)
                                           : scout_for(model, formula, visits_, job_);
      }
    });
    for (std::size_t i = 0; i < parts.size(); ++i) answer_if_sure(*parts[i], some[i], job_);
  }
  std::erase_if(open_, [](const OpenQuestion& question) { return question.answer->known(); });
  visits_ *= 4;
}

}  // namespace trawl
