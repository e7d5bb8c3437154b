#include "engine/logic/deadlines/timed_chart.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "engine/model/stopwatch.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {

Duration as_duration(double limit) {
  return std::min<Duration>(std::llround(limit * kMillisecond), kLongestDuration);
}

StateSet TimedChart::exists_until(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                                  double limit) const {
  return zoned_.states_entered_at(zoned_.reaching_within(a, b, cut_to_goal, as_duration(limit)));
}

StateSet TimedChart::exists_globally(const StateSet& a, double limit) const {
  return zoned_.states_entered_at(zoned_.outlasting(a, as_duration(limit)));
}

std::optional<Zone> TimedChart::points_after(const Witness& run) const {
  Zone points = zoned_.start();
  std::size_t position = 0;
  const auto go_on_to = [&](std::size_t end) {
    while (position < end && zoned_.follow(run.path[position], points)) ++position;
    return position == end;
  };
  for (const Witness::Span& span : run.spans) {
    if (!go_on_to(span.from)) return std::nullopt;
    kFirstStopwatch.start(points);
    if (!go_on_to(std::min(span.to, run.path.size()))) return std::nullopt;
    if (!span.overruns && !kFirstStopwatch.keep_within(points, as_duration(span.limit)))
      return std::nullopt;
    kFirstStopwatch.stop(points);
  }
  return go_on_to(run.path.size()) ? std::optional(points) : std::nullopt;
}

// A far deadline takes many rounds of some cycle, and breadth first would try all cycles side by
// side. So a long search for an overrun goes on from wherever most time has passed.
template <class IsGoal>
Zone TimedChart::go_to_goal(const StateSet& a, Duration limit, bool overruns, const IsGoal& is_goal,
                            Witness& run) const {
  constexpr std::size_t kMostBreadthFirst = 20'000;
  struct Arrival {
    EdgeId edge;
    std::size_t before;
  };
  struct Turn {
    std::pair<Duration, std::int64_t> rank;
    Zone points;
  };
  const Graph& graph = zoned_.graph();
  std::vector<Arrival> arrivals;
  std::vector<Turn> turns;
  std::vector<ZonedGraph::Points> seen(graph.state_count());
  const auto arrive = [&](StateId state, Zone points, Arrival arrival) {
    Zone no_better = points;
    overruns ? kFirstStopwatch.allow_earlier(no_better) : kFirstStopwatch.allow_later(no_better);
    if (std::ranges::any_of(seen[state], [&](const Zone& old) { return old.includes(no_better); }))
      return;
    std::erase_if(seen[state], [&](const Zone& old) { return no_better.includes(old); });
    seen[state].push_back(std::move(no_better));
    const bool hurries = overruns && arrivals.size() > kMostBreadthFirst;
    const Duration passed = hurries ? kFirstStopwatch.most_in(points) : 0;
    turns.push_back({{passed, -std::ssize(arrivals)}, std::move(points)});
    std::ranges::push_heap(turns, {}, &Turn::rank);
    arrivals.push_back(arrival);
  };
  const StateId start = end_of(run.path, graph);
  std::optional<Zone> first = points_after(run);
  TRAWL_ASSERT(first.has_value());
  kFirstStopwatch.start(*first);
  for (arrive(start, std::move(*first), {});;) {
    job_.check();
    TRAWL_ASSERT(!turns.empty());
    std::ranges::pop_heap(turns, {}, &Turn::rank);
    const Turn turn = std::move(turns.back());
    turns.pop_back();
    std::size_t at = -turn.rank.second;
    const StateId state = at == 0 ? start : graph.target(arrivals[at].edge);
    if (is_goal(state, turn.points)) {
      const std::size_t known = run.path.size();
      for (; at != 0; at = arrivals[at].before) run.path.push_back(arrivals[at].edge);
      std::reverse(run.path.begin() + known, run.path.end());
      return turn.points;
    }
    if (!a.contains(state)) continue;
    for (const EdgeId edge : graph.edges(state)) {
      Zone next = turn.points;
      if (zoned_.follow(edge, next) && kFirstStopwatch.keep_within(next, limit))
        arrive(graph.target(edge), std::move(next), {edge, at});
    }
  }
}

void TimedChart::show_until(const StateSet& a, const StateSet& b, double limit,
                            Witness& run) const {
  const std::size_t from = run.path.size();
  go_to_goal(
      a, as_duration(limit), /*overruns=*/false,
      [&](StateId state, const Zone& /*points*/) { return b.contains(state); }, run);
  run.spans.push_back({from, run.path.size(), limit, false});
}

// The run ends with a step that comes too late, if there is one. An expiry tells most.
void TimedChart::show_globally(const StateSet& a, double limit, Witness& run) const {
  const Duration most = as_duration(limit);
  const std::size_t from = run.path.size();
  const Zone last = go_to_goal(
      a, most, /*overruns=*/true,
      [&](StateId state, Zone points) {
        return a.contains(state) && kFirstStopwatch.keep_able_to_wait_past(points, most);
      },
      run);
  run.spans.push_back({from, run.path.size() + 1, limit, true});
  std::optional<EdgeId> late;
  for (const EdgeId edge : zoned_.graph().edges(end_of(run.path, zoned_.graph()))) {
    Zone points = last;
    if (!zoned_.follow(edge, points) || !kFirstStopwatch.keep_past(points, most)) continue;
    if (!late || (zoned_.timing_of(edge).expires && !zoned_.timing_of(*late).expires)) late = edge;
  }
  if (late) run.path.push_back(*late);
}

}  // namespace trawl
