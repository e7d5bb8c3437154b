#include "engine/online/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/online/value_shrinker.hpp"

namespace trawl::online {

void Shrinker::shrink(Result& failure) {
  const bool too_slow = failure.verdict == Verdict::timeout && timeouts_left_ == 0;
  runs_left_ = too_slow ? 0 : max_runs_;
  if (failure.trace.empty() || runs_left_ == 0) return;
  try_out(without_loops(failure.trace), failure);
  const auto still_fails = [&](const History& candidate) {
    return try_out(candidate, failure, false);
  };
  for (std::size_t steps = kUnlimited; runs_left_ > 0;) {
    while (runs_left_ > 0 && failure.trace.size() > 1 &&
           (take_shortest_way(failure) || cut_a_loop(failure) || drop_steps(failure))) {
    }
    // Simpler values may make further steps needless.
    if (std::exchange(steps, failure.trace.size()) == failure.trace.size() ||
        !shrink_values(guide_, retracer_, failure.trace, still_fails))
      return;
  }
}

// To the failing step; or, since the fault may have struck unseen, to a step before it.
bool Shrinker::take_shortest_way(Result& failure) {
  constexpr std::uint64_t kMostWork = 500'000;
  if (guide_.graph().model()->outline().is_interfaced) return false;  // its searches are too dear
  const History trace = failure.trace;
  const bool finite = guide_.graph().model()->outline().is_flat();
  for (std::size_t kept = 1; kept < trace.size(); kept += 1 + kept / 4) {
    const std::size_t replaced = trace.size() - kept;
    const StateId goal = retracer_.state_after(std::span(trace).first(replaced));
    Way way;
    if (goal != kInitialState) {
      const auto is_goal = [&](LabelId, StateId target) { return target == goal; };
      way = guide_.find_way({{kInitialState}},
                            {is_goal, replaced - 1, finite ? kUnlimited : kMostWork});
      if (way.labels.empty()) return false;
    }
    History candidate;
    for (const LabelId label : way.labels) {
      if (const Arrow& seen = guide_.graph().seen(label); seen.is_input())
        candidate.push_back({.input = seen.input, .model = guide_.graph().model_of_label(label)});
    }
    candidate.insert(candidate.end(), trace.begin() + replaced, trace.end());
    if (try_out(candidate, failure)) return true;
  }
  return false;
}

bool Shrinker::cut_a_loop(Result& failure) {
  constexpr std::size_t kMostTried = 16;  // the runs are better spent on drop_steps()
  std::vector<Loop> loops = loops_in(failure.trace);
  std::ranges::stable_sort(loops, std::greater(), [](Loop loop) { return loop.end - loop.begin; });
  loops.resize(std::min(loops.size(), kMostTried));
  return std::ranges::any_of(loops, [&](Loop loop) { return try_without(loop, failure); });
}

// Finds the steps that change the state but have no part in the failure.
bool Shrinker::drop_steps(Result& failure) {
  const std::size_t before = failure.trace.size();
  for (std::size_t count = std::bit_floor(before - 1); count > 0; count /= 2) {
    for (std::size_t begin = 0; begin + count < failure.trace.size() && runs_left_ > 0;) {
      if (!try_without({begin, begin + count}, failure)) begin += count > 2 ? count : 1;
    }
  }
  return failure.trace.size() < before;
}

bool Shrinker::try_without(Loop steps, Result& failure) {
  History candidate = failure.trace;
  candidate.erase(candidate.begin() + steps.begin, candidate.begin() + steps.end);
  return try_out(candidate, failure);
}

Result& Shrinker::run(const History& candidate) {
  bool going = execution_.begin(candidate, Execution::Outputs::loose);
  for (const HistoryStep& step : candidate) going = going && execution_.take(step);
  return execution_.result();
}

bool Shrinker::try_out(const History& candidate, Result& failure, bool must_be_shorter) {
  const std::size_t most_steps = failure.trace.size() - (must_be_shorter ? 1 : 0);
  if (runs_left_ == 0 || candidate.size() > most_steps) return false;
  --runs_left_;
  Result& result = run(candidate);
  if (result.verdict == Verdict::timeout && (timeouts_left_ == 0 || --timeouts_left_ == 0)) {
    runs_left_ = 0;
  }
  if (result.verdict != failure.verdict || result.violated != failure.violated ||
      result.trace.empty() || result.trace.size() > most_steps) {
    return false;
  }
  failure = std::move(result);
  return true;
}

}  // namespace trawl::online
