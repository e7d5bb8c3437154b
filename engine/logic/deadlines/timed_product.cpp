#include "engine/logic/deadlines/timed_product.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "engine/logic/deadlines/timed_chart.hpp"
#include "engine/logic/deadlines/timed_net.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "engine/model/stopwatch.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/texts.hpp"
#include "engine/support/word_map.hpp"

namespace trawl {
namespace {

// A bit for each stopwatch: the automaton's, and after those their seconds.
using Watches = std::uint64_t;
constexpr std::size_t kSeconds = NormalForm::kMostStopwatches;

template <class Visit>
void for_each_watch(Watches watches, const Visit& visit) {
  for (; watches != 0; watches &= watches - 1) visit(std::countr_zero(watches));
}

// Both kinds of times list the running stopwatches in their order.
class NetReadings {
 public:
  using Times = std::vector<double>;

  NetReadings(const Graph& graph, Job& job) : net_(graph, job) {}

  static Times at_start() { return {}; }
  static void start(Times& times, std::size_t at) { times.insert(times.begin() + at, 0); }
  static void stop(Times& times, std::size_t at) { times.erase(times.begin() + at); }
  static void write(const Times& times, ByteWriter& key) {
    for (const double time : times) key.real(time);
  }

  bool follow(StateId source, EdgeId /*edge*/, Times& times) const {
    for (double& time : times) time += net_.wait(source);
    return true;
  }
  bool keep(Times& times, std::size_t at, double limit, bool late) const {
    return (times[at] > net_.with_rounding(limit)) == late;
  }
  // A net has finitely many waits, so any that comes again and again lets each deadline pass.
  static constexpr bool kNeedsSeconds = false, kEdgesAreAlike = true;
  bool surely_waits(StateId source) const { return net_.wait(source) > 0; }

 private:
  TimedNet net_;
};

class ChartReadings {
 public:
  using Times = Zone;

  ChartReadings(const Graph& graph, Job& job) : zoned_(graph, job) {}

  Times at_start() const { return zoned_.start(); }
  static void start(Times& zone, std::size_t at) { Stopwatch(at).start(zone); }
  static void stop(Times& zone, std::size_t at) { Stopwatch(at).stop(zone); }
  static void write(const Times& zone, ByteWriter& key) { zone.write(key); }

  bool follow(StateId /*source*/, EdgeId edge, Times& zone) const {
    return zoned_.follow(edge, zone);
  }
  static bool keep(Times& zone, std::size_t at, double limit, bool late) {
    return late ? Stopwatch(at).keep_past(zone, as_duration(limit))
                : Stopwatch(at).keep_within(zone, as_duration(limit));
  }
  static constexpr bool kNeedsSeconds = true, kEdgesAreAlike = false;
  static bool surely_waits(StateId /*source*/) { return false; }

 private:
  ZonedGraph zoned_;
};

template <class Readings>
class TimedProduct {
 public:
  TimedProduct(const Graph& graph, const Labelling& labelling, const Formula::Node& node, Job& job)
      : graph_(graph),
        labelling_(labelling),
        job_(job),
        readings_(graph, job),
        automaton_(labelling.formula(), node.operands[0]),
        fairness_(node.fairness.get()),
        cuts_(node.operands.size() > 1 ? &labelling.states_of(node.operands[1]) : nullptr) {}

  std::optional<Witness> accepted_run() && {
    node_of(kInitialState, id_of({.times = readings_.at_start()}), {});
    std::optional<StateId> dying;
    for (StateId at = 0; at < memory_ids_.size(); ++at, unfolded_.end_state()) {
      job_.check();
      const StateId state = unfolded_.states[at];
      const Memory& memory = memory_of(at);
      const bool is_cut = cuts_ != nullptr && cuts_->contains(state);
      const Automaton::Letter letter = letter_of(state);
      for (const Move& move : automaton_.moves(memory.stage, with_late(letter, memory.late))) {
        if (is_cut || automaton_.is_universal(move.target))
          return run_along(way_to(at), at, unfolded_);
        if (!dying && graph_.is_dead(state) &&
            automaton_.accepts_for_ever(move.target, automaton_.id_of(letter))) {
          dying = at;
        }
        add_edges(at, move);
      }
    }
    return dying ? run_along(way_to(*dying), *dying, unfolded_) : lasso();
  }

