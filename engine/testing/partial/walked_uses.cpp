#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "engine/model/outcomes.hpp"
#include "engine/search/step_chooser.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/partial/criteria.hpp"
#include "engine/testing/partial/way_out.hpp"
#include "engine/testing/usage_tests.hpp"
#include "engine/testing/walk_stream.hpp"

namespace trawl {
namespace {

// Draws uses as markov::UsageModel does from a graph.
class UseDrawer {
 public:
  // `returns`: a use ends when it comes back to the initial state.
  UseDrawer(const ModelPtr& model, const TestOptions& options, bool returns, Job& job)
      : walker_(model),
        chooser_(model->outline(), options.weights),
        random_(job.seed()),
        returns_(returns),
        job_(job) {}

  // Returns false if the use was cut off.
  bool draw(std::uint64_t longest, Choices& use) try {
    for (walker_.reset();; walker_.take(use.back())) {
      job_.check();
      const std::optional<std::size_t> edge = choose();
      if (!edge || (!use.empty() && is_end())) return true;
      if (use.size() == longest) return false;
      use.push_back(*edge);
    }
  } catch (const LimitReached& limit) {
    // The last step has led to a state that the model cannot go on from.
    if (limit.limit() != Limit::size || use.empty()) throw;
    use.pop_back();
    return false;
  }

  const GivenWeights& given() const { return chooser_.given(); }

 private:
  std::optional<std::size_t> choose() {
    const Successors& edges = walker_.edges();
    const auto probability_of = [&](std::size_t edge) {
      return walker_.model()->step(edges.labels()[edge]).probability;
    };
    std::vector<bool> drawn(edges.size());
    for (std::size_t next = 0; next < edges.size();)
      drawn[take_outcome(next, edges.size(), random_.fraction(), probability_of)] = true;
    return chooser_.choose(walker_, random_, drawn);
  }

  bool is_end() {
    const Successors& edges = walker_.edges();
    bool stays = true;
    for (std::size_t edge = 0; edge < edges.size() && stays; ++edge)
      stays = std::ranges::equal(edges.state(edge), walker_.state());
    return stays ||
           (returns_ && std::ranges::equal(walker_.state(), walker_.model()->initial_state()));
  }

  Walker walker_;
  StepChooser chooser_;
  Random random_;
  bool returns_;
  Job& job_;
};

}  // namespace

Achieved walked_uses(const ModelPtr& model, const Beginning& beginning, const TestOptions& options,
                     TestStream& tests, Job& job) {
  const std::uint64_t longest = options.max_length == kUnlimited ? kEndlessUse : options.max_length;
  UseDrawer drawer(model, options,
                   !beginning.part || beginning.part->graph.figures().deadlocks == 0, job);
  WayOut way_out(model, options, job);
  const bool leads_on = options.roles.marked() || options.ending != Ending::anywhere;
  std::vector<Choices> uses;
  std::uint64_t steps = 0, cut = 0;
  while (uses.size() < options.uses) {
    Choices& use = uses.emplace_back();
    cut += drawer.draw(longest, use) ? 0 : 1;
    if (leads_on && !way_out.lead(use)) {
      throw LimitReached(Limit::states,
                         fmt::format("{}, and a search found no way for a use to end as {} asks",
                                     beginning.shortfall, spelled(Setting::ending)));
    }
    tests.expect_steps(steps += use.size());
  }
  drawer.given().require_all_used(model->outline());

  std::vector<bool> fired(model->outline().transitions.size());
  for (const std::uint32_t transition : model->outline().start.transitions)
    fired[transition] = true;
  for (const Choices& use : uses) {
    const Graph graph = excerpt_along(model, {&use, 1}, job).graph;
    const Path path = path_of(graph, use);
    for (const EdgeId edge : path) {
      for (const std::uint32_t transition : graph.step_of(edge).transitions)
        fired[transition] = true;
    }
    WalkStream(graph, options, tests, job).add(path, {});
  }
  Achieved achieved{.required = fired.size()};
  achieved.covered = std::count(fired.begin(), fired.end(), true);
  achieved.notes.push_back(fmt::format("drawn step by step, and the counts are of transitions: {}",
                                       beginning.shortfall));
  if (cut > 0) achieved.notes.push_back(cut_off_note(cut, longest));
  return achieved;
}

}  // namespace trawl
