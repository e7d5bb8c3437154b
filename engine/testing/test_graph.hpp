#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/owned_graph.hpp"
#include "engine/graph/paths.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

inline bool may_return(Ending ending) {
  return ending == Ending::initial || ending == Ending::initial_or_dead;
}

// By state: whether a test may end there.
std::vector<bool> ends_of(const Adjacency& graph, Ending ending);
// A state with a cut is not dead.
std::vector<bool> ends_of(const Graph& graph, Ending ending);

// A graph as tests see it: they start in state 0, stop at an end, and keep within a length.
class TestGraph {
 public:
  TestGraph(const Adjacency& graph, const std::vector<bool>& ends, std::uint64_t max_length,
            Job& job);
  TestGraph(const Adjacency& graph, const TestOptions& options, Job& job)
      : TestGraph(graph, ends_of(graph, options.ending), options.max_length, job) {}
  TestGraph(const Graph& graph, const TestOptions& options, Job& job)
      : TestGraph(graph, ends_of(graph, options.ending), options.max_length, job) {}

  const Adjacency& graph() const { return graph_; }
  std::uint64_t max_length() const { return max_length_; }

  // The tree of shortest paths from state 0: see ShortestPaths.
  std::span<const StateId> order() const { return tree_.order(); }
  std::uint32_t depth(StateId state) const { return tree_.depth(state); }
  EdgeId arrival(StateId state) const { return tree_.arrival(state); }
  StateId parent(StateId state) const { return tree_.parent(state); }
  Path path_to(StateId state) const { return tree_.path_to(state); }

  std::uint32_t to_end(StateId state) const { return to_end_[state]; }
  bool is_end(StateId state) const { return to_end_[state] == 0; }
  bool can_end(StateId state) const { return to_end_[state] != kUnreachable; }
  // The first edge of a shortest way from the state to an end.
  EdgeId way_out(StateId state) const;

  // Whether a test that has come to the state in `length` steps can still be finished.
  bool fits(std::uint64_t length, StateId state) const {
    return can_end(state) && length + to_end_[state] <= max_length_;
  }
  bool usable(StateId source, EdgeId edge) const {
    return fits(std::uint64_t{depth(source)} + 1, graph_.target(edge));
  }

  StateId end_of(Walk walk) const { return walk.empty() ? 0 : graph_.target(walk.back()); }
  // Appends a shortest way to an end, which must exist.
  void lead_out(Path& path) const;

 private:
  Adjacency graph_;
  std::uint64_t max_length_;
  std::vector<std::uint32_t> to_end_;
  ShortestPaths tree_;
};

}  // namespace trawl
