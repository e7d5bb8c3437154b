#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/model/named_input.hpp"

namespace trawl {

// Finds which of many actions a step takes. An action is some transitions, or else an input.
class ActionIndex {
 public:
  void add(std::uint32_t id, std::span<const std::uint32_t> transitions, const std::string& input) {
    for (const std::uint32_t transition : transitions) by_transition_.emplace(transition, id);
    if (transitions.empty()) by_input_.emplace(input, id);
  }

  bool empty() const { return by_transition_.empty() && by_input_.empty(); }

  // If not, a step's transitions are all that counts.
  bool has_inputs() const { return !by_input_.empty(); }

  // An action comes once for each of its transitions that the step fires.
  std::vector<std::uint32_t> taken_by(const Step& step) const {
    std::vector<std::uint32_t> ids;
    for (const std::uint32_t fired : step.transitions) {
      for (auto [at, end] = by_transition_.equal_range(fired); at != end; ++at)
        ids.push_back(at->second);
    }
    // Only a binding can be named in more ways than one.
    auto [at, end] = step.binding.empty() ? by_input_.equal_range(step.input)
                                          : std::pair(by_input_.begin(), by_input_.end());
    for (; at != end; ++at) {
      if (has_input(step, at->first)) ids.push_back(at->second);
    }
    return ids;
  }

 private:
  std::unordered_multimap<std::uint32_t, std::uint32_t> by_transition_;
  std::unordered_multimap<std::string, std::uint32_t> by_input_;
};

}  // namespace trawl
