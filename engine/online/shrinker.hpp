#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/online/execution.hpp"

namespace trawl::online {

// Shortens failing tests. It keeps a candidate only if that fails on the system, in the same way.
class Shrinker {
 public:
  Shrinker(Guide& guide, System& system, Watchlist* watchlist, Briefing* briefing,
           std::uint64_t max_runs, const Job& job)
      : guide_(guide),
        random_(job.seed()),
        execution_(guide, &system, watchlist, random_, briefing),
        retracer_(guide.model()),
        max_runs_(max_runs) {}

  // `failure` is the best so far at every moment, also if this throws.
  void shrink(Result& failure);
  bool may_run() const { return max_runs_ > 0; }
  // Runs the steps on the system. The result lasts until the next run.
  Result& run(const History& candidate);

 private:
  bool take_shortest_way(Result& failure);
  bool cut_a_loop(Result& failure);
  bool drop_steps(Result& failure);
  bool try_without(Loop steps, Result& failure);
  bool try_out(const History& candidate, Result& failure, bool must_be_shorter = true);

  Guide& guide_;
  Random random_;
  Execution execution_;
  Retracer retracer_;
  std::uint64_t max_runs_, runs_left_ = 0;
  unsigned timeouts_left_ = 2;  // in the whole campaign, since each takes long
};

}  // namespace trawl::online
