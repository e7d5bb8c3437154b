#include "engine/logic/solver/net_methods.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "engine/support/assertion.hpp"
#include "engine/symbolic/walks/net_game.hpp"

namespace trawl {

NetMethods::NetMethods(std::shared_ptr<const PlainNet> net, std::vector<Formula> goals, Job& job)
    : net_(std::move(net)),
      goals_(std::move(goals)),
      job_(job),
      equation_(*net_),
      reachable_(std::in_place, *net_),
      on_diagram_(goals_.size()),
      proofs_(goals_.size()),
      reached_(goals_.size()),
      closed_(goals_.size()) {
  // The number does not follow the threads, or the answers would.
  constexpr std::uint64_t kWalkers = 4;
  for (std::uint64_t walker = 0; walker < kWalkers; ++walker) {
    walks_.emplace_back(std::make_unique<NetGame>(*net_->rules, goals_), goals_,
                        job.seed() * kWalkers + walker);
  }
}

std::vector<std::size_t> NetMethods::open_goals() const {
  std::vector<std::size_t> open;
  for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
    if (!closed_[goal]) open.push_back(goal);
  }
  return open;
}

void NetMethods::run_round(Work work) {
  // Loading Z3 takes longer than a shorter round.
  constexpr Work kLeastForEquation = 16'000'000;
  const std::vector<std::size_t> open = open_goals();
  std::vector<Formula> asked;
  asked.reserve(open.size());
  for (const std::size_t goal : open) asked.push_back(goals_[goal]);
  std::vector<NetProof> solved(open.size());
  const bool solves = equation_has_more_ && work >= kLeastForEquation;
  const bool draws = reachable_ && !reachable_->given_up();
  const Work share = work / (1 + (solves ? 1 : 0) + (draws ? 1 : 0));

  bool has_diagram = queries_.has_value();
  std::exception_ptr stop;
  try {
    job_.for_each_block(2 + walks_.size(), 1, [&](std::size_t task, std::size_t, unsigned) {
      if (task >= 2) return walks_[task - 2].walk_for(share / walks_.size(), job_);
      if (task == 0 && solves) equation_has_more_ = equation_.prove(asked, solved, share, job_);
      if (task == 1 && draws && !has_diagram) has_diagram = reachable_->advance(share, job_);
    });
  } catch (const LimitReached&) {
    stop = std::current_exception();
  }
  for (std::size_t i = 0; i < open.size(); ++i)
    note(open[i], {solved[i].ceiling, {}, solved[i].method});
  if (stop) std::rethrow_exception(stop);
  for (std::size_t i = 0; i < open.size(); ++i) {
    for (const RandomWalks& walks : walks_) {
      if (walks.best(open[i]).score > reached_[open[i]].score)
        note_run(open[i], walks.best(open[i]).run, kFoundByWalk);
    }
    note(open[i], solved[i]);
  }
  conclude();
  if (has_diagram) ask_diagram(2 * share);
}

void NetMethods::ask_diagram(Work work) {
  constexpr Work kLeastForRun = 200'000'000;
  if (!queries_) queries_.emplace(*net_->rules, reachable_.value().diagram());
  const std::vector<std::size_t> open = open_goals();
  for (const std::size_t goal : open) {
    auto& asked = on_diagram_[goal];
    if (!asked) asked = std::make_unique<diagrams::DiagramGoal>(*queries_, goals_[goal]);
    NetProof found;
    if (asked->advance(found, work / open.size(), job_) && found.is_reached)
      asked->advance(found, std::max(work / open.size(), kLeastForRun), job_);
    note(goal, found);
    conclude();
  }
}

void NetMethods::drop_diagram() {
  for (auto& asked : on_diagram_) asked.reset();
  queries_.reset();
  reachable_.reset();
}

void NetMethods::note(std::size_t goal, const NetProof& found) {
  NetProof& known = proofs_[goal];
  if (found.is_reached || found.ceiling.value_or(HUGE_VAL) < known.ceiling.value_or(HUGE_VAL))
    known = {found.ceiling, std::nullopt, found.method, found.is_reached};
  if (found.run) note_run(goal, *found.run, found.method);
}

void NetMethods::note_run(std::size_t goal, const RuleRun& run, const std::string& method) {
  NetGame game(*net_->rules, {&goals_[goal], 1});
  for (const std::uint32_t rule : run) {
    job_.check();
    const bool fired = game.make(rule);
    TRAWL_ASSERT(fired);
  }
  const double score = game.score(0);
  TRAWL_ASSERT(goals_[goal].asks_for_bound() || score == 0);
  if (score > reached_[goal].score) reached_[goal] = {score, run, method};
}

void NetMethods::conclude() {
  for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
    if (closed_[goal]) continue;
    NetProof& proof = proofs_[goal];
    const bool is_bound = goals_[goal].asks_for_bound();
    TRAWL_ASSERT(reached_[goal].score <= proof.ceiling.value_or(HUGE_VAL));
    if (reached_[goal].score == (is_bound ? proof.ceiling : 0) && proof.ceiling != -HUGE_VAL) {
      proof.run = std::move(reached_[goal].run);
      proof.is_reached = true;
      if (!is_bound) proof.method = reached_[goal].method;
    }
    if (proof.is_reached || proof.ceiling == -HUGE_VAL) close(goal);
    for (RandomWalks& walks : walks_) walks.be_content_with(goal, proof.ceiling.value_or(HUGE_VAL));
  }
}

void NetMethods::close(std::size_t goal) {
  closed_[goal] = true;
  on_diagram_[goal].reset();
  for (RandomWalks& walks : walks_) walks.close(goal);
}

RuleRun NetMethods::shortened_run(std::size_t goal, bool then_fire) const {
  NetGame game(*net_->rules, {&goals_[goal], 1});
  RuleRun run =
      shorter_run(game, proofs_[goal].run.value_or(RuleRun()), 0, reached_[goal].score, job_);
  if (!then_fire) return run;
  game.restart();
  for (const std::uint32_t rule : run) game.make(rule);
  const std::vector<std::uint32_t>& rules = goals_[goal].nodes().back().transitions;
  run.push_back(*std::ranges::find_first_of(rules, game.moves()));
  return run;
}

}  // namespace trawl
