#include "engine/logic/solver/net_methods.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/assertion.hpp"
#include "engine/symbolic/walks/net_game.hpp"

namespace trawl {

NetMethods::NetMethods(std::shared_ptr<const PlainNet> net, std::vector<Formula> goals, Job& job)
    : net_(std::move(net)),
      goals_(std::move(goals)),
      job_(job),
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

void NetMethods::run_round(Work work) {
  job_.for_each_block(walks_.size(), 1, [&](std::size_t walker, std::size_t, unsigned) {
    walks_[walker].walk_for(work / walks_.size(), job_);
  });
  for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
    for (const RandomWalks& walks : walks_) {
      if (!closed_[goal] && walks.best(goal).score > reached_[goal].score)
        note_run(goal, walks.best(goal).run, kFoundByWalk);
    }
  }
  conclude();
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
      if (!is_bound) proof.method = reached_[goal].method;
    }
    if (proof.run || proof.ceiling == -HUGE_VAL) close(goal);
    for (RandomWalks& walks : walks_) walks.be_content_with(goal, proof.ceiling.value_or(HUGE_VAL));
  }
}

void NetMethods::close(std::size_t goal) {
  closed_[goal] = true;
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
