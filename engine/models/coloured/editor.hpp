#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/models/coloured/interpreter.hpp"
#include "engine/models/coloured/pools/retention.hpp"
#include "engine/support/word_map.hpp"

namespace trawl::coloured {

// What a step does to one place.
struct Edit {
  std::uint32_t place = 0, id = 0;
  TokenMoves taken, given;
  bool resets = false;
};

// A time, with the token that stands for it.
struct Moment {
  double time = 0;
  TokenId token = kPlainToken;
};

// Takes a place from one Code to the next, and remembers the results. For one thread.
class Editor {
 public:
  Editor(Core& core, Interpreter& interpreter);

  // The edits refer to the flows. A place that stays as it is has none.
  std::vector<Edit> edits(const CompiledTransition& transition, TokenMoves taken, TokenMoves given);

  Code apply(const Edit& edit, Code code, Moment now) {
    const Word key = pair_key(now.token == kPlainToken ? edit.id : id_at(edit, now), code);
    const Code known = results_.find(key);
    return known != WordMap::kAbsent ? known : remember(key, edited(edit, code, now));
  }
  // Counts the stamps from `now`, those before it as zero.
  Code shift(std::uint32_t place, Code code, Moment now);
  Code clock(Moment now);
  // The code of a part that holds just this token.
  Code only(std::uint32_t part, TokenId token);

  std::size_t bytes_seen() const { return pool_.bytes_seen(); }
  // Makes it throw LimitReached once it has seen that many.
  void limit_bytes(std::size_t most) { most_bytes_ = most; }
  std::size_t size() const { return next_id_ - core_.net.places.size(); }
  // Earlier edits must not be used again.
  void clear();

 private:
  std::uint32_t id_at(const Edit& edit, Moment now);
  Code edited(const Edit& edit, Code code, Moment now);
  Code without_ready(std::uint32_t place, Code code, double now);
  Code remember(Word key, Code code);

  const Core& core_;
  Interpreter& interpreter_;
  MultisetPool::Worker pool_;
  std::size_t most_bytes_ = SIZE_MAX;
  std::uint32_t next_id_ = 0;
  WordMap timed_ids_;    // by edit and moment
  WordMap results_;      // by edit and code
  Retention retention_;  // of results_
  std::vector<Held> room_, shifted_, waiting_;
};

}  // namespace trawl::coloured
