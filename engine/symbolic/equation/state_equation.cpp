#include "engine/symbolic/equation/state_equation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "engine/support/assertion.hpp"
#include "engine/symbolic/equation/erased_colours.hpp"

namespace trawl {
namespace {

using namespace equation;

constexpr Work kFirstAttempt = 20'000'000, kAttemptGrowth = 3;
constexpr Work kMostForErasedColours = 200'000'000, kMostForFlows = 2'000'000'000;
constexpr Work kMostCredit = Work{1} << 60;

std::vector<std::uint64_t> fingerprint(const Formula& formula) {
  std::vector<std::uint64_t> words;
  for (const Formula::Node& node : formula.nodes()) {
    words.insert(words.end(), {static_cast<std::uint64_t>(node.op), node.operands.size(),
                               node.transitions.size(), node.sum.terms.size(),
                               std::bit_cast<std::uint64_t>(node.sum.constant)});
    words.insert(words.end(), node.operands.begin(), node.operands.end());
    words.insert(words.end(), node.transitions.begin(), node.transitions.end());
    for (const Sum::Term& term : node.sum.terms)
      words.insert(words.end(), {std::bit_cast<std::uint64_t>(term.factor), term.quantity.part});
  }
  return words;
}

struct EquationTask {
  bool is_finished() const { return !search || search->is_finished(); }

  // Takes over what the net without colours has proved, and leaves that net once it has no more.
  void learn_from_erased() {
    if (!erased) return;
    if (const std::optional<Int128> ceiling = erased->ceiling()) search->lower_ceiling(*ceiling);
    if (!erased->is_finished() && next_attempt <= kMostForErasedColours) return;
    erased.reset();
    next_attempt = kFirstAttempt;
  }

  void report(NetProof& proof) const {
    if (!search) return;
    const LinearGoal& goal = search->goal();
    const std::optional<Int128> ceiling = search->ceiling();
    NetProof found{.method = "decided by the state equation"};
    if (!goal.objective) {
      if (ceiling == 0) found.ceiling = -std::numeric_limits<double>::infinity();
      if (search->best().value == 1 && goal.is_exact) found.run = search->best().rules;
    } else if (ceiling || !search->best().rules.empty()) {
      if (ceiling) found.ceiling = static_cast<double>(*ceiling) * goal.unit + goal.offset;
      found.run = search->best().rules;
    }
    if (found.ceiling || found.run) proof = std::move(found);
  }

  std::optional<GoalSearch> search, erased;
  Work next_attempt = kFirstAttempt;
};

}  // namespace

class StateEquation::Prover {
 public:
  Prover(const petri::Rules& rules, const PlainNet* coloured)
      : rules_(rules), coloured_(coloured) {}

  bool prove(std::span<const Formula> goals, std::span<NetProof> proofs, Work work, Job& job) {
    if (!net_ && !has_small_numbers(rules_)) return false;
    given_ = std::min(given_ + std::min(work, kMostCredit), std::max(given_, spent_ + kMostCredit));
    study_net(job);
    std::vector<EquationTask*> tasks;
    // The goals take turns, so that a hard one does not hold up the easy ones.
    std::set<std::pair<Work, std::size_t>> queue;
    for (const Formula& goal : goals) {
      EquationTask& task = *tasks.emplace_back(&task_for(goal, job));
      task.report(proofs[tasks.size() - 1]);
      if (!task.is_finished()) queue.emplace(task.next_attempt, tasks.size() - 1);
    }
    while (!queue.empty() && spent_ < given_ && has_solver()) {
      const std::size_t goal = queue.begin()->second;
      EquationTask& task = *tasks[goal];
      if (task.next_attempt > std::max(kFirstAttempt, given_ - spent_)) break;
      queue.erase(queue.begin());
      if (!task.is_finished()) attempt(task, job);
      task.report(proofs[goal]);
      if (!task.is_finished()) queue.emplace(task.next_attempt, goal);
    }
    return !queue.empty() && (!lacks_solver_ || wants_more_flows_);
  }

 private:
  // The flows get half of the work. If that was too little, all starts afresh once there is
  // several times as much.
  void study_net(const Job& job) {
    Allowance allowance{std::clamp(given_ / 2, kFirstAttempt, kMostForFlows)};
    if (net_ && (!wants_more_flows_ || allowance.limit < 4 * given_to_flows_)) return;
    if (!net_ && coloured_ != nullptr) {
      Allowance own{kMostForErasedColours};
      erased_ = ErasedColours::of(*coloured_, own, job);
      spent_ += own.spent;
    }
    tasks_.clear();
    net_.emplace(rules_, allowance, job);
    spent_ += allowance.spent + 60 * rules_.effect_count;
    given_to_flows_ = allowance.limit;
    wants_more_flows_ = allowance.is_spent() && 4 * allowance.limit <= kMostForFlows;
  }

  EquationTask& task_for(const Formula& formula, const Job& job) {
    job.check();
    std::vector<std::uint64_t> key = fingerprint(formula);
    if (const auto known = tasks_.find(key); known != tasks_.end()) return known->second;
    std::optional<LinearGoal> goal = linear_goal(formula, rules_, net_->limits, job);
    EquationTask& task = tasks_[std::move(key)];
    if (!goal) return task;
    spent_ += 2000 + 300 * goal->size();
    task.search.emplace(*net_, std::move(*goal));
    if (erased_ && !task.is_finished())
      task.erased.emplace(erased_->net(), erased_->weakened(task.search->goal()));
    task.learn_from_erased();
    return task;
  }

  bool has_solver() {
    if (!context_ && !lacks_solver_) context_ = open_solver_context();
    lacks_solver_ = !context_;
    return !lacks_solver_;
  }

  void attempt(EquationTask& task, const Job& job) {
    Allowance allowance{task.next_attempt};
    (task.erased ? task.erased : task.search)->advance(context_, allowance, job);
    spent_ += allowance.spent;
    task.next_attempt =
        std::min(kAttemptGrowth * std::max(allowance.limit, allowance.spent), kMostCredit);
    task.learn_from_erased();
  }

  const petri::Rules& rules_;
  const PlainNet* coloured_;
  Work given_ = 0, spent_ = 0, given_to_flows_ = 0;
  bool wants_more_flows_ = false, lacks_solver_ = false;
  std::optional<LinearNet> net_;
  std::unique_ptr<ErasedColours> erased_;
  SolverContext context_;
  std::map<std::vector<std::uint64_t>, EquationTask> tasks_;
};

StateEquation::StateEquation(const petri::Rules& rules)
    : prover_(std::make_unique<Prover>(rules, nullptr)) {}

StateEquation::StateEquation(const PlainNet& net)
    : prover_(std::make_unique<Prover>(*net.rules, &net)) {}

StateEquation::~StateEquation() = default;

bool StateEquation::prove(std::span<const Formula> goals, std::span<NetProof> proofs, Work work,
                          Job& job) {
  TRAWL_ASSERT(goals.size() == proofs.size());
  if (!prover_ || goals.empty()) return false;
  const WorkingFor working(job);
  try {
    return prover_->prove(goals, proofs, work, job);
  } catch (const LimitReached& stop) {
    prover_.reset();
    if (stop.limit() != Limit::memory) throw;
  } catch (const std::bad_alloc&) {
    prover_.reset();
  }
  job.check();
  return false;
}

}  // namespace trawl
