#include "engine/logic/last_step_graph.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/support/memory.hpp"

namespace trawl {

LastStepGraph::Copies::Copies(Graph graph, const StepEvents& events, Job& job)
    : base(std::move(graph)) {
  const Step& start = base.outline().start;
  std::map<std::vector<Word>, std::uint32_t> known;
  const auto id_of = [&](const Step& step) {
    const auto [entry, added] = known.try_emplace(memory_of(step, start, events), memories.size());
    if (added) memories.push_back(entry->first);
    return entry->second;
  };
  id_of(start);
  std::vector<std::uint32_t> by_label;
  by_label.reserve(base.steps().size());
  for (const Step& step : base.steps()) by_label.push_back(id_of(step));

  // A state has few copies, so they are found along a chain, from the newest.
  require_memory(base.state_count() * 4 * sizeof(StateId));
  std::vector<StateId> newest(base.state_count(), kNoState), older;
  const auto copy_of = [&](StateId state, std::uint32_t memory) {
    StateId copy = newest[state];
    while (copy != kNoState && memory_ids[copy] != memory) copy = older[copy];
    if (copy != kNoState) return copy;
    if (originals.size() + 1 >= kNoState)
      throw LimitReached(Limit::size, "with the last step, there are more than 4 billion states");
    older.push_back(std::exchange(newest[state], originals.size()));
    originals.push_back(state);
    memory_ids.push_back(memory);
    return newest[state];
  };
  copy_of(kInitialState, 0);
  after.grow_to(base.edge_count());
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows in the loop
  for (StateId copy = 0; copy < originals.size(); ++copy) {
    job.check();
    const EdgeRange edges = base.edges(originals[copy]);
    offsets.push_back(offsets.back() + (edges.last - edges.first));
    if (older[copy] != kNoState) continue;
    for (const EdgeId edge : edges)
      after[edge] = copy_of(base.target(edge), by_label[base.label(edge)]);
  }

  const NarrowArray& given = base.labels();
  targets.grow_to(offsets.back());
  labels.grow_to(offsets.back() * given.width() + NarrowArray::kPadding);
  job.for_each_block(originals.size(), 1 << 16, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t copy = begin; copy < end; ++copy) {
      const auto [first, last] = base.edges(originals[copy]);
      std::copy(after.data() + first, after.data() + last, targets.data() + offsets[copy]);
      std::copy(given.bytes() + first * given.width(), given.bytes() + last * given.width(),
                labels.data() + offsets[copy] * given.width());
    }
  });
}

void LastStepGraph::Copies::read(StateId first, std::size_t count, std::vector<Word>& out) const {
  out.clear();
  for (std::size_t copy = first; copy < first + count; ++copy) {
    const std::vector<Word>&memory = memories[memory_ids[copy]],
          state = base.packed(originals[copy]);
    out.insert(out.end(), memory.begin(), memory.end());
    out.insert(out.end(), state.begin(), state.end());
  }
}

Graph LastStepGraph::graph_of(const std::shared_ptr<const Copies>& copies,
                              const StepEvents& events) {
  const Graph& base = copies->base;
  return Graph({.adjacency = {copies->offsets, copies->targets.view()},
                .labels = {copies->labels.data(), base.labels().width()},
                .memory = copies,
                .steps = {copies, &base.steps()},
                .model = remembering(base.model(), events),
                .states = copies,
                .figures = base.figures(),
                .cuts = std::make_shared<Cuts>(base.all_cuts().of_copies(copies->originals))});
}

LastStepGraph::LastStepGraph(const Graph& base, const StepEvents& events, Job& job)
    : copies_(std::make_shared<Copies>(base, events, job)), graph_(graph_of(copies_, events)) {}

Path LastStepGraph::in_base(Path path) const {
  StateId at = kInitialState;
  for (EdgeId& edge : path) {
    const StateId source = std::exchange(at, graph_.target(edge));
    edge = copies_->base.edges(original(source)).first + (edge - graph_.edges(source).first);
  }
  return path;
}

}  // namespace trawl
