#include "engine/support/shorten.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/support/random.hpp"

namespace trawl {
namespace {

// About one step in `share`.
std::vector<bool> steps_to_drop(const StepKinds& run, std::size_t share, bool by_kind,
                                Random& random) {
  std::vector<bool> dropped(run.size());
  if (!by_kind) {
    const std::size_t count = (run.size() + share - 1) / share;
    std::fill_n(dropped.begin() + random.below(run.size() - count + 1), count, true);
    return dropped;
  }
  std::unordered_map<std::uint32_t, bool> fates{{run[random.below(run.size())], true}};
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto [fate, is_new] = fates.try_emplace(run[i]);
    if (is_new) fate->second = random.below(share) == 0;
    dropped[i] = fate->second;
  }
  return dropped;
}

}  // namespace

void shorten(StepKinds run, std::size_t most_tries, std::size_t most_steps,
             const std::function<std::optional<StepKinds>(const std::vector<bool>&)>& replay) {
  constexpr std::size_t kTriesOfShare = 4, kMostVainPasses = 3;
  Random random(1);
  std::size_t tries = 0, steps = 0;
  const auto may_try = [&] { return tries < most_tries && steps < most_steps && !run.empty(); };
  const auto try_without = [&](const std::vector<bool>& dropped) {
    ++tries;
    steps += run.size();
    std::optional<StepKinds> shorter = replay(dropped);
    if (shorter) run = std::move(*shorter);
    return shorter.has_value();
  };
  for (std::size_t share = 2, failures = 0, vain_passes = 0;
       may_try() && vain_passes < kMostVainPasses;) {
    if (try_without(steps_to_drop(run, share, tries % 2 == 0, random))) {
      failures = vain_passes = 0;
    } else if (++failures % kTriesOfShare == 0) {
      vain_passes += share >= run.size() ? 1 : 0;
      share = share >= run.size() ? 2 : 2 * share;
    }
  }
  // The draws may have missed a single needless step.
  for (std::size_t step = 0; step < run.size() && may_try();) {
    std::vector<bool> dropped(run.size());
    dropped[step] = true;
    if (!try_without(dropped)) ++step;
  }
}

}  // namespace trawl
