#include "engine/logic/early/net_answers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/early/local_search.hpp"
#include "engine/logic/early/simplify.hpp"
#include "engine/logic/replay.hpp"
#include "engine/symbolic/diagrams/paths.hpp"
#include "engine/symbolic/queries/diagram_goals.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {

NetAnswers::NetAnswers(ModelPtr model, std::shared_ptr<const PlainNet> net, Job& job)
    : model_(std::move(model)),
      net_(std::move(net)),
      job_(job),
      translator_(*model_, *net_),
      conditions_(*net_),
      reachable_(std::in_place, *net_) {}

void NetAnswers::run_round(Work work) {
  if (has_diagram()) return;
  bool is_there = false;
  job_.for_each_block(2, 1, [&](std::size_t task, std::size_t, unsigned) {
    if (task == 0 && reachable_) is_there = reachable_->advance(work, job_);
    if (task == 1) conditions_.run_round(work / 2, job_);
  });
  if (!reachable_ || !is_there) return;
  const diagrams::Diagram& diagram =
      queries_.emplace(*net_->rules, reachable_->diagram()).diagram();
  is_too_large_ = diagrams::count_paths(diagram.forest, diagram.markings) >= kNoState;
}

void NetAnswers::drop_diagram() {
  queries_.reset();
  reachable_.reset();
}

Formula NetAnswers::simplified(const Formula& formula, Work work) {
  return trawl::simplified(formula,
                           [&](const Formula& condition) { return is_never_met(condition, work); });
}

// The diagram gets the work for each condition, but most need far less.
bool NetAnswers::is_never_met(const Formula& condition, Work work) {
  if (conditions_.is_never_met(condition, translator_)) return true;
  const std::unique_ptr<diagrams::DiagramCheck> check = work == 0 ? nullptr : check_for(condition);
  if (!check || !queries_) return false;
  bool is_never = false;
  try {
    queries_->diagram().forest.run(work, job_, [&] {
      is_never = !check->holds_initially() && check->markings() == diagrams::kEmpty;
    });
  } catch (const LimitReached&) {
    job_.check();
  }
  return is_never;
}

std::optional<Answer> NetAnswers::answer_by_run(const Formula& formula) const {
  const bool is_negated = formula[formula.root()].op == Formula::Op::negation;
  const Formula::Node& top =
      formula[is_negated ? formula[formula.root()].operands[0] : formula.root()];
  if (top.op != Formula::Op::exists_until || top.deadline || !formula[top.operands[0]].is_true())
    return std::nullopt;
  std::optional<RuleRun> run = conditions_.run_to(formula.part(top.operands[1]), job_);
  if (!run) return std::nullopt;
  Answer answer{.holds = !is_negated, .method = kFoundByWalk};
  if (formula.wants_trace) add_trace({std::move(*run)}, answer);
  return answer;
}

std::unique_ptr<diagrams::DiagramCheck> NetAnswers::check_for(const Formula& formula) {
  if (!queries_ || !suits_local_search(formula)) return nullptr;
  std::optional<Formula> translated = translator_.translate(formula);
  if (!translated) return nullptr;
  return std::make_unique<diagrams::DiagramCheck>(*queries_, std::move(*translated));
}

std::optional<Answer> NetAnswers::advance(diagrams::DiagramCheck& check, Work work) {
  constexpr Work kLeastForTrace = 200'000'000;
  diagrams::Forest& forest = check.forest();
  Answer answer{.method = diagrams::kDecidedOnDiagram};
  if (!forest.run(work, job_, [&] { answer.holds = check.holds_initially(); })) return std::nullopt;
  if (!check.formula().wants_trace) return answer;
  std::optional<diagrams::RuleWitness> witness;
  if (!forest.run(std::max(2 * work, kLeastForTrace), job_, [&] { witness = check.witness(); }))
    answer.method += "; a trace would take too long to find";
  if (witness) add_trace(*witness, answer);
  return answer;
}

void NetAnswers::add_trace(const diagrams::RuleWitness& witness, Answer& answer) const {
  if (is_too_long_to_show(*model_, witness.run.size(), answer.method)) return;
  answer.trace = trace_along(model_, choices_of(model_, *net_, witness.run, job_), job_);
  answer.trace->loop_start = witness.loop_start;
}

}  // namespace trawl
