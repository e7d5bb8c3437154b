#include "engine/logic/solver/goal_solver.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/fairness/constraints.hpp"
#include "engine/logic/goal.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/logic/replay.hpp"
#include "engine/logic/solver/model_game.hpp"
#include "engine/search/edge_work.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

constexpr Work kMillisecondOfWork = 1'000'000, kMostWorkAlone = 30'000 * kMillisecondOfWork;

// For a goal that only asks whether the last step fired one of some transitions: that one of them
// is enabled, which a marking tells.
std::optional<Formula> before_firing(const Formula& goal, const Step& start) {
  using Op = Formula::Op;
  Formula::NodeId top = goal.root();
  bool positive = true;
  for (; goal[top].operands.size() == 1; top = goal[top].operands[0])
    positive = positive != (goal[top].op == Op::negation);
  Formula::Node atom = goal[top];
  if (!positive || atom.op != Op::fired || Action{atom.transitions, atom.text}.is_taken_by(start))
    return std::nullopt;
  atom.op = Op::enabled;
  Formula before;
  before.add(std::move(atom));
  return before;
}

}  // namespace

GoalSolver::GoalSolver(ModelPtr model, std::span<const Formula* const> formulas, Job& job)
    : model_(std::move(model)),
      job_(job),
      round_(4 * kMillisecondOfWork),
      edge_cost_(EdgeWork(*model_).when_listed()),
      state_cost_(edge_cost_) {
  Work terms = 0;
  for (const Formula* formula : formulas) {
    for (const Formula::Node& node : formula->nodes()) terms += node.sum.terms.size();
  }
  // A sum makes the search unpack each state.
  if (terms != 0) state_cost_ += terms + 2 * model_->outline().parts.size();
}

// A search that ends soon loses little. One that does not will seldom end at all, and then the
// methods for nets are the better hope. Walks alone can prove nothing, and stay at a small share.
bool GoalSolver::is_due(const Listing& so_far) const {
  constexpr double kSmallShare = 1.0 / 8, kLargeShare = 3, kSoon = 200 * kMillisecondOfWork;
  constexpr Work kStatesForLevel = 16;
  if (job_.engine() == Engine::symbolic && (!begun_ || in_net_) && spent_ < kMostWorkAlone)
    return true;
  // The states that wait for the next level count already, since that may take very long.
  const double degree = static_cast<double>(so_far.edges) / so_far.expanded;
  const double listing = (degree * edge_cost_ + state_cost_) * so_far.found +
                         static_cast<double>(kStatesForLevel * state_cost_) * so_far.levels;
  const double share = in_net_ ? kLargeShare : kSmallShare;
  return spent_ + round_ <=
         kSmallShare * std::min(listing, kSoon) + share * std::max(listing - kSoon, 0.0);
}

bool GoalSolver::is_worth_going_on() const {
  constexpr Work kLeast = 64 * kMillisecondOfWork;
  constexpr Work kForArc = 2 * kMillisecondOfWork;
  return spent_ < std::clamp<Work>(in_net_ ? kForArc * net_->rules->effect_count : 0, kLeast,
                                   kMostWorkAlone);
}

void GoalSolver::note_infinite() {
  is_infinite_ = true;
  if (in_net_) in_net_->drop_diagram();
}

void GoalSolver::begin(std::span<const OpenGoal> goals) {
  begun_ = true;
  net_ = without_memory(*model_).plain_net(job_);
  if (!net_ && job_.engine() == Engine::symbolic) refuse_symbolic_engine();
  std::optional<NetTranslator> translator;
  if (net_) translator.emplace(*model_, *net_);
  std::vector<Formula> for_net, for_model;
  for (const OpenGoal& goal : goals) {
    Formula asked = before_firing(goal.formula, model_->outline().start).value_or(goal.formula);
    asked.wants_trace = goal.formula.wants_trace;
    const std::optional<Formula> translated = translator && !asked.has(Formula::Op::initial)
                                                  ? translator->translate(asked)
                                                  : std::nullopt;
    (translated ? net_goals_ : model_goals_).push_back(goal.node);
    (translated ? for_net : for_model).push_back(translated.value_or(goal.formula));
  }
  if (!for_net.empty()) in_net_.emplace(net_, std::move(for_net), job_);
  if (is_infinite_) note_infinite();
  // Within a depth, each step of a walk could need a search of its own.
  if (for_model.empty() || model_->outline().restrictions.max_depth) return;
  in_model_.emplace(std::make_unique<ModelGame>(model_, for_model, job_.seed()), for_model,
                    job_.seed());
}

