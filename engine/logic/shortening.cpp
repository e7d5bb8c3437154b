#include "engine/logic/shortening.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/support/shorten.hpp"

namespace trawl {
namespace {

using Taken = ExploredPart::Taken;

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
                    const std::function<std::optional<Witness>(const Graph&)>& find,
                    std::size_t most_steps, Job& job) {
  constexpr std::size_t kMostTries = 512;
  std::vector<Taken> steps;
  const auto read_steps = [&] {
    steps = part.taken_along(run.witness.path);
    StepKinds inputs(steps.size());
    std::ranges::transform(steps, inputs.begin(), &Taken::input);
    return inputs;
  };
  shorten(read_steps(), kMostTries, most_steps,
          [&](const std::vector<bool>& dropped) -> std::optional<StepKinds> {
            replay(steps, dropped, run.witness.loop_start, part, job);
            const Graph graph = part.graph(job);
            std::optional<Witness> found = find(graph);
            if (!found || found->path.size() >= steps.size()) return std::nullopt;
            run = {graph, std::move(*found)};
            return read_steps();
          });
  return run;
}

}  // namespace trawl
