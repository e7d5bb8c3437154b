// The distinct sequences of marked inputs and outputs. Each is one path of the deterministic graph
// whose nodes are the beliefs of the suspension automaton.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/graph/components.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/texts.hpp"
#include "engine/testing/conformance/graph_system.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"
#include "engine/testing/paths/criteria.hpp"
#include "engine/testing/paths/simple_paths.hpp"

namespace trawl {
namespace {

using Node = StateId;

class ObservedGraph : private RunRecorder {
 public:
  // Where a test that stops at a node comes to lie, or kNoState.
  struct Stops {
    StateId whole = kNoState;  // the run is over
    StateId early = kNoState;  // it waits for an input
    StateId any = kNoState;
  };

  ObservedGraph(const Graph& graph, const TestOptions& options, Job& job)
      : graph_(graph),
        options_(options),
        system_(graph, options.roles),
        automaton_(system_, job, kUnlimited) {
    std::map<std::pair<TextId, TextId>, TextId> numbers;
    for (LabelId label = 0; label < graph.steps().size(); ++label) {
      const Arrow& arrow = system_.seen(label);
      events_.push_back(
          numbers.try_emplace({arrow.input, arrow.output}, numbers.size()).first->second);
    }
    start_ = closed({{kInitialState, kNoState, kNoEdge}});
    // No edge leads back to the first node, because its outputs count as a step of their own.
    const std::vector<StateId> first = states_of(start_);
    sets_.push_back(&first);
    for (Node node = 0; node < sets_.size(); ++node) {
      job.check();
      job.show_progress("sets of states", node);
      expand(node);
    }
    sets_.clear();
    nodes_.clear();
  }

  Adjacency graph() const { return observed_.view(); }
  bool begins_step(EdgeId edge) const { return begins_step_[edge]; }
  const Stops& stops(Node node) const { return stops_[node]; }

  // A run of the model that shows these edges and ends in `state`.
  Path run_along(Walk edges, StateId state) const {
    Path run;
    for (std::size_t left = edges.size();;) {
      const Arrivals& arrivals = left == 0 ? start_ : arrivals_[edges[left - 1]];
      const Arrival& arrival = *std::ranges::lower_bound(arrivals, state, {}, &Arrival::state);
      if (arrival.edge == kNoEdge) break;
      run.push_back(arrival.edge);
      state = arrival.from;
      if (!seen(arrival.edge).is_internal()) --left;
    }
    std::ranges::reverse(run);
    return run;
  }

 private:
  struct Arrival {
    StateId state, from;
    EdgeId edge;
  };
  using Arrivals = std::vector<Arrival>;  // sorted by state

  const Arrow& seen(EdgeId edge) const { return system_.seen(graph_.label(edge)); }
  Arrival arrival_by(const Move& move) const {
    const EdgeId edge = graph_.edges(move.source).first + move.choice;
    return {graph_.target(edge), move.source, edge};
  }

  // A point is a position in recorded_.
  void clear() override { recorded_.clear(); }
  Point extend(Point /*from*/, const Move& move) override {
    recorded_.push_back(arrival_by(move));
    return recorded_.size() - 1;
  }
  void merge(Point /*fresh*/, Point /*known*/) override {}

  static std::vector<StateId> states_of(const Arrivals& arrivals) {
    std::vector<StateId> states;
    for (const Arrival& arrival : arrivals) states.push_back(arrival.state);
    return states;
  }

  // Adds what internal steps lead to.
  Arrivals closed(const Arrivals& seeds) {
    recorded_ = seeds;
    Belief belief;
    for (Point at = 0; at < seeds.size(); ++at) belief.push_back({seeds[at].state, at});
    automaton_.after_outputs(belief, "", this);
    Arrivals all;
    for (const BelievedState one : belief) all.push_back(recorded_[one.point]);
    std::ranges::sort(all, {}, &Arrival::state);
    return all;
  }

  void expand(Node node) {
    const Ending ending = options_.ending;
    Stops stops{.any = sets_[node]->front()};
    Belief belief;
    StateId resting = kNoState;
    for (const StateId state : *sets_[node]) {
      belief.push_back({state});
      const bool dead = ending == Ending::anywhere
                            ? graph_.edges(state).empty()
                            : graph_.is_dead(state) && ending != Ending::initial;
      const bool back = state == kInitialState && node != 0 && may_return(ending);
      if (dead || back) stops.whole = std::min(stops.whole, state);
      if (ending != Ending::anywhere || stops.early != kNoState) continue;
      if (automaton_.is_stable(state)) stops.early = state;
      if (resting == kNoState && automaton_.is_silent(state)) resting = state;
    }
    // Internal steps may go on for ever without a word.
    if (stops.early == kNoState) stops.early = resting;

    automaton_.list_moves(belief, moves_);
    std::map<TextId, Arrivals> by_event;
    for (const auto& [arrow, move] : moves_)
      by_event[events_[move.label]].push_back(arrival_by(move));
    if (by_event.empty() && stops.whole == kNoState) stops.whole = stops.early;
    stops_.push_back(stops);

    for (const auto& [event, seeds] : by_event) {
      begins_step_.push_back(node == 0 || seen(seeds[0].edge).is_input());
      const auto [known, added] =
          nodes_.emplace(states_of(arrivals_.emplace_back(closed(seeds))), sets_.size());
      if (added) sets_.push_back(&known->first);
      observed_.targets.push_back(known->second);
    }
    observed_.end_state();
  }

