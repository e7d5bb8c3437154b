#include "engine/testing/test_graph.hpp"

#include "engine/support/memory.hpp"

namespace trawl {
namespace {

std::vector<std::uint32_t> distances_to(const std::vector<bool>& ends, const Adjacency& graph,
                                        Job& job) {
  const std::size_t states = graph.state_count();
  require_memory(states * 2 * sizeof(StateId));
  std::vector<StateId> end_states;
  for (StateId state = 0; state < states; ++state) {
    if (ends[state]) end_states.push_back(state);
  }
  if (end_states.size() == states) return std::vector<std::uint32_t>(states);
  return distances_from(Predecessors(graph, job).reversed(), end_states, job);
}

}  // namespace

std::vector<bool> ends_of(const Adjacency& graph, Ending ending) {
  std::vector<bool> ends(graph.state_count(), ending == Ending::anywhere);
  if (ending == Ending::dead || ending == Ending::initial_or_dead) {
    for (StateId state = 0; state < ends.size(); ++state) ends[state] = graph.edges(state).empty();
  }
  if (may_return(ending)) ends[kInitialState] = true;
  return ends;
}

std::vector<bool> ends_of(const Graph& graph, Ending ending) {
  std::vector<bool> ends = ends_of(static_cast<const Adjacency&>(graph), ending);
  for (const StateId state : graph.all_cuts().sources)
    ends[state] = ending == Ending::anywhere || (may_return(ending) && state == kInitialState);
  return ends;
}

TestGraph::TestGraph(const Adjacency& graph, const std::vector<bool>& ends,
                     std::uint64_t max_length, Job& job)
    : graph_(graph),
      max_length_(max_length),
      to_end_(distances_to(ends, graph, job)),
      tree_(graph, job) {}

EdgeId TestGraph::way_out(StateId state) const {
  EdgeId edge = graph_.edges(state).first;
  while (to_end_[graph_.target(edge)] >= to_end_[state]) ++edge;
  return edge;
}

void TestGraph::lead_out(Path& path) const {
  for (StateId at = end_of(path); !is_end(at); at = end_of(path)) path.push_back(way_out(at));
}

}  // namespace trawl
