#include "engine/logic/ltl/early_answers.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/standstill.hpp"
#include "engine/logic/ltl/scout.hpp"
#include "engine/logic/partial_model.hpp"
#include "engine/logic/shortening.hpp"
#include "engine/logic/split_zones.hpp"

namespace trawl {
namespace {

// The run that shows the claim, if it holds. It is empty if the claim is about all paths.
std::optional<Witness> run_if_true(const Formula& claim, const Graph& part, Job& job) {
  CtlChecker checker(part, job);
  const Labelling labelling = checker.check(claim);
  if (!labelling.holds()) return std::nullopt;
  return claim.wants_trace ? checker.witness(labelling).value_or(Witness()) : Witness();
}

Formula sure_claim(Formula formula, bool verdict) {
  if (!verdict) formula.negation(formula.root());
  Formula claim = surely_in_part(formula);
  // A part cannot show that steps only pass through a state.
  claim.is_users = false;
  return claim;
}

void answer_if_sure(ExploredPart& part, const OpenQuestion& question, Job& job) {
  const Graph graph = part.graph(job);
  for (const bool verdict : {false, true}) {
    Formula claim = sure_claim(*question.formula, verdict);
    claim.wants_trace = question.formula->wants_trace && !verdict;
    const auto find = [&](const Graph& within) { return run_if_true(claim, within, job); };
    const std::optional<Witness> witness = find(graph);
    if (!witness) continue;
    if (claim.wants_trace) {
      RunInPart run = shortened({graph, *witness}, part, find, job);
      run.witness.shortest = run.witness.path.empty();
      question.answer->trace = trace_of(run.graph, run.witness, job);
    }
    question.answer->holds = verdict;
    return;
  }
}

void answer_deadline_if_sure(const Graph& part, const OpenQuestion& question, Job& job) {
  CtlChecker plain(part, job);
  for (const bool verdict : {false, true}) {
    const Formula claim = sure_claim(*question.formula, verdict);
    CtlChecker& checker = plain.for_verdict(claim);
    const Labelling labelling = checker.check(claim);
    if (!labelling.holds()) continue;
    if (question.formula->wants_trace) {
      if (const std::optional<Witness> witness = checker.witness(labelling))
        question.answer->trace = trace_of(checker.graph(), *witness, job);
      question.answer->standstill = standstill_behind(claim, true, plain, job);
    }
    question.answer->holds = verdict;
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
  constexpr std::uint64_t kMostVisits = 1 << 21, kMostForDeadlines = 1 << 17;
  const bool user_sets_limit = job_.max_states() != JobOptions().max_states;
  const std::uint64_t most = user_sets_limit ? job_.max_states() : kMostVisits;
  visits_ = std::min(visits_, most);
  while (!open_.empty() && visits_ <= most) {
    run_round();
    if (!user_sets_limit && visits_ > kMostForDeadlines)
      std::erase_if(open_, [](const OpenQuestion& one) { return one.formula->has_deadlines(); });
  }
}

void EarlyAnswers::run_round() {
  job_.for_each_block(open_.size(), 1, [&](std::size_t begin, std::size_t end, unsigned) {
    for (const OpenQuestion& question : std::span(open_).subspan(begin, end - begin)) {
      ExploredPart part(remembering_for(model_, {question}));
      if (question.formula->has_deadlines()) {
        part.visit_nearest(visits_, job_);
        answer_deadline_if_sure(part.graph(job_), question, job_);
      } else {
        scout_for(*question.formula, part, visits_, job_);
        answer_if_sure(part, question, job_);
      }
    }
  });
  std::erase_if(open_, [](const OpenQuestion& question) { return question.answer->known(); });
  visits_ *= 4;
}

}  // namespace trawl
