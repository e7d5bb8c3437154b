#include "engine/graph/build.hpp"

#include <cassert>
#include <optional>
#include <utility>

#include "engine/graph/ordered_search.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

struct EdgeArrays {
  GrowingArray<EdgeId> offsets;
  GrowingArray<StateId> targets;
  GrowingNarrowArray labels;
};

class GraphBuilder {
 public:
  GraphBuilder(const ModelPtr& model, Job& job, RoundWatcher* watcher)
      : model_(model),
        job_(job),
        watcher_(watcher),
        search_(std::make_unique<OrderedSearch>(
            model, job,
            watcher != nullptr ? OrderedSearch::Parents::keep : OrderedSearch::Parents::forget)) {
    if (watcher_ != nullptr) watcher_->start(*search_);
  }

  Graph build(const FarEnough& far_enough, std::optional<FoundStates>* part) && {
    const bool goes_on =
        far_enough || (part != nullptr && job_.max_states() != JobOptions().max_states);
    try {
      while (!search_->finished() && !(far_enough && far_enough(*search_, steps_))) {
        const std::optional<LimitReached>& unbounded = search_->unbounded();
        if (unbounded && !goes_on) throw LimitReached(*unbounded);
        add_round();
      }
    } catch (const LimitReached& limit) {
      if (part != nullptr) *part = found_states();
      throw GraphCutShort(search_->explain(limit), search_->figures());
    }
    Exploration figures = search_->figures();
    if (!search_->finished())
      figures.stopped.emplace(Limit::size, "only the first states were needed");
    const StateId found = search_->found();
    std::shared_ptr<const PackedStates> states = std::move(*search_).take_states();
    search_.reset();
    add_offsets(found);
    return Graph({.adjacency = {arrays_->offsets.view(), arrays_->targets.view()},
                  .labels = arrays_->labels.view(),
                  .memory = arrays_,
                  .steps = std::make_shared<std::vector<Step>>(std::move(steps_)),
                  .model = model_,
                  .states = std::move(states),
                  .figures = figures,
                  .cuts = std::make_shared<const Cuts>(std::move(cuts_))});
  }

 private:
  // A block's edges, while their targets and steps wait for their numbers.
  struct alignas(kCacheLine) PendingEdges {
    StateId first_state = 0;
    EdgeId first_edge = 0;
    std::uint32_t most_edges = 0;  // of one state
    std::vector<std::uint32_t> degrees, targets, steps, first_met_steps;
    std::vector<Cut> cuts;
  };

  FoundStates found_states() {
    const auto count = static_cast<StateId>(search_->figures().states);
    FoundStates found{model_, search_->states(), count, {}, nullptr};
    found.steps = std::make_shared<std::vector<Step>>(std::move(steps_));
    const NarrowArray degrees = degrees_.view();
    for (StateId state = 0; state < std::min(stored_, count); ++state) {
      if (degrees[state] == 0 && cuts_.from(state).empty()) found.dead.push_back(state);
    }
    return found;
  }

  void add_round() {
    const std::uint32_t blocks = search_->plan_round();
    if (pending_.size() < blocks) pending_.resize(blocks);
    search_->run_round([this](const OrderedSearch::Block& block) {
      if (watcher_ != nullptr) watcher_->inspect(block);
      keep(block);
    });
    if (watcher_ != nullptr) watcher_->end_round();

    EdgeId edges = arrays_->targets.size();
    std::uint32_t most_edges = 0;
    for (PendingEdges& block : std::span(pending_).first(blocks)) {
      block.first_edge = std::exchange(edges, edges + block.targets.size());
      most_edges = std::max(most_edges, block.most_edges);
      for (const StepId step : block.first_met_steps) {
        if (labels_.add(step)) steps_.push_back(model_->step(step));
      }
      for (const auto [source, step] : block.cuts) {
        if (step >= cut_labels_.size()) cut_labels_.resize(step + 1);
        if (!cut_labels_[step]) {
          cut_labels_[step] = cuts_.steps.size();
          cuts_.steps.push_back(model_->step(step));
        }
        cuts_.add(block.first_state + source, *cut_labels_[step]);
      }
    }
    TRAWL_ASSERT(steps_.size() == labels_.count());
    degrees_.grow_to(search_->expanded(), std::uint64_t{most_edges} + 1);
    arrays_->targets.grow_to(edges);
    arrays_->labels.grow_to(edges, labels_.count());
    constexpr std::size_t kBlocksAtOnce = 8;
    job_.for_each_block(blocks, kBlocksAtOnce,
                        [this](std::size_t begin, std::size_t end, unsigned) {
                          for (std::size_t block = begin; block < end; ++block)
                            store(pending_[block]);
                        });
    stored_ = search_->expanded();
  }

