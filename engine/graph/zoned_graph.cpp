#include "engine/graph/zoned_graph.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/graph/components.hpp"
#include "engine/graph/owned_graph.hpp"
#include "engine/graph/paths.hpp"
#include "engine/model/stopwatch.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

constexpr const char* kTimingsClash = "the graph's timers do not fit its steps";

std::vector<Timing> timings_of(const Graph& graph) {
  std::vector<Timing> timings;
  for (const Step& step : graph.steps()) timings.push_back(Timing::from_bytes(step.timing));
  return timings;
}

// The points of the zone that lie in none of the others, as disjoint zones.
std::vector<Zone> outside(const Zone& zone, std::span<const Zone> others) {
  std::vector<Zone> rest{zone};
  for (const Zone& other : others) {
    for (const Zone& piece : std::exchange(rest, {})) piece.subtract(other, rest);
  }
  return rest;
}

// Nothing if none of the points can wait for the step.
std::optional<Zone> after_cut(Zone points, const Timing& step) {
  require_sound(step.ends.empty() || step.ends.back() < points.timers(), kTimingsClash);
  points.let_time_pass();
  return points.take(step) ? std::optional(std::move(points)) : std::nullopt;
}

std::vector<ZonedGraph::Points> as_stopwatch_starts(std::vector<ZonedGraph::Points> wanted) {
  for (ZonedGraph::Points& points : wanted) {
    for (Zone& zone : std::exchange(points, {})) {
      if (!kFirstStopwatch.keep_within(zone, 0)) continue;
      kFirstStopwatch.stop(zone);
      points.push_back(std::move(zone));
    }
  }
  return wanted;
}

// The edges of a split graph, and its states, which are packed as those that they came from.
struct SplitStates final : PackedStates {
  explicit SplitStates(Graph graph) : whole(std::move(graph)) {}

  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    out.clear();
    for (const StateId state : std::span(wholes).subspan(first, count)) {
      std::ranges::copy(whole.packed(state), std::back_inserter(out));
    }
  }

  Graph whole;
  std::vector<StateId> wholes;
  std::vector<Zone> zones;
  OwnedGraph edges;
  std::vector<LabelId> labels;
  Cuts cuts{whole.cut_steps()};
};

Graph graph_of(const std::shared_ptr<SplitStates>& split) {
  Exploration figures = split->whole.figures();
  figures.states = split->wholes.size();
  figures.edges = split->labels.size();
  return Graph({.adjacency = split->edges.view(),
                .labels = {split->labels.data(), sizeof(LabelId)},
                .memory = split,
                .steps = {split, &split->whole.steps()},
                .model = split->whole.model(),
                .states = split,
                .figures = figures,
                .cuts = {split, &split->cuts}});
}

}  // namespace

std::size_t most_timers_in(const Graph& graph) {
  if (!has_timers(graph.outline())) return 0;
  const auto running_after = [](std::size_t before, const Timing& step) {
    require_sound(step.ends.empty() || step.ends.back() < before, kTimingsClash);
    const std::size_t after = before - step.ends.size() + step.starts.size();
    require_sound(after <= kMostTimers, kTimingsClash);
    return static_cast<std::uint8_t>(after);
  };
  const std::vector<Timing> timings = timings_of(graph);
  std::vector running{running_after(0, Timing::from_bytes(graph.outline().start.timing))};
  for (StateId state = 0; state < graph.state_count(); ++state) {
    for (const EdgeId edge : graph.edges(state)) {
      const std::uint8_t after = running_after(running[state], timings[graph.label(edge)]);
      if (graph.target(edge) == running.size()) running.push_back(after);
      require_sound(running[graph.target(edge)] == after, kTimingsClash);
    }
  }
  return std::ranges::max(running);
}

// States are numbered breadth first, so each one's first edge comes before its own turn.
ZonedGraph::ZonedGraph(Graph graph, Job& job)
    : graph_(std::move(graph)),
      job_(job),
      timings_(timings_of(graph_)),
      zones_{start()},
      origins_(graph_.state_count()) {
  std::iota(origins_.begin(), origins_.end(), 0);
  if (const auto* split = dynamic_cast<const SplitStates*>(&graph_.packed_states())) {
    zones_ = split->zones;
    return;
  }
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    job_.check();
    zones_[state].let_time_pass();
    for (const EdgeId edge : graph_.edges(state)) {
      if (graph_.target(edge) != zones_.size()) continue;
      Zone next = zones_[state];
      require_sound(next.take(timings_[graph_.label(edge)]), kTimingsClash);
      zones_.push_back(std::move(next));
    }
  }
}

