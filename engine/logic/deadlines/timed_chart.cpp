#include "engine/logic/deadlines/timed_chart.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "engine/model/stopwatch.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {

Duration as_duration(double limit) {
  return std::min<Duration>(std::llround(limit * kMillisecond), kLongestDuration);
}

StateSet TimedChart::exists_until(const StateSet& a, const StateSet& b, double limit) const {
  return zoned_.states_entered_at(zoned_.reaching_within(a, b, as_duration(limit)));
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

template <class Widen, class IsGoal>
Zone TimedChart::go_to_nearest(const StateSet& a, Duration limit, const Widen& widen,
                               const IsGoal& is_goal, Witness& run) const {
  struct Arrival {
    EdgeId edge;
    std::size_t before;
  };
  const Graph& graph = zoned_.graph();
  std::vector<Arrival> arrivals;
  std::deque<Zone> waiting;
  std::vector<ZonedGraph::Points> seen(graph.state_count());
  const auto arrive = [&](StateId state, Zone points, Arrival arrival) {
    Zone wider = points;
    widen(wider);
    if (std::ranges::any_of(seen[state], [&](const Zone& old) { return old.includes(wider); }))
      return;
    std::erase_if(seen[state], [&](const Zone& old) { return wider.includes(old); });
    seen[state].push_back(std::move(wider));
    waiting.push_back(std::move(points));
    arrivals.push_back(arrival);
  };
  const StateId start = end_of(run.path, graph);
  std::optional<Zone> first = points_after(run);
  TRAWL_ASSERT(first.has_value());
  kFirstStopwatch.start(*first);
  arrive(start, std::move(*first), {});
  for (std::size_t at = 0;; ++at, waiting.pop_front()) {
    job_.check();
    TRAWL_ASSERT(!waiting.empty());
    const StateId state = at == 0 ? start : graph.target(arrivals[at].edge);
    if (is_goal(state, waiting.front())) {
      const std::size_t known = run.path.size();
      for (; at != 0; at = arrivals[at].before) run.path.push_back(arrivals[at].edge);
      std::reverse(run.path.begin() + known, run.path.end());
      return waiting.front();
    }
    if (!a.contains(state)) continue;
    for (const EdgeId edge : graph.edges(state)) {
      Zone next = waiting.front();
      if (zoned_.follow(edge, next) && kFirstStopwatch.keep_within(next, limit))
        arrive(graph.target(edge), std::move(next), {edge, at});
    }
  }
}

void TimedChart::show_until(const StateSet& a, const StateSet& b, double limit,
                            Witness& run) const {
  const std::size_t from = run.path.size();
  go_to_nearest(
      a, as_duration(limit), [](Zone& points) { kFirstStopwatch.allow_later(points); },
      [&](StateId state, const Zone& /*points*/) { return b.contains(state); }, run);
  run.spans.push_back({from, run.path.size(), limit, false});
}

// The run ends with a step that comes too late, if there is one. An expiry tells most.
void TimedChart::show_globally(const StateSet& a, double limit, Witness& run) const {
  const Duration most = as_duration(limit);
  const std::size_t from = run.path.size();
  const Zone last = go_to_nearest(
      a, most, [](Zone& points) { kFirstStopwatch.allow_earlier(points); },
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
