#include "engine/diff/split_outputs.hpp"

#include <array>
#include <cstring>

#include "engine/support/bytes.hpp"

namespace trawl::diff {

StateId SplitOutputs::before(std::string_view outputs, StateId target, std::uint32_t label) {
  StateId state = 2 * target;
  while (!outputs.empty()) {
    const std::size_t gap = outputs.rfind(Roles::kBetweenOutputs);
    const bool is_last = gap == outputs.npos;
    const std::string_view word = outputs.substr(is_last ? 0 : gap + Roles::kBetweenOutputs.size());
    state = (2 * pending_.intern(bytes_of(std::array{inner_.output_id(word), state, label}))) + 1;
    outputs = outputs.substr(0, is_last ? 0 : gap);
  }
  return state;
}

Arrows SplitOutputs::arrows(StateId state) {
  arrows_.clear();
  labels_.clear();
  if (const std::optional<StateId> own = inner_state(state)) {
    for (const Arrow& arrow : inner_.arrows(*own)) {
      const std::uint32_t label = labels_.emplace_back(inner_.label(arrow));
      const StateId target = inner_.target(*own, arrow);
      arrows_.push_back({arrow.input, kNoText, before(output_text(arrow.output), target, label)});
    }
    return arrows_;
  }
  Pending pending{};
  std::memcpy(&pending, pending_[state / 2].data(), sizeof pending);
  labels_.push_back(pending.label);
  return {&arrows_.emplace_back(Arrow{kNoText, pending.output, pending.next}), 1};
}

std::optional<StateId> SplitOutputs::asked(StateId state, TextId step, TextId /*output*/) {
  const std::optional<StateId> own = inner_state(state);
  const std::optional<StateId> question = own ? inner_.asked(*own, step, kNoText) : std::nullopt;
  return question ? std::optional(2 * *question) : std::nullopt;
}

}  // namespace trawl::diff
