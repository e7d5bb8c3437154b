#include "engine/testing/pairs/graph_for_pairs.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/support/memory.hpp"
#include "engine/symbolic/diagrams/paths.hpp"
#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/testing/partial/net_goals.hpp"

namespace trawl {
namespace {

// Follows a search, and gives the diagram work in step with it until that tells the model's size.
class SizeWatch {
 public:
  SizeWatch(const Model& model, Job& job) : model_(model), job_(job) {}

  // Empty while the graph may still be built.
  std::string shortfall(const OrderedSearch& search) {
    constexpr std::size_t kReserveShare = 8;
    if (search.unbounded()) return search.unbounded()->what();
    if (search.found() < next_look_) return {};
    next_look_ = search.found() + search.found() / 16;
    if (memory_headroom() < memory_ / kReserveShare || is_too_large(search))
      return "the model's graph does not fit in memory";
    return {};
  }

 private:
  static constexpr std::uint64_t kFirstLook = 50'000;

  bool is_too_large(const OrderedSearch& search) {
    constexpr Work kForEdge = 20, kLeastRound = 100'000'000;
    constexpr std::size_t kLeastBytesOfState = 24;
    if (!std::exchange(asked_, true)) {
      if (const auto net = model_.plain_net(job_)) reachable_.emplace(*net);
    }
    // The states that wait for the next level count already, since that may take very long.
    const Work due = kForEdge * (search.figures().edges / search.expanded() + 1) * search.found();
    if (!reachable_ || reachable_->given_up() || due < 2 * spent_) return false;
    if (!reachable_->advance(std::max(due - std::exchange(spent_, due), kLeastRound), job_))
      return false;
    const diagrams::Diagram& diagram = reachable_->diagram();
    const diagrams::BigCount states = diagrams::count_paths(diagram.forest, diagram.markings);
    reachable_.reset();
    return states >= kNoState || states > memory_ / kLeastBytesOfState;
  }

  const Model& model_;
  Job& job_;
  std::size_t memory_ = memory_headroom();
  std::uint64_t next_look_ = kFirstLook;
  bool asked_ = false;
  std::optional<diagrams::ReachableSet> reachable_;
  Work spent_ = 0;
};

}  // namespace

GraphOrShortfall graph_for_pairs(const ModelPtr& model, Job& job) {
  if (job.engine() == Engine::symbolic && plain_net_for_tests(*model, job))
    return {.shortfall = kNotListed};
  if (job.engine() == Engine::explicit_states || model->is_restricted())
    return {build_graph(model, job)};
  SizeWatch watch(*model, job);
  std::string shortfall;
  try {
    Graph graph = build_beginning(model, job, [&](const OrderedSearch& search, const auto&) {
      return !(shortfall = watch.shortfall(search)).empty();
    });
    if (shortfall.empty()) return {std::move(graph)};
  } catch (const GraphCutShort& cut) {
    job.check();
    shortfall = cut.what();
  }
  return {.shortfall = std::move(shortfall)};
}

}  // namespace trawl
