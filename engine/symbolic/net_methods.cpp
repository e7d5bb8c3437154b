#include "engine/symbolic/net_methods.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "engine/model/token_game.hpp"
#include "engine/support/assertion.hpp"
#include "engine/symbolic/team.hpp"
#include "engine/symbolic/walks/net_game.hpp"

namespace trawl {

bool append_enabled(const petri::Rules& rules, const std::vector<std::uint32_t>& choice,
                    RuleRun& run) {
  petri::TokenGame game(rules);
  for (const std::uint32_t rule : run) game.fire(rule);
  const std::span<const std::uint32_t> enabled = game.enabled();
  const auto found = std::ranges::find_first_of(choice, enabled);
  if (found != choice.end()) run.push_back(*found);
  return found != choice.end();
}

NetMethods::NetMethods(std::shared_ptr<const PlainNet> net, std::vector<Formula> goals, Job& job)
    : net_(std::move(net)), job_(job), reduction_cost_(ReducedNet::usual_work(*net_->rules)) {
  for (Formula& goal : goals) goals_.push_back({std::move(goal)});
  joint_ = make_team(reduced_for(open_goals(), /*reduces=*/false), open_goals());
}

NetMethods::~NetMethods() = default;

std::vector<std::size_t> NetMethods::open_goals() const {
  std::vector<std::size_t> open;
  for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
    if (goals_[goal].is_open) open.push_back(goal);
  }
  return open;
}

std::vector<Team*> NetMethods::teams() const {
  std::vector<Team*> all{joint_.get()};
  for (const auto& [goal, team] : own_) all.push_back(team.get());
  return all;
}

ReducedNet NetMethods::reduced_for(const std::vector<std::size_t>& goals, bool reduces) const {
  std::vector<Formula> formulas;
  formulas.reserve(goals.size());
  for (const std::size_t goal : goals) formulas.push_back(goals_[goal].formula);
  return {*net_, formulas, job_,
          std::span(reduction::kReductions).first(reduces ? reduction::kReductions.size() : 0)};
}

std::unique_ptr<Team> NetMethods::make_team(ReducedNet net, const std::vector<std::size_t>& goals) {
  auto team = std::make_unique<Team>(std::move(net), goals, (job_.seed() << 16) + teams_made_++);
  if (is_infinite_) team->drop_diagram();
  for (const std::size_t goal : goals)
    team->be_content_with(goal, goals_[goal].proof.ceiling.value_or(HUGE_VAL));
  return team;
}

// A new team starts from nothing, so its net must be clearly smaller.
void NetMethods::reduce_for_all(const std::vector<std::size_t>& open) {
  constexpr double kWorthMoving = 0.85;
  if (for_reductions_ < reduction_cost_ || open.size() > reduced_for_ / 2) return;
  reduced_for_ = open.size();
  ReducedNet net = reduced_for(open, /*reduces=*/true);
  reduction_cost_ = net.work();
  for_reductions_ -= std::min(for_reductions_, net.work());
  if (net.size() > kWorthMoving * joint_->net_size()) return;
  joint_ = make_team(std::move(net), open);
  if (open.size() == 1) own_.clear();
  for (const auto& [goal, team] : own_) joint_->leave_to_other_solver(goal);
}

void NetMethods::reduce_for_each(std::vector<std::size_t> open) {
  constexpr std::size_t kMostTeams = 16;
  constexpr double kWorthATeam = 0.7;
  if (open.size() > kMostTeams || reduced_for_ == 1 || reduced_for_ == SIZE_MAX) return;
  std::erase_if(open, [&](std::size_t goal) { return goals_[goal].was_reduced_alone; });
  open.resize(std::min<std::size_t>(open.size(), for_reductions_ / (reduction_cost_ + 1)));
  std::vector<std::optional<ReducedNet>> nets(open.size());
  job_.for_each_block(open.size(), 1, [&](std::size_t at, std::size_t, unsigned) {
    nets[at] = reduced_for({open[at]}, /*reduces=*/true);
  });
  for (std::size_t at = 0; at < open.size(); ++at) {
    std::optional<ReducedNet>& net = nets[at];
    goals_[open[at]].was_reduced_alone = true;
    if (net) for_reductions_ -= std::min(for_reductions_, net->work());
    if (!net || net->size() > kWorthATeam * joint_->net_size()) continue;
    own_[open[at]] = make_team(std::move(*net), {open[at]});
    joint_->leave_to_other_solver(open[at]);
  }
}

