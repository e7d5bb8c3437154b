#include "engine/symbolic/diagrams/reachable_set.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <utility>

#include "engine/symbolic/diagrams/deep_stack.hpp"

namespace trawl::diagrams {
namespace {

// Of the runner with this rank, relative to the others.
double share_of(std::size_t rank) { return 1.0 / static_cast<double>(rank + 1); }

}  // namespace

// The best ranked runner that ends within its share wins. Those behind it may stop at once.
void ReachableSet::run_round(Job& job) {
  constexpr Work kSlice = 20'000'000;
  double shares = 0;
  for (std::size_t rank = 0; rank < runners_.size(); ++rank) shares += share_of(rank);
  std::atomic<std::size_t> next{0};
  std::atomic<std::size_t> winner{runners_.size()};
  const auto run = [&](std::size_t rank) {
    Runner& runner = runners_[rank];
    const auto goal = static_cast<Work>(static_cast<double>(granted_) * share_of(rank) / shares);
    if (goal < 2 * Saturation::work_to_start(*rules_)) return;
    if (!runner.saturation) runner.saturation = std::make_unique<Saturation>(*rules_, runner.order);
    while (runner.saturation->work() < goal && rank < winner) {
      if (!runner.saturation->advance(std::min(kSlice, goal - runner.saturation->work()), job))
        continue;
      for (std::size_t best = winner; rank < best && !winner.compare_exchange_weak(best, rank);) {
      }
    }
  };
  job.on_each_worker([&](unsigned) {
    for (std::size_t rank = next++; rank < winner; rank = next++) {
      try {
        run(rank);
      } catch (const LimitReached& limit) {
        runners_[rank].failure = limit;
      } catch (const std::bad_alloc&) {
        runners_[rank].failure = no_more_memory();
      }
      if (runners_[rank].failure) runners_[rank].saturation.reset();
    }
  });
  if (winner == runners_.size()) return drop_runners();
  diagram_ = runners_[winner].saturation->take_diagram();
  runners_.clear();
}

// When memory runs short, the least promising runners make room for the others.
void ReachableSet::drop_runners() {
  const std::optional<LimitReached> failure = runners_.front().failure;
  std::erase_if(runners_, [](const Runner& runner) { return runner.failure.has_value(); });
  if (runners_.empty()) {
    given_up_ = failure;
    return;
  }
  const auto& leader = runners_.front().saturation;
  if (!leader || leader->bytes() < Pages::kHuge) return;
  while (runners_.size() > 1 && memory_headroom() < 2 * leader->bytes()) runners_.pop_back();
}

bool ReachableSet::advance(Work budget, Job& job) {
  constexpr Work kFirstRound = 1'000'000;
  const WorkingFor working(job);
  while (budget != 0 && !diagram_ && !given_up_) {
    if (runners_.empty()) {
      for (LevelOrder& order : candidate_orders(*rules_, groupings_, job)) {
        runners_.push_back({std::move(order)});
      }
    }
    const Work round = std::min(budget, std::max(kFirstRound, granted_ / 4));
    budget -= round;
    granted_ += round;
    run_round(job);
    job.check();
  }
  return diagram_ != nullptr;
}

double ReachableSet::markings_seen(Job& job) const {
  constexpr std::size_t kRunnersAsked = 3;
  double most = 1;
  with_deep_stack(rules_->initial.size(), job, [&] {
    for (std::size_t rank = 0; rank < std::min(kRunnersAsked, runners_.size()); ++rank) {
      const auto& saturation = runners_[rank].saturation;
      if (saturation) most = std::max(most, saturation->markings_seen());
    }
  });
  return most;
}

}  // namespace trawl::diagrams
