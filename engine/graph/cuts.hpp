#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/adjacency.hpp"
#include "engine/model/outline.hpp"

namespace trawl {

// The steps that a restriction has cut from the states of a graph. They have labels of their own,
// so that each of the graph's own labels is that of an edge.
struct Cuts {
  std::vector<Step> steps;            // by label
  std::vector<StateId> sources;       // by cut, sorted
  std::vector<std::uint32_t> labels;  // by cut

  std::span<const std::uint32_t> from(StateId state) const {
    const auto [first, last] = std::equal_range(sources.begin(), sources.end(), state);
    return {labels.data() + (first - sources.begin()), labels.data() + (last - sources.begin())};
  }

  void add(StateId source, std::uint32_t label) {
    sources.push_back(source);
    labels.push_back(label);
  }

  // For a graph each of whose states is a copy of one of this graph's.
  Cuts of_copies(std::span<const StateId> originals) const {
    Cuts copied{.steps = steps};
    for (StateId copy = 0; !sources.empty() && copy < originals.size(); ++copy) {
      for (const std::uint32_t label : from(originals[copy])) copied.add(copy, label);
    }
    return copied;
  }
};

}  // namespace trawl
