#include "engine/logic/witness.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/path_search.hpp"
#include "engine/graph/paths.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/deadlines/timed_graph.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// Whether the verdict of a Boolean node in this state is due to the operand.
bool rests_on(const Labelling& labelling, Formula::NodeId node, Formula::NodeId operand,
              StateId state) {
  return labelling.formula()[node].op == Formula::Op::negation ||
         labelling.node_holds(operand, state) == labelling.node_holds(node, state);
}

// A shortest path of at least one edge to a state that `closes(state)` accepts. All states after
// the first pass `on_loop(state, steps so far)`.
template <class OnLoop, class Closes>
std::optional<Path> shortest_loop(const Adjacency& graph, StateId start, const OnLoop& on_loop,
                                  const Closes& closes, PathSearch<>& search, const Job& job) {
  for (search.start(start); search.advance();) {
    job.check();
    const auto from = search.current();
    for (const EdgeId edge : graph.edges(from.state)) {
      const StateId target = graph.target(edge);
      if (!on_loop(target, from.distance + 1)) continue;
      if (closes(target)) {
        Path loop = search.path_to(from);
        loop.push_back(edge);
        return loop;
      }
      search.reach(edge, target);
    }
  }
  return std::nullopt;
}

// Grows a witness from the outermost operator inwards, with one leg for each operator.
class WitnessBuilder {
 public:
  WitnessBuilder(const Labelling& labelling, const Graph& graph, Job& job)
      : labelling_(labelling), formula_(labelling.formula()), graph_(graph), job_(job) {}

  std::optional<Witness> build() && {
    if (has_entry(graph_)) take(edge_to_start(best_start()));
    std::optional<NodeId> next = first_path_operator(formula_.root());
    if (!next) return std::nullopt;
    if (formula_[*next].op == Op::exists_path) return labelling_.run_of(*next);
    const NodeId top = *next;
    next = add_leg(top);
    const bool shortest = !next && is_shown_by_one_search(top);
    while (next) next = add_leg(*next);
    witness_.shortest = shortest || witness_.path.empty();
    return std::move(witness_);
  }

 private:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;

  StateTest test(NodeId node) const {
    return [this, node](StateId state) { return labelling_.node_holds(node, state); };
  }

  NodeId top_node() const {
    NodeId top = formula_.root();
    while (formula_[top].op == Op::negation) top = formula_[top].operands[0];
    return top;
  }

  bool is_shown_by_one_search(NodeId id) const {
    return id == top_node() && formula_[id].op != Op::exists_globally && !formula_[id].deadline;
  }

  // If one EF or EU is the whole verdict, the start nearest to its goal gives the shortest path.
  StateId best_start() const {
    const NodeId top = top_node();
    const StateId deciding = labelling_.deciding_start();
    if (formula_[top].op != Op::exists_until || !labelling_.node_holds(top, deciding))
      return deciding;
    const NodeId goal = formula_[top].operands[1];
    const std::optional<Path> way = shortest_path(
        graph_, kInitialState,
        [&](StateId at) { return at != kInitialState && labelling_.node_holds(goal, at); }, job_,
        [&](StateId at) { return at == kInitialState || labelling_.node_holds(top, at); });
    TRAWL_ASSERT(way.has_value());
    return graph_.target(way->front());
  }

  // The first path operator, at or under `root`, that holds here and on which the verdict rests.
  std::optional<NodeId> first_path_operator(NodeId root) const {
    std::vector<bool> tried(formula_.nodes().size());
    for (std::vector waiting{root}; !waiting.empty();) {
      const NodeId id = waiting.back();
      const Formula::Node& node = formula_[id];
      waiting.pop_back();
      if (!node.temporal || tried[id]) continue;
      tried[id] = true;
      if (node.is_about_a_path()) {
        if (labelling_.node_holds(id, state_)) return id;
        continue;
      }
      for (auto operand = node.operands.rbegin(); operand != node.operands.rend(); ++operand) {
        if (rests_on(labelling_, id, *operand, state_)) waiting.push_back(*operand);
      }
    }
    return std::nullopt;
  }

  // Returns the operator that is left to show where the leg ends.
  std::optional<NodeId> add_leg(NodeId id) {
    if (formula_[id].deadline) return add_timed_leg(formula_[id]);
    if (witness_.spans.empty()) return add_untimed_leg(id);
    // A chart may have no time for this leg after keeping the deadlines. The run then ends here.
    Witness before = witness_;
    const std::optional<NodeId> next = add_untimed_leg(id);
    if (labelling_.timed_graph().allows(witness_)) return next;
    witness_ = std::move(before);
    return std::nullopt;
  }

