#include "engine/logic/fairness/fair_cycles.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/graph/components.hpp"
#include "engine/graph/path_search.hpp"
#include "engine/logic/action_index.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/memory.hpp"

namespace trawl {

// Tallies what some states enable and some edges take, and tells which fair actions they owe.
class FairCycles::Duties {
 public:
  using ActionId = std::uint32_t;

  Duties(const Graph& graph, const FairnessConstraints& fairness)
      : graph_(graph),
        weak_(fairness.weak.size()),
        tallies_(fairness.weak.size() + fairness.strong.size()) {
    ActionIndex index;
    for (ActionId id = 0; id < tallies_.size(); ++id) {
      const Action& action = id < weak_ ? fairness.weak[id] : fairness.strong[id - weak_];
      index.add(id, action.transitions, action.input);
    }
    const auto actions_of = [&](const Step& step) { return index.taken_by(step); };
    if (tallies_.empty()) return;
    std::ranges::transform(graph.steps(), std::back_inserter(by_label_), actions_of);
    std::ranges::transform(graph.cut_steps(), std::back_inserter(by_cut_), actions_of);
  }

  bool are_none() const { return tallies_.empty(); }

  void clear() {
    for (const ActionId action : enabled_) tallies_[action] = {};
    enabled_.clear();
    states_ = 0;
  }

  void add_state(StateId state) {
    ++states_;
    for_each_enabled(state, [&](ActionId action) {
      Tally& tally = tallies_[action];
      if (tally.states == 0) enabled_.push_back(action);
      if (std::exchange(tally.last_state, states_) != states_) ++tally.states;
    });
  }

  // Of a state that has been added.
  void add_edge(EdgeId edge) {
    if (tallies_.empty()) return;
    for (const ActionId action : by_label_[graph_.label(edge)]) tallies_[action].taken = true;
  }

  std::size_t owed(bool weak) const {
    return std::ranges::count_if(enabled_,
                                 [&](ActionId id) { return (id < weak_) == weak && is_owed(id); });
  }

  // How many of the owed actions the state enables.
  std::size_t owed_in(StateId state, bool weak) const {
    std::vector<ActionId>& found = scratch_;
    found.clear();
    for_each_enabled(state, [&](ActionId action) {
      if ((action < weak_) == weak && is_owed(action)) found.push_back(action);
    });
    std::ranges::sort(found);
    return std::unique(found.begin(), found.end()) - found.begin();
  }

  bool pays(EdgeId edge) const {
    return !tallies_.empty() && std::ranges::any_of(by_label_[graph_.label(edge)],
                                                    [&](ActionId id) { return is_owed(id); });
  }

 private:
  struct Tally {
    std::uint64_t states = 0, last_state = 0;  // that enable the action
    bool taken = false;
  };

  bool is_owed(ActionId action) const {
    const Tally& tally = tallies_[action];
    return !tally.taken && tally.states >= (action < weak_ ? states_ : 1);
  }

  // A step that a restriction has cut is still enabled.
  template <class Visit>
  void for_each_enabled(StateId state, const Visit& visit) const {
    if (tallies_.empty()) return;
    for (const EdgeId edge : graph_.edges(state))
      std::ranges::for_each(by_label_[graph_.label(edge)], visit);
    for (const LabelId cut : graph_.cuts(state)) std::ranges::for_each(by_cut_[cut], visit);
  }