 private:
  using Move = Automaton::Move;
  using Times = typename Readings::Times;

  // What a node adds to its state of the graph.
  struct Memory {
    Automaton::State stage = Automaton::kStart;
    Watches running = 0, late = 0;  // none is both
    Times times;
  };

  // How a node is left.
  struct Link {
    StateId source = 0;
    std::uint32_t position = 0;  // among the edges of its state
    Watches started = 0;
  };

  const Memory& memory_of(StateId node) const { return memories_[memory_ids_[node]]; }
  static Watches bit(std::size_t watch) { return Watches{1} << watch; }
  static std::uint64_t late_bit(std::size_t watch) { return bit(NormalForm::late_bit(watch)); }
  static std::size_t position(Watches running, std::size_t watch) {
    return std::popcount(running & (bit(watch) - 1));
  }
  const NormalForm::Stopwatch& about(std::size_t watch) const {
    return automaton_.stopwatches()[watch % kSeconds];
  }

  Automaton::Letter letter_of(StateId state) const {
    Automaton::Letter letter = 0;
    for (std::size_t atom = 0; atom < automaton_.atoms().size(); ++atom)
      letter |= Automaton::Letter{labelling_.node_holds(automaton_.atoms()[atom], state)} << atom;
    return letter;
  }

  Automaton::LetterId with_late(Automaton::Letter letter, Watches late) {
    for_each_watch(late % bit(kSeconds), [&](std::size_t watch) { letter |= late_bit(watch); });
    return automaton_.id_of(letter);
  }

  // Only the edges on which an accepted run may stay are stored.
  void add_edges(StateId source, const Move& move) {
    const StateId state = unfolded_.states[source];
    const Memory& from = memory_of(source);
    const bool may_stay =
        automaton_.can_stay(from.stage) && automaton_.same_component(from.stage, move.target);
    const Watches wanted = automaton_.running_in(move.target);
    Watches starts = 0;
    for_each_watch(wanted, [&](std::size_t watch) {
      if (about(watch).must_pass == ((move.burdens & bit(watch)) != 0)) starts |= bit(watch);
    });
    Watches unpassed = 0;  // the `G<=d` that have been put off, and are again
    Promises promised = 0;
    for_each_watch(from.running & wanted, [&](std::size_t watch) {
      if (!about(watch).must_pass) return;
      unpassed |= bit(watch);
      if ((from.late & bit(kSeconds + watch)) == 0) promised |= late_bit(watch);
    });
    const Watches kept = from.running & ((wanted & ~starts) | unpassed << kSeconds);
    const Watches seconds = Readings::kNeedsSeconds ? (unpassed & starts) << kSeconds : 0;
    const Watches started = (starts | seconds) & ~kept;

    Times times = from.times;
    Watches running = from.running;
    for_each_watch(from.running & ~kept, [&](std::size_t watch) {
      Readings::stop(times, position(running &= ~bit(watch), watch));
    });
    for_each_watch(started, [&](std::size_t watch) {
      Readings::start(times, position(running |= bit(watch), watch));
    });
    const Promises promises = move.promises | (readings_.surely_waits(state) ? 0 : promised);
    const EdgeRange edges = graph_.edges(state);
    for (const EdgeId edge : edges) {
      if (edge == edges.first || !Readings::kEdgesAreAlike) {
        reached_.clear();
        Memory next{move.target, running, 0, times};
        if (readings_.follow(state, edge, next.times)) read_watches(std::move(next), running);
      }
      const Link link{source, static_cast<std::uint32_t>(edge - edges.first), started};
      for (const TextId memory : reached_) {
        const StateId target = node_of(graph_.target(edge), memory, link);
        if (!may_stay) continue;
        unfolded_.add_edge(target, link.position, promises);
        started_.push_back(started);
      }
    }
  }

  // Adds to `reached_` each way in which the unread stopwatches can be late or not.
  void read_watches(Memory memory, Watches unread) {
    if (unread == 0) return reached_.push_back(id_of(std::move(memory)));
    const std::size_t watch = std::countr_zero(unread), at = position(memory.running, watch);
    unread &= ~bit(watch);
    if (Memory early = memory; readings_.keep(early.times, at, about(watch).limit, false))
      read_watches(std::move(early), unread);
    if (!about(watch).must_pass || !readings_.keep(memory.times, at, about(watch).limit, true))
      return;
    Readings::stop(memory.times, at);
    memory.running &= ~bit(watch);
    memory.late |= bit(watch);
    read_watches(std::move(memory), unread);
  }

