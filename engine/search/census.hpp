#pragma once

// The sizes of a model's state space, by whichever engine gets there first: a breadth-first search,
// or the decision diagrams that take turns with it if the model has a plain net.

#include <cstdint>
#include <optional>
#include <string>

#include "engine/search/explore.hpp"

namespace trawl {

struct Census {
  Census() = default;
  // Of a breadth-first search.
  explicit Census(const Exploration& listed);

  // In decimal, since they may not fit a word. The tokens are those of a net. All are empty if the
  // symbolic engine alone was asked, and was stopped.
  std::string states, edges, deadlocks, most_in_place, most_per_marking;
  std::uint64_t cut = 0;
  // Only a search finds it. It goes on for that if there are at most kMostListed states.
  std::optional<std::uint64_t> depth;
  bool symbolic = false;                     // the figures come from a decision diagram
  std::optional<LimitReached> stopped;       // if so, the figures are those of a part
  std::optional<LimitReached> depth_missed;  // what stopped the search that went on for the depth

  static constexpr std::uint64_t kMostListed = 100'000'000;
};

// With no search. Throws InputError if the model has no plain net.
Census count_on_diagrams(const Model& model, Job& job);

// Keeps to Job::engine(). Throws InputError if that is `symbolic` and the model has no plain net.
Census take_census(const ModelPtr& model, Job& job);

}  // namespace trawl