void GoalSolver::run_round(std::span<const OpenGoal> goals) {
  constexpr Work kLongestRound = 2048 * kMillisecondOfWork;
  if (!begun_) begin(goals);
  const Work work =
      std::exchange(round_, std::min(2 * round_, std::max(kLongestRound, spent_ / 4)));
  spent_ += work;
  if (in_net_) work_in_net(goals, work);
  if (in_model_) work_in_model(goals, in_net_ ? work / 4 : work);
}

void GoalSolver::work_in_net(std::span<const OpenGoal> goals, Work work) {
  std::vector<std::pair<std::size_t, const OpenGoal*>> open;
  for (std::size_t number = 0; number < net_goals_.size(); ++number) {
    const auto goal = std::ranges::find(goals, net_goals_[number], &OpenGoal::node);
    goal == goals.end() ? in_net_->close(number) : void(open.emplace_back(number, &*goal));
  }
  if (open.empty()) return;
  const auto take_what_needs_no_trace = [&] {
    std::erase_if(open, [&](const auto& one) {
      const auto& [ceiling, run, method, is_reached] = in_net_->proof(one.first);
      const bool wants_trace = one.second->formula.wants_trace;
      one.second->proof->add({.ceiling = ceiling, .method = method});
      if (is_reached && !(run && wants_trace)) {
        one.second->proof->add(
            {.is_reached = true,
             .method = method + (wants_trace ? "; a trace would take too long to find" : "")});
      }
      return !run || !wants_trace;
    });
  };
  try {
    in_net_->run_round(work);
  } catch (const LimitReached&) {
    take_what_needs_no_trace();
    throw;
  }
  take_what_needs_no_trace();
  job_.for_each_block(open.size(), 1, [&](std::size_t at, std::size_t, unsigned) {
    const auto [number, goal] = open[at];
    const RuleRun run =
        in_net_->shortened_run(number, /*then_fire=*/goal->formula.has(Formula::Op::fired));
    show(*goal, run.size(), in_net_->proof(number).method,
         [&] { return choices_of(model_, *net_, run, job_); });
  });
}

void GoalSolver::work_in_model(std::span<const OpenGoal> goals, Work work) {
  for (std::size_t number = 0; number < model_goals_.size(); ++number) {
    const auto goal = std::ranges::find(goals, model_goals_[number], &OpenGoal::node);
    // Only a proof could tell that a bound has been reached.
    if (goal == goals.end() || goal->formula.asks_for_bound()) in_model_->close(number);
  }
  in_model_->walk_for(work, job_);
  auto& game = static_cast<ModelGame&>(in_model_->game());
  for (const OpenGoal& goal : goals) {
    const std::size_t number = std::ranges::find(model_goals_, goal.node) - model_goals_.begin();
    if (number == model_goals_.size() || in_model_->best(number).score != 0) continue;
    RandomWalks::Run run;
    if (goal.formula.wants_trace)
      run = shorter_run(game, in_model_->best(number).run, number, 0, job_);
    show(goal, run.size(), kFoundByWalk, [&] { return game.choices_of(run); });
  }
}

void GoalSolver::show(const OpenGoal& goal, std::size_t steps, std::string method,
                      const std::function<Choices()>& run) const {
  std::optional<Trace> trace;
  if (!is_too_long_to_show(*model_, steps, method) && goal.formula.wants_trace) {
    trace = trace_along(model_, run(), job_, [&](const Model& packed, StateView last) {
      const Finding finding{goal.proof->ceiling.value_or(1), steps};
      bool met = false;
      GoalFinder(packed, {goal.formula, goal.formula.root(), finding}, job_.seed())
          .find({.states = last.data(), .size = 1}, [&](std::size_t /*position*/) { met = true; });
      TRAWL_ASSERT(met);
    });
  }
  goal.proof->add({.is_reached = true, .trace = std::move(trace), .method = std::move(method)});
}

}  // namespace trawl