  std::optional<NodeId> add_timed_leg(const Formula::Node& node) {
    const StateSet& through = labelling_.states_of(node.operands[0]);
    if (node.op == Op::exists_globally) {
      labelling_.timed_graph().show_globally(through, *node.deadline, witness_);
      return std::nullopt;
    }
    if (node.operands.size() > 2) return std::nullopt;  // the goal may lie behind a cut
    const NodeId goal = node.operands[1];
    labelling_.timed_graph().show_until(through, labelling_.states_of(goal), *node.deadline,
                                        witness_);
    state_ = end_of(witness_.path, graph_);
    return first_path_operator(goal);
  }

  std::optional<NodeId> add_untimed_leg(NodeId id) {
    const Formula::Node& node = formula_[id];
    if (node.op == Op::exists_globally) {
      stay_for_ever(labelling_.states_of(id), node.fairness.get());
      return std::nullopt;
    }
    const NodeId goal = node.operands.back();
    if (node.op == Op::exists_next) {
      auto [edge, end] = graph_.edges(state_);
      while (edge < end && !labelling_.node_holds(goal, graph_.target(edge))) ++edge;
      take(edge);
    } else {
      take_all(shortest_path(graph_, state_, test(goal), job_, test(id)));
    }
    return first_path_operator(goal);
  }

  // The way to the nearest dead state or fair cycle inside the set, and once round that cycle.
  void stay_for_ever(const StateSet& set, const FairnessConstraints* fairness) {
    const FairCycles cycles(graph_, Unfolded::within(set, graph_, job_), fairness, job_);
    const auto inside = [&](StateId at) { return set.contains(at); };
    const auto can_stay = [&](StateId at) {
      return inside(at) && (graph_.is_dead(at) || cycles.passes(at));
    };
    take_all(shortest_path(graph_, state_, can_stay, job_, inside));
    if (graph_.is_dead(state_)) return;
    witness_.loop_start = witness_.path.size();
    take_all(cycles.cycle_from(state_));
  }

  void take(EdgeId edge) {
    TRAWL_ASSERT(edge >= graph_.edges(state_).first && edge < graph_.edges(state_).last);
    witness_.path.push_back(edge);
    state_ = graph_.target(edge);
  }

  // The labelling promises that the path exists.
  void take_all(const std::optional<Path>& path) {
    TRAWL_ASSERT(path.has_value());
    for (const EdgeId edge : *path) take(edge);
  }

  const Labelling& labelling_;
  const Formula& formula_;
  const Graph& graph_;
  Job& job_;
  StateId state_ = kInitialState;
  Witness witness_;
};

}  // namespace

std::optional<Witness> witness_of(const Labelling& labelling, const Graph& graph, Job& job) {
  return WitnessBuilder(labelling, graph, job).build();
}

// Breadth first over pairs of a place and the operator that is still to be shown from there. A
// place is a state of the graph, or a node that stands for one.
class WitnessSearch::Product {
 public:
  using StateAt = std::function<StateId(StateId place)>;

  Product(const WitnessSearch& search, const Adjacency& places, StateAt state_at, Fits fits)
      : search_(search),
        labelling_(search.labelling_),
        formula_(labelling_.formula()),
        places_(places),
        state_at_(std::move(state_at)),
        fits_(std::move(fits)),
        seen_(formula_.nodes().size()) {
    for (NodeId node = 0; node < seen_.size(); ++node) {
      if (formula_[node].temporal) seen_[node] = StateSet(places.state_count());
    }
  }

  std::optional<Path> from(std::span<const StateId> starts) && {
    const NodeId root = formula_.root();
    // Behind an entry, a run shows the formula from its second state on.
    const std::size_t entries = search_.has_entry_ ? starts.size() : 0;
    for (std::size_t at = 0; at < entries; ++at) visits_.push_back({starts[at]});
    for (std::size_t at = 0; at < entries; ++at) {
      for (const EdgeId edge : places_.edges(starts[at])) {
        if (arrive({places_.target(edge), root, 1, at, edge})) return Path{edge};
      }
    }
    for (const StateId start : starts.subspan(entries)) {
      if (arrive({start, root})) return Path();
    }
    for (std::size_t at = entries; at < visits_.size(); ++at) {
      search_.job_->check();
      const Visit from = visits_[at];
      const Formula::Node& node = formula_[from.node];
      if (node.op == Op::exists_globally) {
        if (std::optional<Path> looping = loop_from(from)) return looping;
      }
      const bool next = node.op == Op::exists_next;
      if (!next && !labelling_.node_holds(node.operands[0], state_at_(from.place))) continue;
      for (const EdgeId edge : places_.edges(from.place)) {
        const Visit to{places_.target(edge), next ? node.operands[0] : from.node, from.length + 1,
                       at, edge};
        if (arrive(to)) return path_to(to);
      }
    }
    return std::nullopt;
  }

 private:
  using Op = Formula::Op;

