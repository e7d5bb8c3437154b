// Shortens a run that a deep search has found, and that is full of steps which have nothing to do
// with its goal. As in delta debugging (Zeller and Hildebrandt, "Simplifying and isolating
// failure-inducing input", 2002), a share of the steps is left out: a stretch, or all of certain
// kinds. The caller replays the rest, without the steps that are then no longer enabled, and keeps
// it if it still serves. The share falls when that fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace trawl {

// For each step of a run, a number that steps of the same kind share.
using StepKinds = std::vector<std::uint32_t>;

// `replay` is told which steps to leave out, and returns the new run if that is shorter and serves.
// It stops after `most_tries`, or once it has been given `most_steps` in all. It makes the same
// tries each time.
void shorten(StepKinds run, std::size_t most_tries, std::size_t most_steps,
             const std::function<std::optional<StepKinds>(const std::vector<bool>&)>& replay);

}  // namespace trawl
