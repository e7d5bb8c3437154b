#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// The token bounds of the states that a wrapper has let an expander expand. Bounds that an expander
// has before it expands anything may be those of states that the wrapper never reaches, as a saved
// graph's are. Only then are the tokens counted again.
class TokenRecount {
 public:
  TokenRecount(const Model& net, const Expander& expander)
      : net_(net), expander_(expander), recounts_(expander.token_bounds().per_marking != 0) {}

  TokenBounds bounds() const { return recounts_ ? recounted_ : expander_.token_bounds(); }

  void note(const Batch& expanded) {
    if (!recounts_) return;
    // The expander's bounds are never too low, so there is nothing to find while they are reached.
    const TokenBounds most = expander_.token_bounds();
    if (recounted_.in_place >= most.in_place && recounted_.per_marking >= most.per_marking) return;
    const std::vector<Part>& parts = net_.outline().parts;
    const std::size_t words = net_.state_words();
    for (std::size_t i = 0; i < expanded.size; ++i) {
      held_.clear();
      net_.contents({expanded.states + i * words, words}, held_);
      DoubleWord total = 0;
      for (const Holding& holding : held_) {
        if (parts[holding.part].kind != Part::Kind::place) continue;
        recounted_.in_place = std::max(recounted_.in_place, holding.count);
        total += holding.count;
      }
      recounted_.per_marking = std::max(recounted_.per_marking, total);
    }
  }

 private:
  const Model& net_;
  const Expander& expander_;
  bool recounts_;
  TokenBounds recounted_;
  std::vector<Holding> held_;
};

}  // namespace trawl
