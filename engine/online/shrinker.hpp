#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/online/execution.hpp"

namespace trawl::online {

// Shortens failing tests. It keeps a candidate only if that fails on the system, in the same way.
class Shrinker {
 public:
  Shrinker(Guide& guide, System& system, Watchlist* watchlist, std::uint64_t max_runs,
           const Job& job)
      : guide_(guide),
        random_(job.seed()),
        execution_(guide, &system, watchlist, random_),
        retracer_(guide.model()),
        max_runs_(max_runs) {}

  // `failure` is the best so far at every moment, also if this throws.
  void shrink(Result& failure);

 private:
  bool take_shortest_way(Result& failure);
  bool cut_a_loop(Result& failure);
  bool drop_steps(Result& failure);
  bool try_without(Loop steps, Result& failure);
  bool try_out(const History& candidate, Result& failure);

  Guide& guide_;
  Random random_;
  Execution execution_;
  Retracer retracer_;
  std::uint64_t max_runs_, runs_left_ = 0;
  unsigned timeouts_left_ = 2;  // in the whole campaign, since each takes long
};

}  // namespace trawl::online