  void keep(const OrderedSearch::Block& block) {
    PendingEdges& pending = pending_[block.index];
    const Successors& edges = block.edges;
    pending.first_state = block.first;
    pending.cuts = edges.cuts;
    pending.targets.swap(block.targets);
    pending.steps.assign(edges.labels(), edges.labels() + edges.size());
    pending.first_met_steps.clear();
    for (const StepId step : pending.steps) {
      if (labels_.may_be_first(step, block.index)) pending.first_met_steps.push_back(step);
    }
    // Each state's end comes first, since counting would make every edge wait for the one before.
    pending.degrees.assign(block.states.size, 0);
    assert(std::is_sorted(edges.sources(), edges.sources() + edges.size()));
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      pending.degrees[edges.sources()[edge]] = edge + 1;
    }
    std::uint32_t start = 0;
    for (std::uint32_t& degree : pending.degrees) {
      degree = std::max(degree, start) - start;
      start += degree;
    }
    pending.most_edges = std::ranges::max(pending.degrees);
  }

  void store(PendingEdges& block) const {
    degrees_.write(block.first_state, block.degrees);
    StateId* target = arrays_->targets.data() + block.first_edge;
    for (const std::uint32_t id : block.targets) *target++ = search_->number_of(id);
    for (std::uint32_t& step : block.steps) step = labels_[step];
    arrays_->labels.write(block.first_edge, block.steps);
  }

  // Offsets take eight bytes a state and degrees mostly one, so they wait until the search has
  // given its tables back. A state that was found but not expanded has no edges.
  void add_offsets(StateId states) {
    degrees_.grow_to(states, 1);
    GrowingArray<EdgeId>& offsets = arrays_->offsets;
    offsets.grow_to(std::size_t{states} + 1);
    const NarrowArray degrees = degrees_.view();
    EdgeId edges = 0;
    for (StateId state = 0; state < states; ++state) offsets[state + 1] = edges += degrees[state];
    TRAWL_ASSERT(edges == arrays_->targets.size());
  }

  ModelPtr model_;
  Job& job_;
  RoundWatcher* watcher_;
  std::unique_ptr<OrderedSearch> search_;
  GrowingNarrowArray degrees_;
  std::shared_ptr<EdgeArrays> arrays_ = std::make_shared<EdgeArrays>();
  std::vector<PendingEdges> pending_;
  StateId stored_ = 0;  // the states whose edges are all in the arrays
  Numbering labels_;
  std::vector<Step> steps_;
  Cuts cuts_;
  std::vector<std::optional<LabelId>> cut_labels_;  // by step
};

Graph build_watched(ModelPtr model, Job& job, const FarEnough& far_enough, RoundWatcher* watcher,
                    std::optional<FoundStates>* part = nullptr) {
  const WorkingFor working(job);
  if (const auto* explored = dynamic_cast<const ExploredModel*>(model.get())) {
    return explored->graph();
  }
  return until_it_fits(std::move(model), [&](const ModelPtr& packed) {
    return GraphBuilder(packed, job, watcher).build(far_enough, part);
  });
}

}  // namespace

Graph build_graph(ModelPtr model, Job& job) { return build_beginning(std::move(model), job, {}); }

Graph build_beginning(ModelPtr model, Job& job, const FarEnough& far_enough) {
  return build_watched(std::move(model), job, far_enough, nullptr);
}

Exploration use_graph(ModelPtr model, Job& job, const std::function<void(const Graph&)>& use,
                      RoundWatcher* watcher, std::optional<FoundStates>* part,
                      const FarEnough& give_up) {
  Exploration found;
  try {
    const Graph graph = build_watched(std::move(model), job, give_up, watcher, part);
    found = graph.figures();
    use(graph);
  } catch (const GraphCutShort& cut) {
    found = cut.figures();
  } catch (const LimitReached& limit) {
    found.stopped = limit;
  }
  return found;
}

}  // namespace trawl
