#include "engine/graph/graph_expander.hpp"

#include "engine/model/outcomes.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

class GraphExpander : public Expander {
 public:
  GraphExpander(Graph graph, bool sampled, std::uint64_t seed)
      : graph_(std::move(graph)), sampled_(sampled), random_(seed) {}

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t i = 0; i < batch.size; ++i) {
      EdgeRange left = graph_.edges(batch.states[i]);
      if (graph_.is_dead(batch.states[i])) ++out.deadlocks;
      for (const LabelId cut : graph_.cuts(batch.states[i]))
        out.cuts.push_back({i, graph_.steps().size() + cut});
      while (!left.empty()) {
        const EdgeId edge = sampled_ ? draw_outcome(left) : left.first++;
        *out.add(i, graph_.label(edge)) = graph_.target(edge);
      }
    }
  }

  TokenBounds token_bounds() const override { return graph_.figures().tokens; }

 private:
  EdgeId draw_outcome(EdgeRange& left) {
    return take_outcome(left.first, left.last, random_.fraction(),
                        [&](EdgeId edge) { return graph_.step_of(edge).probability; });
  }

  Graph graph_;
  bool sampled_;
  Random random_;
};

}  // namespace

std::unique_ptr<Expander> graph_expander(Graph graph, Edges edges, std::uint64_t seed) {
  return std::make_unique<GraphExpander>(std::move(graph), edges == Edges::sampled, seed);
}

}  // namespace trawl
