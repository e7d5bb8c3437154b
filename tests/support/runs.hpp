#pragma once

#include <cstdint>
#include <memory>

#include "engine/simulation/walked_run.hpp"

namespace trawl::test {

// False if there is none.
inline bool take_step(RandomRun& run) {
  const double next = run.next_time();
  if (next == kNoStep) return false;
  run.pass_to(next);
  run.take();
  return true;
}

// The model must outlive the run.
inline std::unique_ptr<RandomRun> run_after(const ModelPtr& model, int steps,
                                            std::uint64_t seed = 1) {
  std::unique_ptr<RandomRun> run = simulation::make_run(model);
  run->restart(seed);
  while (steps-- > 0) take_step(*run);
  return run;
}

}  // namespace trawl::test