void NetMethods::run_round(Work work) {
  // Loading Z3 takes longer than a shorter round.
  constexpr Work kLeastForEquation = 16'000'000, kLeastForOwnTeams = 64'000'000;
  const std::vector<std::size_t> open = open_goals();
  if (open.empty()) return;
  const bool may_solve = work >= kLeastForEquation;
  for_reductions_ += work / 2;
  if (may_solve && !joint_->has_diagram()) reduce_for_all(open);
  if (work >= kLeastForOwnTeams && !joint_->has_diagram()) reduce_for_each(open);

  // Half of a goal's work goes to its own team, if it has one.
  const Work half = work / open.size() / 2;
  std::vector<Team::Task> tasks;
  joint_->add_tasks(work - half * own_.size(), may_solve, job_, tasks);
  for (const auto& [goal, team] : own_) team->add_tasks(half, may_solve, job_, tasks);
  std::exception_ptr stop;
  try {
    job_.for_each_block(tasks.size(), 1,
                        [&](std::size_t task, std::size_t, unsigned) { tasks[task](); });
  } catch (const LimitReached&) {
    stop = std::current_exception();
  }
  for (Team* team : teams()) {
    team->report(stop != nullptr, job_,
                 [this](std::size_t goal, const NetProof& found) { note(goal, found); });
  }
  for (const std::size_t goal : open) conclude(goal);
  if (stop) std::rethrow_exception(stop);
}

void NetMethods::drop_diagram() {
  is_infinite_ = true;
  for (Team* team : teams()) team->drop_diagram();
}

void NetMethods::note(std::size_t goal, const NetProof& found) {
  auto& [formula, known, best, is_open, was_reduced_alone] = goals_[goal];
  if (found.is_reached || found.ceiling.value_or(HUGE_VAL) < known.ceiling.value_or(HUGE_VAL))
    known = {found.ceiling, std::nullopt, found.method, found.is_reached};
  if (!found.run) return;
  NetGame game(*net_->rules, {&formula, 1});
  for (const std::uint32_t rule : *found.run) {
    job_.check();
    const bool fired = game.make(rule);
    TRAWL_ASSERT(fired);
  }
  const double score = game.score(0);
  TRAWL_ASSERT(formula.asks_for_bound() || score == 0);
  if (score > best.score || (score == best.score && found.run->size() < best.run.size()))
    best = {score, *found.run, found.method};
}

void NetMethods::conclude(std::size_t goal) {
  auto& [formula, proof, best, is_open, was_reduced_alone] = goals_[goal];
  const bool is_bound = formula.asks_for_bound();
  TRAWL_ASSERT(best.score <= proof.ceiling.value_or(HUGE_VAL));
  if (best.score == (is_bound ? proof.ceiling : 0) && proof.ceiling != -HUGE_VAL) {
    proof.run = std::move(best.run);
    proof.is_reached = true;
    if (!is_bound) proof.method = best.method;
  }
  if (proof.is_reached || proof.ceiling == -HUGE_VAL) return close(goal);
  for (Team* team : teams()) team->be_content_with(goal, proof.ceiling.value_or(HUGE_VAL));
}

void NetMethods::close(std::size_t goal) {
  goals_[goal].is_open = false;
  own_.erase(goal);
  joint_->close(goal);
}

RuleRun NetMethods::shortened_run(std::size_t goal, bool then_fire) const {
  const Goal& own = goals_[goal];
  NetGame game(*net_->rules, {&own.formula, 1});
  RuleRun run = shorter_run(game, own.proof.run.value_or(RuleRun()), 0, own.best.score, job_);
  if (then_fire) append_enabled(*net_->rules, own.formula.nodes().back().transitions, run);
  return run;
}

}  // namespace trawl
