#include "engine/logic/deadlines/timed_net.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <unordered_map>
#include <utility>

#include "engine/graph/components.hpp"
#include "engine/graph/path_search.hpp"
#include "engine/graph/paths.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/memory.hpp"

namespace trawl {
namespace {

constexpr double kForEver = std::numeric_limits<double>::infinity();

// Each thread makes its own `number_of()`.
std::vector<double> numbers_by_state(const Graph& graph, Job& job,
                                     const std::function<StateNumber()>& number_of) {
  constexpr std::size_t kStatesAtOnce = 1 << 12;
  require_memory(graph.state_count() * sizeof(double));
  std::vector<double> numbers(graph.state_count());
  std::vector<StateNumber> workers(job.threads());
  job.for_each_block(numbers.size(), kStatesAtOnce,
                     [&](std::size_t begin, std::size_t end, unsigned worker) {
                       if (!workers[worker]) workers[worker] = number_of();
                       graph.for_each_state(begin, end, [&](StateId state, StateView packed) {
                         numbers[state] = workers[worker](packed);
                       });
                     });
  return numbers;
}

StateNumber clock_reader(const Model& model) {
  return [&model, clock = clock_of(model.outline()),
          held = std::vector<Holding>()](StateView state) mutable {
    held.clear();
    model.contents(state, held);
    const auto time = std::ranges::find(held, clock, &Holding::part);
    const std::string text = time == held.end() ? "" : model.value_text(time->value);
    double number = std::numeric_limits<double>::quiet_NaN();
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  };
}

// A saved graph does not tell when a step that was cut would have come, so that may be at once.
std::vector<double> waits_by_clock(const Graph& graph, Job& job) {
  const std::vector<double> clocks =
      numbers_by_state(graph, job, [&] { return clock_reader(*graph.model()); });
  std::vector<double> waits(graph.state_count());
  for (StateId state = 0; state < waits.size(); ++state) {
    const std::span<const StateId> next = graph.successors(state);
    waits[state] = graph.is_dead(state) ? kForEver
                   : next.empty()       ? 0
                                        : clocks[next[0]] - clocks[state];
    const auto comes_with_first = [&](StateId other) { return clocks[other] == clocks[next[0]]; };
    if (!(waits[state] >= 0) || !std::ranges::all_of(next, comes_with_first))
      throw InputError("a deadline needs a clock, and this graph's variable 'time' is none");
  }
  return waits;
}

template <class Test>
StateSet states_with(const std::vector<double>& times, const Test& test) {
  StateSet states(times.size());
  for (StateId state = 0; state < times.size(); ++state) {
    if (test(times[state])) states.insert(state);
  }
  return states;
}

}  // namespace

TimedNet::TimedNet(Graph graph, Job& job) : graph_(std::move(graph)), job_(job) {
  const Model& model = *graph_.model();
  waits_ = model.waiting_time()
               ? numbers_by_state(graph_, job, [&] { return model.waiting_time(); })
               : waits_by_clock(graph_, job);
  for (const double time : waits_) {
    if (time != std::trunc(time)) longest_real_wait_ = std::max(longest_real_wait_, time);
  }
}

double TimedNet::with_rounding(double limit) const {
  return longest_real_wait_ == 0 ? limit : limit + 1e-9 * limit + 1e-13 * longest_real_wait_;
}

// An edge's time depends on its source alone, so the first time that a state gets is its least.
std::vector<double> TimedNet::earliest(const StateSet& a, const StateSet& b,
                                       const StateSet* cut_to_goal, double limit) const {
  const Predecessors before(graph_, job_);
  require_memory(graph_.state_count() * 3 * sizeof(double));
  std::vector<double> times(graph_.state_count(), kForEver);
  std::vector<StateId> now = b.members();
  for (const StateId state : now) times[state] = 0;
  using Entry = std::pair<double, StateId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> later;
  const auto leave = [&](StateId source, double time_after) {
    const double time = time_after + waits_[source];
    if (times[source] != kForEver || time > limit || !a.contains(source)) return;
    times[source] = time;
    if (waits_[source] == 0) return now.push_back(source);
    later.emplace(time, source);
  };
  if (cut_to_goal != nullptr) {
    for (const StateId state : cut_to_goal->members()) leave(state, 0);
  }
  while (!now.empty() || !later.empty()) {
    job_.check();
    const StateId state = now.empty() ? later.top().second : now.back();
    now.empty() ? later.pop() : now.pop_back();
    for (const StateId source : before.sources(state)) leave(source, times[state]);
  }
  return times;
}

// Outside the set it is below any limit.
std::vector<double> TimedNet::longest(const StateSet& a) const {
  const Components components(Unfolded::within(a, graph_, job_).view(), job_);
  require_memory(graph_.state_count() * sizeof(double));
  std::vector<double> times(graph_.state_count(), -kForEver);
  for (ComponentId component = components.count(); component-- > 0;) {
    job_.check();
    const std::span<const StateId> members = components.members(component);
    if (!a.contains(members[0])) continue;
    double inside = 0, after = 0;
    for (const StateId state : members) {
      inside += waits_[state];
      for (const StateId next : graph_.successors(state)) after = std::max(after, times[next]);
    }
    if (inside > 0 && components.cyclic(component)) inside = kForEver;
    for (const StateId state : members) times[state] = inside + after;
  }
  return times;
}

StateSet TimedNet::exists_until(const StateSet& a, const StateSet& b, const StateSet* cut_to_goal,
                                double limit) const {
  return states_with(earliest(a, b, cut_to_goal, with_rounding(limit)),
                     [](double time) { return time != kForEver; });
}

StateSet TimedNet::exists_globally(const StateSet& a, double limit) const {
  return states_with(longest(a),
                     [most = with_rounding(limit)](double time) { return time > most; });
}

// Of the quickest ways it takes the one with the fewest steps.
void TimedNet::show_until(const StateSet& a, const StateSet& b, double limit, Witness& run) const {
  const std::vector<double> times = earliest(a, b, nullptr, with_rounding(limit));
  const auto quickest_edges = [&](StateId state, const auto& follow) {
    for (const EdgeId edge : graph_.edges(state)) {
      const StateId next = graph_.target(edge);
      if (times[next] + waits_[state] == times[state]) follow(edge, next);
    }
  };
  const std::optional<Path> way = PathSearch<>().nearest(
      end_of(run.path, graph_), quickest_edges, [&](StateId state) { return b.contains(state); });
  TRAWL_ASSERT(way.has_value());
  run.spans.push_back({run.path.size(), run.path.size() + way->size(), limit, false});
  run.path.insert(run.path.end(), way->begin(), way->end());
}

// Goes to the nearest state in which time passes, again and again, and never loses any of the
// longest time. If a far deadline needs many rounds of a cycle, the run ends in that loop.
void TimedNet::show_globally(const StateSet& a, double limit, Witness& run) const {
  constexpr std::size_t kMostStepsInRounds = 200;
  const std::vector<double> times = longest(a);
  const auto longest_edges = [&](StateId state, const auto& follow) {
    for (const EdgeId edge : graph_.edges(state)) {
      const StateId next = graph_.target(edge);
      if (times[next] + waits_[state] == times[state]) follow(edge, next);
    }
  };
  PathSearch<> search;
  std::unordered_map<StateId, std::size_t> first_waits;  // at which position
  std::optional<std::pair<std::size_t, std::size_t>> loop;
  const std::size_t from = run.path.size();
  for (double passed = 0;;) {
    job_.check();
    const std::optional<Path> way = search.nearest(end_of(run.path, graph_), longest_edges,
                                                   [&](StateId at) { return waits_[at] > 0; });
    TRAWL_ASSERT(way.has_value());
    run.path.insert(run.path.end(), way->begin(), way->end());
    const StateId state = end_of(run.path, graph_);
    if (const auto [first, is_new] = first_waits.emplace(state, run.path.size()); !is_new && !loop)
      loop.emplace(first->second, run.path.size());

    passed += waits_[state];
    if (passed > with_rounding(limit) || times[state] == waits_[state]) break;
    if (loop && run.path.size() - from > kMostStepsInRounds) {
      run.loop_start = loop->first;
      run.path.resize(loop->second);
      run.spans.push_back({from, run.path.size() + 1, limit, true});
      return;
    }
    EdgeId onward = kNoEdge;
    longest_edges(state, [&](EdgeId edge, StateId /*next*/) { onward = std::min(onward, edge); });
    run.path.push_back(onward);
  }
  run.spans.push_back({from, run.path.size() + 1, limit, true});
  if (const EdgeRange late = graph_.edges(end_of(run.path, graph_)); !late.empty())
    run.path.push_back(late.first);
}

}  // namespace trawl
