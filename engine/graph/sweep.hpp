#pragma once

#include <cstddef>

#include "engine/graph/state_set.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Seeks a fixed point that spreads backwards along edges. It takes each state out of `open` once
// `settles(state)` says so, in sweeps down and up the numbers. Most edges lead to a higher number,
// so a few sweeps are enough for many models, and they read memory in order, which following edges
// does not. Returns false if it gives up, after about the time that such a search would take.
template <class Settles>
bool sweep_until_settled(StateSet& open, Job& job, Settles settles) {
  constexpr std::size_t kMostSweeps = 12;
  std::size_t effort = 0;
  for (bool down = true; effort < kMostSweeps * open.state_count(); down = !down) {
    job.check();
    bool changed = false;
    open.for_each(down ? StateSet::Order::down : StateSet::Order::up, [&](StateId state) {
      ++effort;
      if (!settles(state)) return;
      open.erase(state);
      changed = true;
    });
    if (!changed) return true;
    effort += open.state_count() / StateSet::kWordBits;
  }
  return false;
}

// Adds to `goals` the states that can reach one by way of `through`. False if it gives up on some.
inline bool sweep_backwards(const Adjacency& graph, StateSet& goals, const StateSet& through,
                            Job& job) {
  StateSet open = goals;
  open.complement();
  open &= through;
  return sweep_until_settled(open, job, [&](StateId state) {
    if (!goals.contains_any(graph.successors(state))) return false;
    goals.insert(state);
    return true;
  });
}

}  // namespace trawl
