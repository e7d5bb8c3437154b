#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/store/id_table.hpp"

namespace trawl {

// Gives each different 64-bit word a lasting 32-bit id. Lock-free. The ids depend on the threads'
// timing, and each worker leaves up to 64 below id_bound() unused.
class WordInterner {
 public:
  Word operator[](std::uint32_t id) const { return ids_[id]; }
  // Also for an unused id, while no thread interns.
  Word any(std::uint32_t id) const { return ids_.any(id); }
  std::uint32_t id_bound() const { return ids_.id_bound(); }

  // Frees the memory that only intern() needs. From then on ids can only be read.
  void seal() { ids_.table().clear(); }

  // One thread's handle.
  class Worker {
   public:
    explicit Worker(WordInterner& interner) : ids_(interner.ids_) {}

    // Writes each word's id. Long batches are fastest: their cache misses overlap.
    void intern(std::span<const Word> words, std::uint32_t* ids);
    // The positions in the last batch of the words that this worker was the first to bring.
    std::span<const std::uint32_t> fresh() const { return fresh_; }

    std::uint32_t intern(Word word) {
      std::uint32_t id = 0;
      intern({&word, 1}, &id);
      return id;
    }

   private:
    IdTable<Word>& ids_;
    IdTable<Word>::IdRun run_;
    std::vector<std::uint32_t> missed_, fresh_;
  };

 private:
  IdTable<Word> ids_;
};

}  // namespace trawl