Zone ZonedGraph::start() const {
  Zone zone;
  zone.take(Timing::from_bytes(graph_.outline().start.timing));
  return zone;
}

bool ZonedGraph::follow(EdgeId edge, Zone& points) const {
  const Timing& step = timing_of(edge);
  const Zone& target = zones_[graph_.target(edge)];
  const std::size_t stopwatches =
      points.timers() - step.ends.size() + step.starts.size() - target.timers();
  points.let_time_pass();
  return (stopwatches == 0 ? points.take(step) : points.take(behind(stopwatches, step))) &&
         points.intersect(target);
}

bool ZonedGraph::add_before(StateId source, const Timing& step, Zone after, Points& points) const {
  const Zone& all = zones_[source];
  if (points.size() == 1 && points[0] == all) return false;
  if (!after.take_back(step)) return false;
  after.let_time_go_back();
  // A point that outlasts the limit does so too if more time has passed.
  if (watching_ == Watching::overrun) kFirstStopwatch.allow_later(after);
  if (!after.intersect(all) ||
      std::ranges::any_of(points, [&](const Zone& old) { return old.includes(after); })) {
    return false;
  }
  std::erase_if(points, [&](const Zone& old) { return after.includes(old); });
  points.push_back(std::move(after));
  // One zone in place of many pieces keeps the work on the states before this one small.
  if (points.size() > 1 && outside(all, points).empty()) points = {all};
  return true;
}

template <class Test>
std::vector<ZonedGraph::Points> ZonedGraph::points_before(const Test& is_wanted) const {
  std::vector<Points> wanted(graph_.state_count());
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    job_.check();
    for (const EdgeId edge : graph_.edges(state)) {
      if (is_wanted(edge))
        add_before(state, timing_of(edge), zones_[graph_.target(edge)], wanted[state]);
    }
  }
  return wanted;
}

bool ZonedGraph::split_by_step(const std::function<bool(const Step&)>& is_wanted) {
  std::vector<Points> wanted =
      points_before([&](EdgeId edge) { return is_wanted(graph_.step_of(edge)); });
  add_before_cuts([&](StateId /*source*/, const Step& step) { return is_wanted(step); }, wanted);
  return split_along(wanted);
}

template <class Test>
void ZonedGraph::add_before_cuts(const Test& is_wanted, std::vector<Points>& wanted) const {
  const Cuts& cuts = graph_.all_cuts();
  for (std::size_t cut = 0; cut < cuts.sources.size(); ++cut) {
    job_.check();
    const Step& step = cuts.steps[cuts.labels[cut]];
    const StateId source = cuts.sources[cut];
    if (!is_wanted(source, step)) continue;
    const Timing timing =
        behind(watching_ == Watching::nothing ? 0 : 1, Timing::from_bytes(step.timing));
    std::optional<Zone> after = after_cut(zones_[source], timing);
    if (after && (watching_ == Watching::nothing ||
                  kFirstStopwatch.keep_within(*after, kFirstStopwatch.most_in(zones_[source]))))
      add_before(source, timing, std::move(*after), wanted[source]);
  }
}

bool ZonedGraph::split_by_edge(const std::function<bool(EdgeId)>& is_wanted) {
  return split_along(points_before(is_wanted));
}

bool ZonedGraph::split_by_next(const StateSet& a) {
  return split_by_edge([&](EdgeId edge) { return a.contains(graph_.target(edge)); });
}

