#include "engine/symbolic/team.hpp"

#include <algorithm>
#include <utility>

#include "engine/symbolic/walks/net_game.hpp"

namespace trawl {

Team::Team(ReducedNet reduced, const std::vector<std::size_t>& numbers, std::uint64_t seed)
    : reduced_(std::move(reduced)),
      equation_(reduced_.net()),
      reachable_(std::in_place, reduced_.net()) {
  for (const std::size_t number : numbers) goals_.push_back({number});
  // The number does not follow the threads, or the answers would.
  constexpr std::uint64_t kWalkers = 2;
  for (std::uint64_t walker = 0; walker < kWalkers; ++walker) {
    walks_.emplace_back(std::make_unique<NetGame>(*reduced_.net().rules, reduced_.goals()),
                        reduced_.goals(), seed * kWalkers + walker);
  }
}

std::size_t Team::open_count() const { return std::ranges::count_if(goals_, &Goal::is_open); }

template <class Change>
void Team::with_goal(std::size_t number, const Change& change) {
  const auto goal = std::ranges::lower_bound(goals_, number, {}, &Goal::number);
  if (goal != goals_.end() && goal->number == number) change(goal - goals_.begin());
}

void Team::close(std::size_t number) {
  with_goal(number, [&](std::size_t at) {
    goals_[at].is_open = false;
    goals_[at].on_diagram.reset();
    for (RandomWalks& walks : walks_) walks.close(at);
  });
}

void Team::be_content_with(std::size_t number, double value) {
  with_goal(number, [&](std::size_t at) {
    for (RandomWalks& walks : walks_) walks.be_content_with(at, value);
  });
}

void Team::leave_to_other_solver(std::size_t number) {
  with_goal(number, [&](std::size_t at) { goals_[at].is_for_equation = false; });
}

void Team::drop_diagram() {
  for (Goal& goal : goals_) goal.on_diagram.reset();
  queries_.reset();
  reachable_.reset();
}

void Team::add_tasks(Work work, bool may_solve, Job& job, std::vector<Task>& tasks) {
  const bool solves = may_solve && equation_has_more_;
  const bool draws = reachable_ && !reachable_->given_up();
  const Work share = work / (1 + (solves ? 1 : 0) + (draws ? 1 : 0));
  if (solves) tasks.emplace_back([this, share, &job] { solve(share, job); });
  if (draws) tasks.emplace_back([this, share, &job] { draw(share, job); });
  for (RandomWalks& walks : walks_)
    tasks.emplace_back([&, part = share / walks_.size()] { walks.walk_for(part, job); });
}

void Team::solve(Work work, Job& job) {
  std::vector<Goal*> open;
  std::vector<Formula> asked;
  for (std::size_t at = 0; at < goals_.size(); ++at) {
    if (!goals_[at].is_open || !goals_[at].is_for_equation) continue;
    open.push_back(&goals_[at]);
    asked.push_back(reduced_.goals()[at]);
  }
  std::vector<NetProof> proofs(open.size());
  const auto keep = [&] {
    for (std::size_t i = 0; i < open.size(); ++i) open[i]->solved = std::move(proofs[i]);
  };
  try {
    equation_has_more_ = equation_.prove(asked, proofs, work, job);
  } catch (const LimitReached&) {
    keep();
    throw;
  }
  keep();
}

void Team::draw(Work work, Job& job) {
  constexpr Work kLeastForRun = 200'000'000;
  if (!reachable_ || (!queries_ && !reachable_->advance(work, job))) return;
  if (!queries_) queries_.emplace(*reduced_.net().rules, reachable_->diagram());
  const Work share = 2 * work / open_count();
  for (std::size_t at = 0; at < goals_.size(); ++at) {
    Goal& goal = goals_[at];
    if (!goal.is_open) continue;
    if (!goal.on_diagram)
      goal.on_diagram = std::make_unique<diagrams::DiagramGoal>(*queries_, reduced_.goals()[at]);
    if (goal.on_diagram->advance(goal.drawn, share, job) && goal.drawn.is_reached)
      goal.on_diagram->advance(goal.drawn, std::max(share, kLeastForRun), job);
  }
}

void Team::report(bool is_stopped, const Job& job,
                  const std::function<void(std::size_t, const NetProof&)>& note) {
  for (std::size_t at = 0; at < goals_.size(); ++at) {
    Goal& goal = goals_[at];
    if (!goal.is_open) continue;
    NetProof walked{.method = kFoundByWalk};
    for (const RandomWalks& walks : walks_) {
      if (walks.best(at).score <= goal.reported_score) continue;
      goal.reported_score = walks.best(at).score;
      walked.run = walks.best(at).run;
    }
    for (NetProof* kept : {&walked, &goal.solved, &goal.drawn}) {
      NetProof found = std::exchange(*kept, {});
      if (is_stopped) found.run.reset();
      if (found.run) found.run = reduced_.original_run(*found.run, job);
      if (reduced_.is_reduced()) found.method += ", in a reduced net";
      note(goal.number, found);
    }
  }
}

}  // namespace trawl
