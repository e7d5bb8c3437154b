#pragma once

// Seeks a cycle of steps that proves a model infinite (Karp and Miller, 1969), and the way to it.
// The search proposes each stretch of a run after which no part holds less than before, and the
// model's own PumpTest decides. It goes breadth first, which finds the shortest such run, and then
// on walks, which find long cycles in a wide state space. Finding none proves nothing.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

struct PumpingRun {
  struct Move {
    StepId step;
    std::vector<Word> target;
  };
  std::size_t start = 0;  // its position among the starts
  std::vector<Move> moves;
  std::size_t loop_start = 0;        // the moves from this one on are the cycle
  std::vector<std::uint32_t> parts;  // that the cycle pumps
};

// Tries a few of the starts, in about `effort` steps. Throws Outgrown.
std::optional<PumpingRun> seek_pump(const Model& model, const Batch& starts, std::uint64_t effort);

// For Model::growth(): the parts that a cycle near the initial or the recent states pumps, if any.
std::vector<std::uint32_t> pumped_parts(const Model& model, const Batch& recent,
                                        std::uint64_t effort);

}  // namespace trawl