// A zone that a later one includes was work in vain. So the components take their turns from the
// last one back, and within each the zone that leaves the stopwatch most room goes first. Then the
// first cycle that takes time is gone round until the limit, and settles all that leads to it.
void ZonedGraph::spread_back(const StateSet& a, std::vector<Points>& wanted) const {
  const Predecessors before(graph_, job_, Predecessors::Keep::sources_and_edges);
  OwnedGraph ways;
  for (StateId state = 0; state < graph_.state_count(); ++state, ways.end_state()) {
    if (a.contains(state))
      std::ranges::copy(graph_.successors(state), std::back_inserter(ways.targets));
  }
  const Components components(ways.view(), job_);
  struct Turn {
    std::tuple<ComponentId, Duration, std::int64_t> rank;
    StateId state;
    Zone zone;
  };
  std::vector<Turn> turns;
  std::int64_t made = 0;
  const auto add_turn = [&](StateId state, const Zone& zone) {
    const Duration room = watching_ == Watching::nothing ? 0 : kFirstStopwatch.range_in(zone);
    turns.push_back({{components.of(state), room, --made}, state, zone});
    std::ranges::push_heap(turns, {}, &Turn::rank);
  };
  for (StateId state = graph_.state_count(); state-- > 0;) {
    for (const Zone& zone : wanted[state]) add_turn(state, zone);
  }
  const auto is_outdated = [&](const Turn& turn) {
    return std::ranges::count(wanted[turn.state], turn.zone) == 0;
  };
  for (std::size_t kept = graph_.state_count(); !turns.empty();) {
    job_.check();
    if (turns.size() > 2 * kept) {
      std::erase_if(turns, is_outdated);
      std::ranges::make_heap(turns, {}, &Turn::rank);
      kept = std::max(kept, turns.size());
      continue;
    }
    std::ranges::pop_heap(turns, {}, &Turn::rank);
    const Turn turn = std::move(turns.back());
    turns.pop_back();
    if (is_outdated(turn)) continue;
    const auto& [rank, state, zone] = turn;
    for (std::size_t i = 0; i < before.sources(state).size(); ++i) {
      const StateId source = before.sources(state)[i];
      if (a.contains(source) &&
          add_before(source, timing_of(before.edges(state)[i]), zone, wanted[source]))
        add_turn(source, wanted[source].back());
    }
  }
}

bool ZonedGraph::split_by_until(const StateSet& a, const StateSet& b) {
  std::vector<Points> wanted(graph_.state_count());
  for (const StateId state : b.members()) wanted[state] = {zones_[state]};
  spread_back(a, wanted);
  return split_along(wanted);
}

ZonedGraph ZonedGraph::with_stopwatch(Watching watching, Duration limit) const {
  std::size_t bounds = 0;
  for (const Zone& zone : zones_) bounds += (zone.timers() + 2) * (zone.timers() + 2);
  require_memory(2 * (bounds * sizeof(Bound) + zones_.size() * sizeof(Zone)));
  ZonedGraph watched = *this;
  watched.watching_ = watching;
  for (Timing& step : watched.timings_) step = behind(1, std::move(step));
  for (Zone& zone : watched.zones_) kFirstStopwatch.start_up_to(zone, limit);
  return watched;
}

std::vector<ZonedGraph::Points> ZonedGraph::reaching_within(const StateSet& a, const StateSet& b,
                                                            const StateSet* cut_to_goal,
                                                            Duration limit) const {
  const ZonedGraph watched = with_stopwatch(Watching::goal, limit);
  std::vector<Points> wanted(graph_.state_count());
  for (const StateId state : b.members()) wanted[state] = {watched.zones_[state]};
  const auto is_goal = [&](StateId source, const Step& /*step*/) {
    return cut_to_goal->contains(source);
  };
  if (cut_to_goal != nullptr) watched.add_before_cuts(is_goal, wanted);
  watched.spread_back(a, wanted);
  return as_stopwatch_starts(std::move(wanted));
}

std::vector<ZonedGraph::Points> ZonedGraph::outlasting(const StateSet& a, Duration limit) const {
  const ZonedGraph watched = with_stopwatch(Watching::overrun, limit);
  std::vector<Points> wanted(graph_.state_count());
  for (const StateId state : a.members()) {
    Zone zone = watched.zones_[state];
    if (kFirstStopwatch.keep_able_to_wait_past(zone, limit)) wanted[state] = {std::move(zone)};
  }
  watched.spread_back(a, wanted);
  return as_stopwatch_starts(std::move(wanted));
}

