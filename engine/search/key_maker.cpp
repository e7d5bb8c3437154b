#include "engine/search/key_maker.hpp"

#include <cstring>

#include "engine/support/bytes.hpp"
#include "engine/support/scratch.hpp"

namespace trawl {

KeyMaker::KeyMaker(StateTree& tree, ByteInterner* whole_states)
    : words_(tree.state_words()), tree_(tree), whole_states_(whole_states) {
  if (whole_states != nullptr) interner_.emplace(*whole_states);
}

const Word* KeyMaker::unpack(std::span<const Word> keys) {
  if (!interner_) return tree_.unpack(keys);
  Word* states = room_for(states_, keys.size() * words_);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::memcpy(states + i * words_, (*whole_states_)[keys[i]].data(), words_ * sizeof(Word));
  }
  return states;
}

std::span<const Word> KeyMaker::pack_all(std::span<const Word> states) {
  if (!interner_) return tree_.pack_all(states);
  const std::span keys(room_for(keys_, states.size() / words_), states.size() / words_);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = interner_->intern(bytes_of(states.subspan(i * words_, words_))).id;
  }
  return keys;
}

std::span<const Word> KeyMaker::pack_successors(std::span<const Word> states,
                                                const std::uint32_t* sources) {
  if (interner_ || words_ == 1) return pack_all(states);
  return tree_.pack_successors(states.data(), {sources, states.size() / words_});
}

}  // namespace trawl
