#include "engine/logic/deadlines/run_times.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/graph/zoned_graph.hpp"
#include "engine/logic/deadlines/timed_chart.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

class TimeBounds {
 public:
  // So long after the time of a position.
  struct Moment {
    std::size_t position;
    Duration delay = 0;
  };

  explicit TimeBounds(std::size_t positions) : times_(positions) {}

  // On a - b.
  void add(Moment a, Moment b, Bound bound) {
    if (bound == Bound::none() || a.position == b.position) return;
    rules_.push_back(
        {a.position, b.position, a.delay - b.delay - bound.limit(), bound.is_strict()});
  }

  // By position. Nothing if that takes finer times than nanoseconds.
  std::optional<std::vector<Duration>> earliest(const Job& job) && {
    for (std::size_t round = 0; raise_times(); ++round) {
      job.check();
      TRAWL_ASSERT(round <= times_.size());
      std::ranges::reverse(rules_);
    }
    for (Duration gap = kMillisecond; gap > 0; gap /= 10) {
      std::vector<Duration> times;
      times.reserve(times_.size());
      for (const auto& [whole, gaps] : times_) times.push_back(whole + gaps * gap);
      const auto is_kept = [&](const Rule& rule) {
        return times[rule.to] - times[rule.from] >= rule.least + (rule.strict ? 1 : 0);
      };
      if (std::ranges::all_of(rules_, is_kept)) return times;
    }
    return std::nullopt;
  }

 private:
  struct Rule {
    std::size_t from, to;
    Duration least;
    bool strict;
  };
  // A time, and then so many gaps, which are as short as they need to be.
  using Time = std::pair<Duration, std::int64_t>;

  bool raise_times() {
    bool raised = false;
    for (const auto& [from, to, least, strict] : rules_) {
      const Time time{times_[from].first + least, times_[from].second + (strict ? 1 : 0)};
      raised |= time > times_[to];
      times_[to] = std::max(times_[to], time);
    }
    return raised;
  }

  std::vector<Time> times_;
  std::vector<Rule> rules_;
};

// After the last step comes one more position, at which nothing happens.
std::optional<std::vector<Duration>> times_of_chart(const Graph& graph, const Witness& run,
                                                    Job& job) {
  constexpr Bound kNoLater = Bound::at_most(0);
  const ZonedGraph zoned(graph, job);
  TimeBounds bounds(run.path.size() + 2);
  std::vector<TimeBounds::Moment> rows{{0}};  // of a zone: the present, and when each timer is due
  for (const Duration delay : Timing::from_bytes(graph.outline().start.timing).starts)
    rows.push_back({0, delay});
  for (std::size_t position = 1;; ++position) {
    job.check();
    bounds.add(rows[0], {position}, kNoLater);
    rows[0] = {position};
    for (const TimeBounds::Moment due : rows) bounds.add(rows[0], due, kNoLater);
    if (position > run.path.size()) break;

    const EdgeId edge = run.path[position - 1];
    const auto& [expires, ends, starts] = zoned.timing_of(edge);
    if (expires) bounds.add(rows[*expires + 1], rows[0], kNoLater);
    for (std::size_t earlier = 0; earlier < expires.value_or(0); ++earlier)
      bounds.add(rows[0], rows[earlier + 1], Bound::below(0));
    for (std::size_t i = ends.size(); i-- > 0;) rows.erase(rows.begin() + ends[i] + 1);
    for (const Duration delay : starts) rows.push_back({position, delay});
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < rows.size(); ++column)
        bounds.add(rows[row], rows[column], zoned.zone(graph.target(edge))(row, column));
    }
  }
  for (const auto& [from, to, limit, overruns] : run.spans) {
    const TimeBounds::Moment deadline{from, as_duration(limit)};
    if (overruns) bounds.add(deadline, {to}, Bound::below(0));
    bounds.add({overruns ? to - 1 : to}, deadline, kNoLater);
  }
  return std::move(bounds).earliest(job);
}

// Whether a timer runs all through the loop, and none expires. Time must then stand still in it.
bool loop_holds_a_timer_back(const Graph& graph, const Witness& run) {
  if (!run.loop_start || !has_timers(graph.outline())) return false;
  // Those that ran before the loop come first.
  std::size_t older = Timing::from_bytes(graph.outline().start.timing).starts.size();
  for (std::size_t position = 0; position < run.path.size(); ++position) {
    const Timing timing = Timing::from_bytes(graph.step_of(run.path[position]).timing);
    older -= std::ranges::lower_bound(timing.ends, older) - timing.ends.begin();
    if (position < *run.loop_start) older += timing.starts.size();
    if (position >= *run.loop_start && timing.expires) return false;
  }
  return older != 0;
}

}  // namespace

void add_times(const Graph& graph, const Witness& run, Trace& trace, Job& job) {
  if (loop_holds_a_timer_back(graph, run)) {
    for (Trace::Move& move : std::span(trace.moves).subspan(*run.loop_start)) {
      if (move.wait) move.wait = 0;
    }
  }
  if (run.spans.empty()) return;
  const bool is_chart = has_timers(graph.outline());
  // In a loop of an LTL formula many deadlines may pass, and none is the one to blame.
  const auto missed =
      std::ranges::find_if(run.spans.rbegin(), run.spans.rend(), &Witness::Span::overruns);
  if (missed != run.spans.rend() && (!run.loop_start || missed->to > run.path.size())) {
    trace.overrun = {
        missed->from, missed->to - 1,
        is_chart ? duration_text(as_duration(missed->limit)) : fmt::format("{}", missed->limit)};
  }
  if (!is_chart) return;
  const std::optional<std::vector<Duration>> times = times_of_chart(graph, run, job);
  for (std::size_t move = 0; move < trace.moves.size(); ++move) {
    trace.moves[move].wait =
        times ? std::optional((*times)[move + 1] - (*times)[move]) : std::nullopt;
  }
}

}  // namespace trawl