StateSet ZonedGraph::states_entered_at(std::span<const Points> wanted) const {
  StateSet states(graph_.state_count()), judged(graph_.state_count());
  const auto judge = [&](StateId state, const Zone& entry) {
    judged.insert(state);
    const auto meets_entry = [&](Zone zone) { return zone.intersect(entry); };
    if (std::ranges::any_of(wanted[state], meets_entry)) states.insert(state);
  };
  judge(kInitialState, start());
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    job_.check();
    for (const EdgeId edge : graph_.edges(state)) {
      if (judged.contains(graph_.target(edge))) continue;
      if (Zone entry = zones_[state]; follow(edge, entry)) judge(graph_.target(edge), entry);
    }
  }
  return states;
}

bool ZonedGraph::split_by_globally(const StateSet& a) {
  const Predecessors before(graph_, job_);
  std::vector<Points> wanted(graph_.state_count());
  StateSet is_waiting = a;
  std::deque<StateId> waiting;
  a.for_each(StateSet::Order::down, [&](StateId state) {
    wanted[state] = {zones_[state]};
    waiting.push_back(state);
  });
  for (; !waiting.empty(); waiting.pop_front()) {
    job_.check();
    const StateId state = waiting.front();
    is_waiting.erase(state);
    if (graph_.is_dead(state)) continue;  // a path may end here
    Points staying;
    for (const EdgeId edge : graph_.edges(state)) {
      for (const Zone& zone : wanted[graph_.target(edge)])
        add_before(state, timing_of(edge), zone, staying);
    }
    const auto stays = [&](const Zone& zone) { return outside(zone, staying).empty(); };
    if (std::ranges::all_of(wanted[state], stays)) continue;
    wanted[state] = std::move(staying);
    for (const StateId source : before.sources(state)) {
      if (wanted[source].empty() || is_waiting.contains(source)) continue;
      is_waiting.insert(source);
      waiting.push_back(source);
    }
  }
  return split_along(wanted);
}

// Waiting only loses options, so a zone often disagrees just at late points at which its state is
// never entered. If no state is entered at points of both kinds, the graph was right as it is.
bool ZonedGraph::split_along(std::span<const Points> wanted) {
  const auto agrees = [](const Points& points, const Zone& all) {
    return points.empty() || points[0] == all;
  };
  if (std::ranges::equal(wanted, zones_, agrees)) return false;

  const auto split = std::make_shared<SplitStates>(graph_);
  std::vector<Zone>& zones = split->zones;
  Texts keys;
  std::vector<std::uint8_t> kinds_met(graph_.state_count());  // a bit for each answer
  const auto piece = [&](StateId whole, const Zone& zone, bool is_wanted) {
    kinds_met[whole] |= is_wanted ? 1 : 2;
    ByteWriter key;
    zone.write(key.number(whole));
    const StateId id = keys.intern(key.bytes);
    if (id == zones.size()) {
      zones.push_back(zone);
      split->wholes.push_back(whole);
    }
    split->edges.targets.push_back(id);
  };
  const auto enter = [&](StateId whole, const Zone& entry) {
    const std::vector<Zone> unwanted = outside(entry, wanted[whole]);
    if (unwanted.empty()) return piece(whole, entry, true);
    for (const Zone& zone : unwanted) piece(whole, zone, false);
    for (Zone zone : wanted[whole]) {
      if (zone.intersect(entry)) piece(whole, zone, true);
    }
  };
  enter(kInitialState, start());
  split->edges.targets.clear();
  for (StateId state = 0; state < zones.size(); ++state) {
    job_.check();
    for (const EdgeId edge : graph_.edges(split->wholes[state])) {
      if (Zone entry = zones[state]; follow(edge, entry)) enter(graph_.target(edge), entry);
      split->labels.resize(split->edges.targets.size(), graph_.label(edge));
    }
    split->edges.end_state();
    for (const LabelId cut : graph_.cuts(split->wholes[state])) {
      if (after_cut(zones[state], Timing::from_bytes(graph_.cut_steps()[cut].timing)))
        split->cuts.add(state, cut);
    }
  }
  if (std::ranges::find(kinds_met, 3) == kinds_met.end()) return false;

  std::vector<StateId> origins;
  for (const StateId whole : split->wholes) origins.push_back(origins_[whole]);
  origins_ = std::move(origins);
  zones_ = zones;
  graph_ = graph_of(split);
  is_split_ = true;
  return true;
}

}  // namespace trawl
