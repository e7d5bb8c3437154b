#include "engine/logic/ltl/product.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/graph/path_search.hpp"
#include "engine/graph/starts.hpp"
#include "engine/graph/sweep.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/memory.hpp"

namespace trawl {
namespace {

// The product may go round a cycle of the graph several times, before and within its own.
Witness tightest_lasso(Path stem, Path cycle) {
  std::size_t period = 1;
  while (cycle.size() % period != 0 ||
         !std::equal(cycle.begin() + period, cycle.end(), cycle.begin())) {
    ++period;
  }
  const std::size_t loop_start = stem.size();
  Witness lasso{std::move(stem), loop_start, false};
  lasso.path.insert(lasso.path.end(), cycle.begin(), cycle.begin() + period);
  for (std::size_t& at = *lasso.loop_start; at > 0 && lasso.path[at - 1] == lasso.path.back(); --at)
    lasso.path.pop_back();
  return lasso;
}

class Product {
 public:
  Product(const Graph& graph, const Labelling& labelling, const Formula::Node& node, Job& job)
      : graph_(graph),
        job_(job),
        automaton_(labelling.formula(), node.operands[0]),
        fairness_(node.fairness.get()),
        cuts_(node.operands.size() > 1 ? &labelling.states_of(node.operands[1]) : nullptr),
        wants_trace_(labelling.formula().wants_trace || has_entry(graph)),
        starts_(starts_of(graph)),
        pairs_(automaton_.size()) {
    read_letters(labelling);
  }

  std::optional<Witness> accepted_run() && {
    const End end = reach_all_pairs();
    if (end == End::settled || (end == End::dead && !wants_trace_))
      return finite_run([this](Pair pair) { return is_settled(pair); });
    drop_stages_with_a_broken_promise();
    drop_pairs_that_must_leave();
    const FairCycles cycles(graph_, unfold(), fairness_, job_);
    const auto is_on_cycle = [&](Pair pair) {
      return has(pair) && cycles.passes(numbers_[pair.stage][pair.state]);
    };
    if (!cycles.any() && end != End::dead) return std::nullopt;
    if (!wants_trace_) return Witness();
    auto [stem, last] = way_to([&](Pair pair) { return dies(pair) || is_on_cycle(pair); });
    if (dies(last)) return Witness{.path = stem, .shortest = stem.empty()};
    return tightest_lasso(std::move(stem), cycles.cycle_from(numbers_[last.stage][last.state]));
  }

 private:
  using Stage = Automaton::State;
  using Move = Automaton::Move;
  struct Pair {
    StateId state;
    Stage stage;
  };
  // The best finite run that there is.
  enum class End { none, dead, settled };

  void read_letters(const Labelling& labelling) {
    require_memory(graph_.state_count() * sizeof(Automaton::LetterId));
    letters_.resize(graph_.state_count());
    // A look-up costs more than all the rest, so the last letter of each slot is kept at hand.
    constexpr std::size_t kSlots = 251;
    std::vector recent(kSlots, std::pair(Automaton::Letter{0}, automaton_.id_of(0)));
    for (StateId state = 0; state < letters_.size(); ++state) {
      const Automaton::Letter letter = automaton_.letter_where(
          [&](Formula::NodeId atom) { return labelling.node_holds(atom, state); });
      auto& slot = recent[letter % kSlots];
      if (slot.first != letter) slot = {letter, automaton_.id_of(letter)};
      letters_[state] = slot.second;
    }
  }

  std::span<const Move> moves(Pair pair) {
    return automaton_.moves(pair.stage, letters_[pair.state]);
  }

  bool has(Pair pair) const {
    return pairs_[pair.stage].state_count() != 0 && pairs_[pair.stage].contains(pair.state);
  }

  // The run counts, whatever follows.
  bool is_settled(Pair pair) {
    const bool at_cut = cuts_ != nullptr && cuts_->contains(pair.state);
    return std::ranges::any_of(moves(pair), [&](const Move& move) {
      return at_cut || automaton_.is_universal(move.target);
    });
  }

  bool dies(Pair pair) {
    return graph_.is_dead(pair.state) &&
           automaton_.accepts_for_ever(pair.stage, letters_[pair.state]);
  }

  End reach_all_pairs() {
    std::vector<Pair> level, next;
    const auto reach = [&](std::span<const StateId> states, Stage stage) {
      StateSet& reached = pairs_[stage];
      if (reached.state_count() == 0) {
        require_memory(graph_.state_count() / 8);
        reached = StateSet(graph_.state_count());
      }
      for (const StateId state : states) {
        if (reached.contains(state)) continue;
        reached.insert(state);
        next.push_back({state, stage});
      }
    };
    End end = End::none;
    for (reach(starts_, Automaton::kStart); !next.empty();) {
      level.swap(next);
      next.clear();
      for (const Pair pair : level) {
        job_.check();
        if (is_settled(pair)) return End::settled;
        if (dies(pair)) end = End::dead;
        if (end == End::dead && !wants_trace_) return end;
        for (const Move& move : moves(pair)) reach(graph_.successors(pair.state), move.target);
      }
    }
    return end;
  }

