#include "engine/graph/enough_draws.hpp"

#include <cstddef>

#include "engine/graph/model_graph.hpp"

namespace trawl {
namespace {

bool has_small_graph(const ModelPtr& model, Job& job) try {
  constexpr std::size_t kMostEdges = 20'000;
  ModelGraph graph(model, {}, {});
  std::size_t edges = 0;
  for (StateId state = 0; state < graph.size(); ++state) {
    job.check();
    for (const Arrow& arrow : graph.arrows(state)) {
      graph.target(state, arrow);
      ++edges;
    }
    if (edges > kMostEdges) return false;
  }
  return true;
} catch (const LimitReached& limit) {
  if (limit.limit() != Limit::size) throw;
  return false;
} catch (const InputError&) {
  return false;  // a test need not go where the model's code fails
}

}  // namespace

Draws enough_draws(const ModelPtr& model, Job& job) {
  constexpr unsigned kMost = 8192;
  Draws draws{.seed = job.seed()};
  while (draws.in_state < kMost && has_small_graph(with_seeded_draws(model, draws), job))
    draws.in_state *= 4;
  return draws;
}

}  // namespace trawl
