#pragma once

// Unfolds a coloured net, so that the faster engine for place/transition nets can run it. Every
// binding is fired on a marking that holds all colours seen so far, in unlimited numbers, until no
// new colour appears. No reachable marking holds any other colour, so the unfolding lacks no step.
// Colour sets may therefore be infinite, as long as the net uses few of their values.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/models/coloured/core.hpp"
#include "engine/models/petri/net.hpp"

namespace trawl::coloured {

// A place/transition net with the same graph: a place for each colour that a place might come to
// hold, and a transition for each binding that those colours allow.
struct Unfolding {
  struct Origin {
    std::uint32_t place;
    TokenId colour;
  };

  petri::Net net;
  std::vector<Origin> origins;  // of its places, by coloured place and value
  std::vector<StepId> steps;    // of its transitions
};

// None if the net has time or draws, or if its colours do not stop growing soon. `most_colours`
// limits those of each place.
std::optional<Unfolding> unfold(Core& core, const std::vector<std::size_t>& most_colours);

// The unfolding in the coloured net's terms, given the rules of its net. It refers to the steps of
// the core, which all renewed cores share.
std::shared_ptr<const PlainNet> as_plain_net(const Core& core, const Unfolding& unfolding,
                                             std::shared_ptr<const petri::Rules> rules);

// For a net that runs pooled. It tries harder than unfold(), since only the user of a net that is
// too large to list waits for it. Null if that fails.
std::shared_ptr<const PlainNet> unfold_to_plain_net(Core& core);

}  // namespace trawl::coloured