  struct Visit {
    StateId place = 0;
    NodeId node = 0;
    std::uint64_t length = 0;
    std::size_t before = 0;
    EdgeId edge = 0;
  };

  // Follows the formula as far as it goes without a step, and queues what needs one. Returns true
  // if nothing is left to show.
  bool arrive(Visit visit) {
    const StateId state = state_at_(visit.place);
    if (!labelling_.node_holds(visit.node, state) || !fits_(visit.length, visit.place))
      return false;
    for (pending_.assign(1, visit.node); !pending_.empty();) {
      const NodeId id = visit.node = pending_.back();
      const Formula::Node& node = formula_[id];
      pending_.pop_back();
      if (!search_.needs_run(id, state)) return true;
      if (seen_[id].contains(visit.place)) continue;
      seen_[id].insert(visit.place);
      if (!node.is_about_a_path()) {
        for (const NodeId operand : node.operands) {
          if (rests_on(labelling_, id, operand, state) && search_.needs_run(operand, state)) {
            pending_.push_back(operand);
          }
        }
      } else {
        if (node.op == Op::exists_globally && search_.graph_.is_dead(state)) return true;
        visits_.push_back(visit);
        if (node.op == Op::exists_until && labelling_.node_holds(node.operands[1], state)) {
          pending_.push_back(node.operands[1]);
        }
      }
    }
    return false;
  }

  // The run to a visit of an EG, and on to the same state again, if that fits.
  std::optional<Path> loop_from(const Visit& start) {
    const Components& loops = *search_.loops_[start.node];
    const StateId state = state_at_(start.place);
    if (!loops.cyclic(loops.of(state))) return std::nullopt;
    const auto on_loop = [&](StateId place, std::uint64_t steps) {
      return loops.of(state_at_(place)) == loops.of(state) && fits_(start.length + steps, place);
    };
    const auto closes = [&](StateId place) { return state_at_(place) == state; };
    const std::optional<Path> loop =
        shortest_loop(places_, start.place, on_loop, closes, loop_search_, *search_.job_);
    if (!loop) return std::nullopt;
    Path path = path_to(start);
    path.insert(path.end(), loop->begin(), loop->end());
    return path;
  }

  Path path_to(Visit visit) const {
    Path path(visit.length);
    for (; visit.length > 0; visit = visits_[visit.before]) path[visit.length - 1] = visit.edge;
    return path;
  }

  const WitnessSearch& search_;
  const Labelling& labelling_;
  const Formula& formula_;
  Adjacency places_;
  StateAt state_at_;
  Fits fits_;
  std::vector<StateSet> seen_;  // by node
  PathSearch<> loop_search_;
  std::vector<Visit> visits_;
  std::vector<NodeId> pending_;
};

WitnessSearch::WitnessSearch(Labelling labelling, const Graph& graph, Job& job)
    : labelling_(std::move(labelling)), graph_(graph), has_entry_(has_entry(graph)), job_(&job) {
  const Formula& formula = labelling_.formula();
  TRAWL_ASSERT(!formula.has_deadlines());
  for (NodeId id = 0; id <= formula.root(); ++id) {
    needs_run_.push_back(formula[id].temporal ? states_that_need_a_run(id) : StateSet());
    std::optional<Components>& loops = loops_.emplace_back();
    if (formula[id].op == Formula::Op::exists_globally) {
      loops.emplace(Unfolded::within(labelling_.states_of(id), graph, job).view(), job);
    }
  }
}

StateSet WitnessSearch::states_that_need_a_run(NodeId id) const {
  const Formula::Node& node = labelling_.formula()[id];
  if (node.is_about_a_path()) return labelling_.states_of(id);
  StateSet states(graph_.state_count());
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    const auto needs_one = [&](NodeId operand) { return needs_run(operand, state); };
    const auto is_no_shortcut = [&](NodeId operand) {
      return !rests_on(labelling_, id, operand, state) || needs_one(operand);
    };
    const bool one_decides =
        labelling_.node_holds(id, state) == (node.op == Formula::Op::disjunction);
    if (one_decides ? std::ranges::all_of(node.operands, is_no_shortcut)
                    : std::ranges::any_of(node.operands, needs_one)) {
      states.insert(state);
    }
  }
  return states;
}

std::optional<Path> WitnessSearch::find(const Fits& fits) const {
  return Product(*this, graph_, std::identity(), fits).from({&kInitialState, 1});
}

bool WitnessSearch::occurs_in(const Adjacency& runs, std::span<const StateId> starts,
                              std::span<const StateId> states) const {
  const auto state_at = [&](StateId node) { return states[node]; };
  const auto always = [](std::uint64_t /*length*/, StateId /*node*/) { return true; };
  return Product(*this, runs, state_at, always).from(starts).has_value();
}

}  // namespace trawl
