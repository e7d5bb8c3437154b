#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/search/search.hpp"

namespace trawl {

// What one worker of a search keeps to itself.
struct Search::Scratch {
  Scratch(Search& search, unsigned worker)
      : expander(search.model_.expander(search.edges_, search.job_.seed())),
        packer(search.key_maker()),
        receiver(search.key_maker()),
        successors(search.model_.state_words()),
        meanwhile([&search, worker] { return search.use_pause(worker); }) {
    if (search.router_) router.emplace(*search.router_);
  }

  std::unique_ptr<Expander> expander;
  KeyMaker packer, receiver;  // a message may be taken in while a batch is being sent
  Successors successors;
  std::optional<StateRouter::Worker> router;
  Ranks::Meanwhile meanwhile;
  std::vector<std::uint32_t> fresh;
  std::vector<Word> recent_keys;  // of the last batch
  std::size_t batch_size = 1;
  std::uint64_t batches = 0, lookups = 0, skipped = 0, deadlocks = 0, cut = 0;
};

}  // namespace trawl