  TextId id_of(Memory memory) {
    key_.bytes.clear();
    key_.number(memory.stage).number(memory.running).number(memory.late);
    Readings::write(memory.times, key_);
    const TextId id = keys_.intern(key_.bytes);
    if (id == memories_.size()) memories_.push_back(std::move(memory));
    return id;
  }

  StateId node_of(StateId state, TextId memory, const Link& arrival) {
    const Word key = pair_key(memory, state);
    if (const StateId known = nodes_.find(key); known != WordMap::kAbsent) return known;
    const StateId node = memory_ids_.size();
    if (node + 1 == kNoState)
      throw LimitReached(Limit::size, "with the deadlines there are over 4 billion states");
    constexpr std::size_t kBytesForNode = 96, kBytesForEdge = 24;
    if (std::has_single_bit(node))
      require_memory(node * kBytesForNode + started_.size() * kBytesForEdge);
    nodes_.set(key, node);
    unfolded_.states.push_back(state);
    memory_ids_.push_back(memory);
    arrivals_.push_back(arrival);
    return node;
  }

  std::vector<Link> way_to(StateId node) const {
    std::vector<Link> way;
    while (node != 0) node = way.emplace_back(arrivals_[node]).source;
    std::ranges::reverse(way);
    return way;
  }

  std::optional<Witness> lasso() {
    const FairCycles cycles(graph_, std::move(unfolded_), fairness_, job_);
    if (!cycles.any()) return std::nullopt;
    StateId at = 0;
    while (!cycles.passes(at)) ++at;
    std::vector<Link> way = way_to(at);
    const std::size_t stem = way.size();
    for (const EdgeId edge : cycles.unfolded_cycle_from(at)) {
      way.push_back({at, cycles.unfolded().positions[edge], started_[edge]});
      at = cycles.unfolded().targets[edge];
    }
    Witness run = run_along(way, at, cycles.unfolded());
    run.loop_start = stem;
    return run;
  }

  Witness run_along(const std::vector<Link>& way, StateId end, const Unfolded& product) const {
    Witness run{.shortest = way.empty()};
    std::vector<std::size_t> starts(2 * kSeconds), spans(kSeconds);  // by stopwatch
    for (const Link& link : way) {
      for_each_watch(link.started, [&](std::size_t watch) {
        starts[watch] = run.path.size();
        if (about(watch).must_pass) return;
        spans[watch] = run.spans.size();
        run.spans.push_back({run.path.size(), run.path.size(), about(watch).limit, false});
      });
      run.path.push_back(graph_.edges(product.states[link.source]).first + link.position);
      const StateId at = run.path.size() < way.size() ? way[run.path.size()].source : end;
      for_each_watch(memory_of(at).running, [&](std::size_t watch) {
        if (!about(watch).must_pass) run.spans[spans[watch]].to = run.path.size();
      });
      for_each_watch(memory_of(at).late, [&](std::size_t watch) {
        run.spans.push_back({starts[watch], run.path.size(), about(watch).limit, true});
      });
    }
    return run;
  }

  const Graph& graph_;
  const Labelling& labelling_;
  Job& job_;
  Readings readings_;
  Automaton automaton_;
  const FairnessConstraints* fairness_;
  const StateSet* cuts_;

  Texts keys_;
  ByteWriter key_;
  std::deque<Memory> memories_;  // by the numbers of their keys
  std::vector<TextId> reached_;
  WordMap nodes_;                   // by memory and state; they are numbered breadth first
  std::vector<TextId> memory_ids_;  // by node
  std::vector<Link> arrivals_;      // by node: the first edge into it
  Unfolded unfolded_;
  std::vector<Watches> started_;  // by edge
};

}  // namespace

std::optional<Witness> accepted_timed_run(const Graph& graph, const Labelling& labelling,
                                          Formula::NodeId node, Job& job) {
  require_time(*graph.model());
  const Formula::Node& path = labelling.formula()[node];
  if (has_timers(graph.outline()))
    return TimedProduct<ChartReadings>(graph, labelling, path, job).accepted_run();
  return TimedProduct<NetReadings>(graph, labelling, path, job).accepted_run();
}

}  // namespace trawl