  // If all moves that the pairs allow within a component of the automaton put one promise off, no
  // cycle there keeps it. The letters alone tell that, without an edge of the graph.
  void drop_stages_with_a_broken_promise() {
    std::vector<Promises> always_put_off(automaton_.size(), ~Promises{0});  // by component
    for (Stage stage = 0; stage < automaton_.size(); ++stage) {
      job_.check();
      if (!automaton_.can_stay(stage)) continue;
      Promises& put_off = always_put_off[automaton_.component_of(stage)];
      pairs_[stage].for_each(StateSet::Order::up, [&](StateId state) {
        if (put_off == 0) return;
        for (const Move& move : moves({state, stage})) {
          if (automaton_.same_component(stage, move.target)) put_off &= move.promises;
        }
      });
    }
    for (Stage stage = 0; stage < automaton_.size(); ++stage) {
      if (always_put_off[automaton_.component_of(stage)] != 0) pairs_[stage] = StateSet();
    }
  }

  // It may give up, and leave some.
  void drop_pairs_that_must_leave() {
    constexpr int kMostRounds = 4;
    bool changed = true;
    for (int round = 0; round < kMostRounds && std::exchange(changed, false); ++round) {
      for (Stage stage = automaton_.size(); stage-- > 0;) {
        sweep_until_settled(pairs_[stage], job_, [&](StateId state) {
          const bool leaves = std::ranges::none_of(moves({state, stage}), [&](const Move& move) {
            return automaton_.same_component(stage, move.target) &&
                   pairs_[move.target].state_count() != 0 &&
                   pairs_[move.target].contains_any(graph_.successors(state));
          });
          changed |= leaves;
          return leaves;
        });
      }
    }
  }

  // Numbers the pairs that are left, and writes out their edges.
  Unfolded unfold() {
    Unfolded unfolded;
    std::vector<Stage> stages;  // by node
    std::size_t most_edges = 0;
    numbers_.resize(automaton_.size());
    for (Stage stage = 0; stage < automaton_.size(); ++stage) {
      const std::vector<StateId> states = pairs_[stage].members();
      if (states.empty()) continue;
      require_pairs(stages.size() + states.size());
      require_memory((graph_.state_count() + 4 * states.size()) * sizeof(StateId));
      numbers_[stage].resize(graph_.state_count());
      for (const StateId state : states) {
        numbers_[stage][state] = stages.size();
        stages.push_back(stage);
        unfolded.states.push_back(state);
        most_edges += moves({state, stage}).size() * graph_.edges(state).size();
      }
    }
    require_memory(most_edges * 2 * sizeof(StateId));
    unfolded.offsets.reserve(stages.size() + 1);
    unfolded.targets.reserve(most_edges);
    unfolded.positions.reserve(most_edges);
    for (StateId node = 0; node < stages.size(); ++node, unfolded.end_state()) {
      job_.check();
      const Pair from{unfolded.states[node], stages[node]};
      const std::span<const StateId> targets = graph_.successors(from.state);
      for (const auto [stage, promises, burdens] : moves(from)) {
        if (!automaton_.same_component(from.stage, stage)) continue;
        for (std::uint32_t position = 0; position < targets.size(); ++position) {
          if (has({targets[position], stage}))
            unfolded.add_edge(numbers_[stage][targets[position]], position, promises);
        }
      }
    }
    return unfolded;
  }

  static void require_pairs(std::uint64_t count) {
    if (count >= kNoState)
      throw LimitReached(Limit::size,
                         "with the formula's automaton there are over 4 billion states");
  }

  template <class Goal>
  Witness finite_run(const Goal& goal) {
    if (!wants_trace_) return {};
    const Path path = way_to(goal).first;
    return {.path = path, .shortest = path.empty()};
  }

  // The first of the shortest paths from kInitialState to a pair that is known to be reachable.
  template <class Goal>
  std::pair<Path, Pair> way_to(const Goal& goal) {
    const StateId states = graph_.state_count();
    std::vector<Stage> stages{Automaton::kStart};  // in the order in which they are met
    std::vector<StateId> first_node(automaton_.size(), kNoState);
    first_node[Automaton::kStart] = 0;
    PathSearch<> search;
    search.start(starts_[0]);
    for (const StateId start : starts_) search.add_start(start);
    for (;;) {
      job_.check();
      const bool goes_on = search.advance();
      TRAWL_ASSERT(goes_on);
      const auto visit = search.current();
      const Pair pair{visit.state % states, stages[visit.state / states]};
      if (goal(pair)) {
        Path path = search.path_to(visit);
        const StateId start = path.empty() ? pair.state : graph_.source(path[0]);
        if (start != kInitialState) path.insert(path.begin(), edge_to_start(start));
        return {std::move(path), pair};
      }
      for (const Move& move : moves(pair)) {
        if (first_node[move.target] == kNoState) {
          require_pairs(std::uint64_t{states} * (stages.size() + 1));
          first_node[move.target] = states * stages.size();
          stages.push_back(move.target);
        }
        for (const EdgeId edge : graph_.edges(pair.state))
          search.reach(edge, first_node[move.target] + graph_.target(edge));
      }
    }
  }

  const Graph& graph_;
  Job& job_;
  Automaton automaton_;
  const FairnessConstraints* fairness_;
  const StateSet* cuts_;
  bool wants_trace_;
  std::vector<StateId> starts_;
  std::vector<Automaton::LetterId> letters_;   // by state
  std::vector<StateSet> pairs_;                // by stage; of no states while it has no pair
  std::vector<std::vector<StateId>> numbers_;  // by stage and state: the node in unfold()
};

}  // namespace

std::optional<Witness> accepted_run(const Graph& graph, const Labelling& labelling,
                                    Formula::NodeId node, Job& job) {
  return Product(graph, labelling, labelling.formula()[node], job).accepted_run();
}

}  // namespace trawl
