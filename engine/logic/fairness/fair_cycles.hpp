// The cycles on which a path can stay for ever, be fair, and keep the promises of an automaton.
//
// A strongly connected component has a cycle through all its edges, so it is judged as a whole. If
// it breaks a promise, or never takes a weakly fair action that all its states enable, so does each
// cycle in it. If it never takes a strongly fair action that some of its states enable, a fair
// cycle must avoid those states: they are removed, and the components of the rest are judged again
// (Emerson and Lei, "Modalities for model checking: branching time logic strikes back", 1987).
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/owned_graph.hpp"
#include "engine/graph/state_set.hpp"
#include "engine/logic/fairness/constraints.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A bit for each `until` that an edge puts off. No cycle may put one off on all its edges.
using Promises = std::uint64_t;

// A graph whose nodes stand for states of a model's graph, and whose edges for edges between those.
struct Unfolded : OwnedGraph {
  std::vector<StateId> states;           // by node
  std::vector<std::uint32_t> positions;  // by edge: which of its state's edges it stands for
  std::vector<Promises> promises;        // by edge, up to the last that makes one

  void add_edge(StateId target, std::uint32_t position, Promises made = 0) {
    targets.push_back(target);
    positions.push_back(position);
    if (made == 0) return;
    promises.resize(targets.size());
    promises.back() = made;
  }

  // The part of a graph that lies in a set. Nodes have the numbers of their states.
  static Unfolded within(const StateSet& set, const Adjacency& graph, Job& job);
};

class FairCycles {
 public:
  // The constraints may be null. They and the graph must outlive this object.
  FairCycles(const Graph& graph, Unfolded unfolded, const FairnessConstraints* fairness, Job& job);

  bool any() const { return any_; }
  bool passes(StateId node) const { return component_[node] != kNoState; }
  // A short fair cycle from such a node, as edges of the model's graph.
  Path cycle_from(StateId node) const;
  // The same as edges of unfolded().
  Path unfolded_cycle_from(StateId node) const;
  const Unfolded& unfolded() const { return unfolded_; }

 private:
  class Duties;
  using Nodes = std::span<const StateId>;

  void judge_components(const Adjacency& part, Nodes nodes, std::vector<StateId>& doubtful);
  void judge(Nodes component, std::vector<StateId>& doubtful);
  OwnedGraph part_of(Nodes nodes) const;
  EdgeId origin(StateId node, EdgeId edge) const {
    return graph_.edges(unfolded_.states[node]).first + unfolded_.positions[edge];
  }
  Promises promises(EdgeId edge) const {
    return edge < unfolded_.promises.size() ? unfolded_.promises[edge] : 0;
  }

  const Graph& graph_;
  Unfolded unfolded_;
  Job& job_;
  std::shared_ptr<Duties> duties_;
  std::vector<StateId> component_;  // by node: the first node of its fair component, or kNoState
  bool any_ = false;
};

}  // namespace trawl