  const Graph& graph_;
  const TestOptions& options_;
  GraphSystem system_;
  SuspensionAutomaton automaton_;
  std::vector<TextId> events_;  // by label; those that a tester cannot tell apart share one
  std::vector<SuspensionAutomaton::VisibleMove> moves_;
  Arrivals recorded_;
  std::map<std::vector<StateId>, Node> nodes_;
  std::vector<const std::vector<StateId>*> sets_;

  OwnedGraph observed_;
  Arrivals start_;
  std::vector<Arrivals> arrivals_;  // by edge: how its target's states are reached
  std::vector<bool> begins_step_;   // by edge
  std::vector<Stops> stops_;        // by node
};

bool has_cycle(const Adjacency& graph, Job& job) {
  const Components components(graph, job);
  for (ComponentId component = 0; component < components.count(); ++component) {
    if (components.cyclic(component)) return true;
  }
  return false;
}

// Whether outputs can follow each other for ever.
bool has_output_cycle(const ObservedGraph& observed, Job& job) {
  const Adjacency graph = observed.graph();
  OwnedGraph outputs;
  for (Node node = 0; node < graph.state_count(); ++node) {
    for (const EdgeId edge : graph.edges(node)) {
      if (!observed.begins_step(edge)) outputs.targets.push_back(graph.target(edge));
    }
    outputs.end_state();
  }
  return has_cycle(outputs.view(), job);
}

// The sequences up to a length, as the paths of a graph without cycles. The last edge of each
// leads to the end, state 1.
class Traces {
 public:
  Traces(const ObservedGraph& observed, const TestOptions& options, std::uint64_t length,
         bool outputs_count, Job& job)
      : observed_(observed) {
    constexpr StateId kEnd = 1;
    using Place = std::pair<Node, std::uint64_t>;  // and the length that is left
    const Adjacency graph = observed.graph();
    std::vector<Place> places{{0, length}, {}};
    std::map<Place, StateId> numbers;
    for (StateId at = 0; at < places.size(); ++at, unrolled_.end_state()) {
      job.check();
      if (at == kEnd) continue;
      const auto [node, left] = places[at];
      StateId stop = observed.stops(node).whole;
      if (stop == kNoState && left == 0) stop = observed.stops(node).early;
      if (stop != kNoState) add_edge(kEnd, stop, false);
      for (const EdgeId edge : graph.edges(node)) {
        const bool counts = length != kUnlimited && (outputs_count || observed.begins_step(edge));
        if (counts && left == 0) {
          // Outputs that never stop are cut off anywhere.
          if (outputs_count && stop == kNoState && options.ending == Ending::anywhere) {
            add_edge(kEnd, stop = observed.stops(node).any, false);
          }
          continue;
        }
        const auto [known, added] =
            numbers.emplace(Place{graph.target(edge), left - (counts ? 1 : 0)}, places.size());
        if (added) places.push_back(known->first);
        add_edge(known->second, edge, observed.begins_step(edge));
      }
    }
    std::vector<bool> ends(places.size());
    ends[kEnd] = true;
    test_graph_.emplace(unrolled_.view(), ends, kUnlimited, job);
    size_ = count_paths(*test_graph_, job, steps_);
  }

  const TestGraph& test_graph() const { return *test_graph_; }
  const SuiteSize& size() const { return size_; }

  Path run_of(Walk trace) const {
    Path edges;
    for (const EdgeId edge : trace.first(trace.size() - 1)) edges.push_back(meanings_[edge]);
    return observed_.run_along(edges, meanings_[trace.back()]);
  }

 private:
  void add_edge(StateId target, std::uint64_t meaning, bool step) {
    unrolled_.targets.push_back(target);
    meanings_.push_back(meaning);
    steps_.push_back(step);
  }

  const ObservedGraph& observed_;
  OwnedGraph unrolled_;
  std::vector<std::uint64_t> meanings_;  // an observed edge, or for a last edge the state reached
  std::vector<std::uint8_t> steps_;
  std::optional<TestGraph> test_graph_;
  SuiteSize size_;
};

// The greatest length, up to a limit, that gives few enough tests. Long lengths are costly to
// count, so it doubles before it halves.
std::uint64_t default_length(const std::function<std::uint64_t(std::uint64_t)>& tests_at) {
  constexpr std::uint64_t kLongest = 50, kMostTests = 10'000;
  std::uint64_t good = 1, bad = kLongest + 1;
  while (good + 1 < bad) {
    const std::uint64_t length = std::min(2 * good, (good + bad) / 2);
    (tests_at(length) <= kMostTests ? good : bad) = length;
  }
  return good;
}

}  // namespace

Achieved io_trace_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  const ObservedGraph observed(graph, options, job);
  const bool outputs_count = has_output_cycle(observed, job);
  const bool by_default = options.max_length == kUnlimited && has_cycle(observed.graph(), job);
  const auto tests_at = [&](std::uint64_t length) {
    return saturated(Traces(observed, options, length, outputs_count, job).size().tests);
  };
  const std::uint64_t length = by_default ? default_length(tests_at) : options.max_length;
  const Traces traces(observed, options, length, outputs_count, job);
  Achieved achieved = make_path_tests(traces.test_graph(), traces.size(), options, job,
                                      [&](Walk trace) { sink.add(traces.run_of(trace)); });
  if (length != kUnlimited) {
    achieved.notes.push_back(fmt::format(
        "Sequences stop after {} {}{}.", length, outputs_count ? "inputs and outputs" : "steps",
        by_default ? fmt::format(", since the model has cycles; {} changes that",
                                 spelled(Setting::max_length))
                   : ""));
  }
  return achieved;
}

}  // namespace trawl
