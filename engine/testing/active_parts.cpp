#include "engine/testing/active_parts.hpp"

namespace trawl {

OwnedGraph active_parts(const Graph& graph, Job& job) {
  const std::vector<Part>& parts = graph.outline().parts;
  OwnedGraph active;
  std::vector<Holding> held;
  graph.for_each_state(0, graph.state_count(), [&](StateId /*state*/, StateView packed) {
    job.check();
    held.clear();
    graph.model()->contents(packed, held);
    for (std::size_t i = 0; i < held.size(); ++i) {
      const bool again = i > 0 && held[i - 1].part == held[i].part;
      if (!again && parts[held[i].part].kind != Part::Kind::variable) {
        active.targets.push_back(held[i].part);
      }
    }
    active.end_state();
  });
  return active;
}

}  // namespace trawl
