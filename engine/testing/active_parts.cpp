#include "engine/testing/active_parts.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "engine/support/memory.hpp"

namespace trawl {
namespace {

// From each state to the places that it marks, or the states of the model that are active in it.
OwnedGraph parts_at_rest(const Graph& graph, Job& job) {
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

}  // namespace

std::vector<std::uint32_t> nodes_of(const Outline& outline) {
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t part = 0; part < outline.parts.size(); ++part) {
    if (outline.parts[part].kind != Part::Kind::variable) nodes.push_back(part);
  }
  return nodes;
}

ActiveParts::ActiveParts(const Graph& graph, Job& job)
    : graph_(graph), parts_(parts_at_rest(graph, job)) {
  const auto passes = [&](const Step& step, StateId target) {
    return !std::ranges::includes(parts_.view().successors(target), step.entered);
  };
  by_edge_ = passes(graph.outline().start, kInitialState);
  for (EdgeId edge = 0; edge < graph.edge_count() && !by_edge_; ++edge) {
    by_edge_ = passes(graph.step_of(edge), graph.target(edge));
  }
  if (!by_edge_) return;

  const OwnedGraph at_rest = std::exchange(parts_, {});
  const std::size_t mean = at_rest.targets.size() / graph.state_count() + 1;
  require_memory(graph.edge_count() * (sizeof(EdgeId) + mean * sizeof(std::uint32_t)));
  const auto add = [&](const Step& step, StateId target) {
    job.check();
    std::ranges::set_union(at_rest.view().successors(target), step.entered,
                           std::back_inserter(parts_.targets));
    parts_.end_state();
  };
  add(graph.outline().start, kInitialState);
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    add(graph.step_of(edge), graph.target(edge));
}

}  // namespace trawl