  const Graph& graph_;
  std::size_t weak_;  // the weak actions have the first numbers
  std::vector<std::vector<ActionId>> by_label_, by_cut_;
  std::vector<Tally> tallies_;     // by action
  std::vector<ActionId> enabled_;  // in some state
  std::uint64_t states_ = 0;
  mutable std::vector<ActionId> scratch_;
};

Unfolded Unfolded::within(const StateSet& set, const Adjacency& graph, Job& job) {
  require_memory(2 * (graph.offsets().size_bytes() + graph.targets().size_bytes()));
  Unfolded inside;
  for (StateId state = 0; state < graph.state_count(); ++state, inside.end_state()) {
    job.check();
    inside.states.push_back(state);
    if (!set.contains(state)) continue;
    const std::span<const StateId> targets = graph.successors(state);
    for (std::uint32_t position = 0; position < targets.size(); ++position) {
      if (set.contains(targets[position])) inside.add_edge(targets[position], position);
    }
  }
  return inside;
}

FairCycles::FairCycles(const Graph& graph, Unfolded unfolded, const FairnessConstraints* fairness,
                       Job& job)
    : graph_(graph),
      unfolded_(std::move(unfolded)),
      job_(job),
      duties_(
          std::make_shared<Duties>(graph, fairness != nullptr ? *fairness : FairnessConstraints())),
      component_(unfolded_.states.size(), kNoState) {
  std::vector<StateId> nodes(component_.size()), doubtful;
  std::iota(nodes.begin(), nodes.end(), 0);
  judge_components(unfolded_.view(), nodes, doubtful);
  while (!doubtful.empty()) {
    nodes = std::exchange(doubtful, {});
    judge_components(part_of(nodes).view(), nodes, doubtful);
  }
}

// The part's node n is `nodes[n]`.
OwnedGraph FairCycles::part_of(Nodes nodes) const {
  std::vector<StateId> numbers(component_.size(), kNoState);
  for (StateId number = 0; number < nodes.size(); ++number) numbers[nodes[number]] = number;
  OwnedGraph part;
  for (const StateId node : nodes) {
    for (const StateId target : unfolded_.view().successors(node)) {
      if (numbers[target] != kNoState) part.targets.push_back(numbers[target]);
    }
    part.end_state();
  }
  return part;
}

void FairCycles::judge_components(const Adjacency& part, Nodes nodes,
                                  std::vector<StateId>& doubtful) {
  const Components components(part, job_);
  std::vector<StateId> members;
  for (ComponentId component = 0; component < components.count(); ++component) {
    if (!components.cyclic(component)) continue;
    members.clear();
    for (const StateId member : components.members(component)) members.push_back(nodes[member]);
    judge(members, doubtful);
  }
}

void FairCycles::judge(Nodes component, std::vector<StateId>& doubtful) {
  for (const StateId node : component) component_[node] = component[0];
  Promises broken = ~Promises{0};
  duties_->clear();
  for (const StateId node : component) {
    job_.check();
    if (broken == 0 && duties_->are_none()) break;
    duties_->add_state(unfolded_.states[node]);
    for (const EdgeId edge : unfolded_.view().edges(node)) {
      if (component_[unfolded_.targets[edge]] != component[0]) continue;
      broken &= promises(edge);
      duties_->add_edge(origin(node, edge));
    }
  }
  const bool hopeless = broken != 0 || duties_->owed(/*weak=*/true) != 0;
  if (!hopeless && duties_->owed(/*weak=*/false) == 0) {
    any_ = true;
    return;
  }
  for (const StateId node : component) {
    component_[node] = kNoState;
    if (!hopeless && duties_->owed_in(unfolded_.states[node], /*weak=*/false) == 0)
      doubtful.push_back(node);
  }
}

// Goes to the nearest edge that settles something, again and again, and then home. The way home
// may enable a strongly fair action, and then the cycle goes on.
Path FairCycles::unfolded_cycle_from(StateId node) const {
  const Adjacency edges = unfolded_.view();
  Path cycle;
  StateId at = node;
  Promises open = 0;
  for (const Promises some : unfolded_.promises) open |= some;
  duties_->clear();
  duties_->add_state(unfolded_.states[node]);
  PathSearch<> search;
  const auto go_through_first = [&](const auto& is_wanted) {
    for (search.start(at); search.advance();) {
      job_.check();
      const auto from = search.current();
      for (const EdgeId edge : edges.edges(from.state)) {
        if (component_[edges.target(edge)] != component_[node]) continue;
        search.reach(edge, edges.target(edge));
        if (!is_wanted(from.state, edge)) continue;
        Path leg = search.path_to(from);
        leg.push_back(edge);
        return leg;
      }
    }
    return Path();
  };
  for (;;) {
    const std::size_t weak = duties_->owed(true);
    const bool settled = open == 0 && weak == 0 && duties_->owed(false) == 0;
    if (settled && at == node && !cycle.empty()) return cycle;
    const Path leg = go_through_first([&](StateId source, EdgeId edge) {
      if (settled) return edges.target(edge) == node;
      return (open & ~promises(edge)) != 0 || duties_->pays(origin(source, edge)) ||
             (weak != 0 && duties_->owed_in(unfolded_.states[edges.target(edge)], true) < weak);
    });
    TRAWL_ASSERT(!leg.empty());
    for (const EdgeId edge : leg) {
      duties_->add_edge(origin(at, cycle.emplace_back(edge)));
      open &= promises(edge);
      at = edges.target(edge);
      duties_->add_state(unfolded_.states[at]);
    }
  }
}

Path FairCycles::cycle_from(StateId node) const {
  Path cycle = unfolded_cycle_from(node);
  for (EdgeId& edge : cycle) edge = origin(std::exchange(node, unfolded_.targets[edge]), edge);
  return cycle;
}

}  // namespace trawl
