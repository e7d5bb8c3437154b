#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/support/cpu.hpp"
#include "engine/support/scratch.hpp"

namespace trawl {

// The label that the initial state arrives with.
inline constexpr Word kNoArrival = ~Word{0};
inline constexpr std::uint64_t kUnknownDepth = ~std::uint64_t{0};

// States to expand, Model::state_words() words each, one after another.
struct Batch {
  const Word* states = nullptr;
  const Word* arrivals = nullptr;  // the label each was first reached by; null with Edges::every
  std::size_t size = 0;
  std::uint64_t depth = kUnknownDepth;  // their distance from the start, in a search by levels
};

// A step that is enabled, but that a restriction leaves out.
struct Cut {
  std::uint32_t source = 0;  // a position in the batch
  Word label = 0;            // as an edge's
};

// The edges that leave a batch, as parallel arrays in the order of their sources.
class Successors {
 public:
  explicit Successors(std::size_t state_words) : words_(state_words) {}

  // Returns the room for the edge's target, which the caller fills.
  Word* add(std::uint32_t source, Word label) {
    make_room(1);
    sources_[size_] = source;
    labels_[size_] = label;
    return &states_[size_++ * words_];
  }

  // For a tight loop: make room, write through the pointers below from size() on, then resize.
  void make_room(std::size_t more) {
    if (size_ + more <= capacity_) return;
    room_for(states_, (size_ + more) * words_);
    room_for(sources_, size_ + more);
    room_for(labels_, size_ + more);
    capacity_ = std::min(states_.size() / words_, labels_.size());
  }
  void resize(std::size_t size) { size_ = size; }

  // Turns the edges at these positions, which are sorted, into cuts.
  void cut(std::span<const std::size_t> edges);

  void clear() {
    size_ = skipped = deadlocks = 0;
    cuts.clear();
  }

  std::size_t size() const { return size_; }
  Word* states() { return states_.data(); }
  std::uint32_t* sources() { return sources_.data(); }  // positions in the batch
  Word* labels() { return labels_.data(); }
  const Word* states() const { return states_.data(); }
  const std::uint32_t* sources() const { return sources_.data(); }
  const Word* labels() const { return labels_.data(); }
  std::span<const Word> state(std::size_t edge) const { return {&states_[edge * words_], words_}; }

  std::uint64_t skipped = 0;    // edges that exist but were left out, with Edges::enough
  std::uint64_t deadlocks = 0;  // states of the batch with neither an edge nor a cut
  std::vector<Cut> cuts;        // in the order of their sources

 private:
  std::size_t words_;
  std::size_t size_ = 0, capacity_ = 0;
  std::vector<Word> states_;
  std::vector<std::uint32_t> sources_;
  std::vector<Word> labels_;
};

}  // namespace trawl
