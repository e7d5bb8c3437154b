#pragma once

// Explores a model breadth first for as long as that helps a suite. The search ends when the graph
// is whole, when its beginning has all that the criterion asks for, or when the model is proved
// infinite or has outgrown a size. That size counts work: states, and also edges, distinct steps
// and data that has piled up in one part. All of this is judged between the search's rounds, from
// the content of states alone, so it ends at the same point on any machine and number of threads.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/graph/build.hpp"
#include "engine/graph/excerpt.hpp"
#include "engine/testing/partial/aims.hpp"

namespace trawl {

struct Beginning {
  std::optional<Excerpt> part;  // none if a limit of the model itself stopped the search
  // Why it does not settle the criterion. Empty if the part may be treated as the whole graph.
  std::string shortfall;
  // Shortest runs to the goals that steps and held parts meet in it, if it falls short.
  std::vector<Choices> runs;
  bool is_exhaustive = false;  // it falls short only by the cuts of a restriction
};

// `needs_whole`: the tests depend on states that may lie beyond their goals.
Beginning explore_beginning(const ModelPtr& model, const Aims& aims, bool needs_whole,
                            std::uint64_t max_length, Job& job);

// For use_graph(): throws LimitReached once the model is proved infinite, or keeps growing at the
// size at which a suite would give up. It is empty if the job has a limit of states.
FarEnough stop_if_growing(const Job& job);

// For a criterion that must not take a graph with cuts for the whole.
void fall_short(Beginning& beginning, const Aims& aims, std::string why, Job& job);

}  // namespace trawl
