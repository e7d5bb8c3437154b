#include "engine/logic/shortening.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/support/random.hpp"

namespace trawl {
namespace {

using Taken = ExploredPart::Taken;

// Which of the steps to leave out: about one in `share`.
std::vector<bool> steps_to_drop(std::span<const Taken> steps, std::size_t share, bool by_input,
                                Random& random) {
  std::vector<bool> dropped(steps.size());
  if (!by_input) {
    const std::size_t count = (steps.size() + share - 1) / share;
    std::fill_n(dropped.begin() + random.below(steps.size() - count + 1), count, true);
    return dropped;
  }
  std::unordered_map<TextId, bool> fates{{steps[random.below(steps.size())].input, true}};
  for (std::size_t i = 0; i < steps.size(); ++i)
    dropped[i] = fates.try_emplace(steps[i].input, random.below(share) == 0).first->second;
  return dropped;
}

// A loop that has lost steps may close only in a later round.
void replay(std::span<const Taken> steps, const std::vector<bool>& dropped,
            std::optional<std::size_t> loop_start, ExploredPart& part, Job& job) {
  constexpr int kMostRounds = 3;
  part.start_again();
  StateId state = kInitialState;
  const auto take = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      job.check();
      if (dropped[i]) continue;
      const Arrows arrows = part.visit(state);
      std::size_t position = steps[i].position;
      if (position >= arrows.size() || arrows[position].input != steps[i].input)
        position = std::ranges::find(arrows, steps[i].input, &Arrow::input) - arrows.begin();
      if (position < arrows.size()) state = part.follow(state, position);
    }
  };
  take(0, loop_start.value_or(steps.size()));
  for (int round = 0; loop_start && round < kMostRounds; ++round) take(*loop_start, steps.size());
  part.visit(state);
}

}  // namespace

RunInPart shortened(RunInPart run, ExploredPart& part,
                    const std::function<std::optional<Witness>(const Graph&)>& find, Job& job) {
  constexpr std::size_t kMostTries = 512, kMostSteps = 1 << 17, kTriesOfShare = 4, kMostPasses = 3;
  Random random(1);
  std::vector<Taken> steps = part.taken_along(run.witness.path);
  std::size_t replayed = 0, share = 2, failures = 0, vain_passes = 0;
  for (std::size_t tries = 0;
       tries < kMostTries && replayed < kMostSteps && vain_passes < kMostPasses && !steps.empty();
       ++tries) {
    replayed += steps.size();
    replay(steps, steps_to_drop(steps, share, tries % 2 == 0, random), run.witness.loop_start, part,
           job);
    const Graph graph = part.graph(job);
    std::optional<Witness> found = find(graph);
    if (found && found->path.size() < steps.size()) {
      run = {graph, std::move(*found)};
      steps = part.taken_along(run.witness.path);
      failures = vain_passes = 0;
    } else if (++failures % kTriesOfShare == 0) {
      vain_passes += share >= steps.size() ? 1 : 0;
      share = share >= steps.size() ? 2 : 2 * share;
    }
  }
  return run;
}

}  // namespace trawl
