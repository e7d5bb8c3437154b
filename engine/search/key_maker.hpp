#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/store/byte_interner.hpp"
#include "engine/store/state_tree.hpp"

namespace trawl {

// One thread's way between states and their keys of one word: through the tree or, if there is a
// table of whole states, through that. The calls are those of StateTree::Worker.
class KeyMaker {
 public:
  KeyMaker(StateTree& tree, ByteInterner* whole_states);

  const Word* unpack(std::span<const Word> keys);
  std::span<const Word> pack_all(std::span<const Word> states);
  std::span<const Word> pack_successors(std::span<const Word> states, const std::uint32_t* sources);

 private:
  std::size_t words_;
  StateTree::Worker tree_;
  const ByteInterner* whole_states_;
  std::optional<ByteInterner::Worker> interner_;
  std::vector<Word> keys_, states_;
};

}  // namespace trawl
