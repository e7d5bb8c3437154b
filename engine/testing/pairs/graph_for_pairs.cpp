#include "engine/testing/pairs/graph_for_pairs.hpp"

#include <utility>

#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/graph/size_watch.hpp"
#include "engine/testing/partial/net_goals.hpp"

namespace trawl {

GraphOrShortfall graph_for_pairs(const ModelPtr& model, Job& job) {
  if (job.engine() == Engine::symbolic && plain_net_for_tests(*model, job))
    return {.shortfall = kNotListed};
  if (job.engine() == Engine::explicit_states || model->is_restricted())
    return {build_graph(model, job)};
  SizeWatch watch(*model, job);
  std::string shortfall;
  try {
    Graph graph = build_beginning(model, job, [&](const OrderedSearch& search, const auto&) {
      if (const std::optional<LimitReached>& proof = search.unbounded()) {
        shortfall = proof->what();
      } else if (watch.must_give_up(search)) {
        shortfall = "the model's graph is too large";
      }
      return !shortfall.empty();
    });
    if (shortfall.empty()) return {std::move(graph)};
  } catch (const GraphCutShort& cut) {
    job.check();
    shortfall = cut.what();
  }
  return {.shortfall = std::move(shortfall)};
}

}  // namespace trawl
