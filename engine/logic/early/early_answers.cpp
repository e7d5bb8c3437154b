#include "engine/logic/early/early_answers.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "engine/graph/ordered_search.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/standstill.hpp"
#include "engine/logic/early/local_search.hpp"
#include "engine/logic/early/simplify.hpp"
#include "engine/logic/ltl/scout.hpp"
#include "engine/logic/partial_model.hpp"
#include "engine/logic/shortening.hpp"
#include "engine/logic/split_zones.hpp"

namespace trawl {
namespace {

Formula sure_claim(Formula formula, bool verdict) {
  if (!verdict) formula.negation(formula.root());
  Formula claim = surely_in_part(formula);
  // A part cannot show that steps only pass through a state.
  claim.is_users = false;
  return claim;
}

std::optional<Witness> run_if_true(const Formula& claim, const Graph& part, Job& job) {
  CtlChecker checker(part, job);
  const Labelling labelling = checker.check(claim);
  return labelling.holds() ? checker.witness(labelling) : std::nullopt;
}

// Whether the whole graph gives the shortest trace: see witness.hpp.
bool is_one_search(const Formula& formula) {
  Formula::NodeId top = formula.root();
  while (formula[top].op == Formula::Op::negation) top = formula[top].operands[0];
  return formula[top].op == Formula::Op::exists_until &&
         !formula[formula[top].operands[1]].temporal;
}

// The graph is the last that the part has made. Returns whether it shows the verdict.
bool answer_if_sure(ExploredPart& part, const Graph& graph, const Formula& formula, bool verdict,
                    Answer& answer, Job& job) {
  const Formula claim = sure_claim(formula, verdict);
  CtlChecker checker(graph, job);
  const Labelling labelling = checker.check(claim);
  if (!labelling.holds()) return false;
  if (const auto witness = formula.wants_trace ? checker.witness(labelling) : std::nullopt) {
    const auto find = [&](const Graph& within) { return run_if_true(claim, within, job); };
    RunInPart run = shortened({graph, *witness}, part, find, job);
    run.witness.shortest = run.witness.path.empty();
    answer.trace = trace_of(run.graph, run.witness, job);
  }
  answer.holds = verdict;
  return true;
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
  for (const OpenQuestion& question : questions) {
    const Formula& formula = *question.formula;
    const bool suits = formula.has(Formula::Op::exists_path) ||
                       (job.engine() != Engine::explicit_states && suits_local_search(formula));
    if (formula.has_deadlines() || (suits && !asks_about_points(model_->outline(), formula)))
      open_.push_back({question, formula});
  }
}

// The more of the states that were found still wait, the more there are to come.
void EarlyAnswers::keep_up_with(const OrderedSearch& search) {
  constexpr double kForEdge = 20, kForWord = 2, kToLabelState = 40;
  constexpr double kLeastShare = 0.12, kShareIfAllWait = 24;
  constexpr double kSmallWork = 1e8, kSmallStates = 1 << 17;
  if (open_.empty() || search.expanded() == 0) return;
  const double expanded = search.expanded(), found = search.found();
  degree_ = search.figures().edges / expanded;
  const double for_edge = kForEdge + kForWord * search.model()->state_words();
  const double listing = expanded * ((degree_ + 1) * for_edge + kToLabelState * open_.size());
  if (listing < kSmallWork && found < kSmallStates) return;
  const double share = kLeastShare + kShareIfAllWait * std::pow(1 - expanded / found, 3);
  while (!open_.empty() && spent_ + round_ * open_.size() / 2 <= share * listing) run_round();
}

// An LTL formula has no other way to an answer, so its scout goes further.
void EarlyAnswers::search_on() {
  constexpr Work kMostForCtl = 1 << 30;
  constexpr std::uint64_t kMostVisits = 1 << 21, kMostForDeadlines = 1 << 17;
  const bool user_sets_limit = job_.max_states() != JobOptions().max_states;
  const std::uint64_t most = user_sets_limit ? job_.max_states() : kMostVisits;
  for (bool was_last = false; !open_.empty() && !was_last;) {
    was_last = 3 * visits() > most;
    run_round();
    if (!user_sets_limit && visits() > kMostForDeadlines)
      std::erase_if(open_, [](const Task& task) { return task.formula.has_deadlines(); });
    if (round_ > kMostForCtl)
      std::erase_if(open_, [](const Task& task) { return suits_local_search(task.formula); });
  }
  open_.clear();
}

std::uint64_t EarlyAnswers::visits() const {
  constexpr Work kForVisit = 1500;
  const Work work = kForVisit + model_->outline().parts.size() * 4 + work_to_expand(*model_, degree_);
  return std::min<std::uint64_t>(round_ / work + 2, job_.max_states());
}

void EarlyAnswers::begin() {
  begun_ = true;
  if (job_.engine() == Engine::explicit_states || model_->is_restricted()) return;
  for (Task& task : open_) task.formula = simplified(task.formula);
}

void EarlyAnswers::run_round() {
  if (!begun_) begin();
  job_.for_each_block(open_.size(), 1,
                      [&](std::size_t at, std::size_t, unsigned) { work_on(open_[at]); });
  for (const Task& task : open_) graph_may_shorten_ |= task.graph_may_shorten;
  std::erase_if(open_, [](const Task& task) { return task.question.answer->known(); });
  spent_ += round_ * open_.size();
  round_ *= 3;
}

void EarlyAnswers::work_on(Task& task) {
  Answer& answer = *task.question.answer;
  const Formula& given = *task.question.formula;
  const std::optional<bool> verdict = constant_value(task.formula);
  if (!verdict) {
    answer_from_part(task.formula, task);
  } else if (!given.wants_trace || !answer_from_part(given, task)) {
    answer = {.holds = verdict, .method = "settled by simplifying the formula"};
  }
}

bool EarlyAnswers::answer_from_part(const Formula& formula, Task& task) {
  Answer& answer = *task.question.answer;
  ExploredPart part(remembering_for(model_, {task.question}));
  if (formula.has_deadlines()) {
    part.visit_nearest(visits(), job_);
    answer_deadline_if_sure(part.graph(job_), task.question, job_);
    return answer.known();
  }
  const bool is_local = suits_local_search(formula);
  std::optional<bool> likely;
  if (is_local) {
    likely = search_locally(formula, part, round_, job_);
    const auto is_fair = [](const Formula::Node& node) { return node.fairness != nullptr; };
    if (!likely && std::ranges::none_of(formula.nodes(), is_fair)) return false;
  } else {
    scout_for(formula, part, visits(), job_);
  }
  const Graph graph = part.graph(job_);
  for (const bool verdict : {false, true}) {
    if (likely == !verdict || !answer_if_sure(part, graph, formula, verdict, answer, job_)) continue;
    if (is_local) {
      answer.method = fmt::format("settled on the fly, in {} state{}",
                                  fmt::group_digits(graph.state_count()),
                                  graph.state_count() == 1 ? "" : "s");
    }
    task.graph_may_shorten = answer.trace && !answer.trace->shortest && is_local &&
                             is_one_search(*task.question.formula);
    return true;
  }
  return false;
}

}  // namespace trawl
