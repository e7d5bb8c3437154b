#pragma once

// Notices that a model is infinite before the memory is full. Each time that a search has doubled,
// the watch shows the model some recent states and asks for a proof, such as a sequence of steps
// that only adds tokens (Karp and Miller, 1969). The effort allowed is a small share of the
// search's own. Threads may share a watch.

#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/search/rises.hpp"
#include "engine/support/error.hpp"

namespace trawl {

// What was known of the model's growth when a search stopped.
struct SearchStop {
  bool infinite = false;
  std::vector<Rise> rises = {};  // if it is not known to be infinite
};

class GrowthWatch {
 public:
  explicit GrowthWatch(const Model& model) : model_(model) {}

  bool is_due(std::uint64_t states) const {
    return states >= next_question_.load(std::memory_order_relaxed);
  }
  // Throws LimitReached, naming the parts that grow, once the model proves that they do.
  void observe(std::uint64_t states, const Batch& recent) {
    if (is_due(states)) ask(states, recent);
  }

  // The limit that stopped a search, with the parts that are proved or seen to grow.
  LimitReached explain(const LimitReached& limit, const Batch& recent) const;

 private:
  void ask(std::uint64_t states, const Batch& recent);

  const Model& model_;
  std::atomic<std::uint64_t> next_question_{2048};
};

// Runs `search(model)`, again on a roomier model each time that it throws Outgrown.
template <class Search>
auto until_it_fits(ModelPtr model, Search search) {
  for (;;) {
    try {
      return search(model);
    } catch (const Outgrown& outgrown) {
      model = outgrown.roomier;
    }
  }
}

}  // namespace trawl
