#include "engine/model/abstraction.hpp"

#include <algorithm>

namespace trawl {

std::unique_ptr<Abstraction> Model::abstraction(const Interest& /*interest*/) const {
  return nullptr;
}

std::vector<bool> transitions_that_matter(const Outline& outline, const Interest& interest) {
  const auto touches_anything = [](const Transition& transition) {
    return transition.reads.empty() && transition.writes.empty();
  };
  const bool all = interest.all_steps || std::ranges::any_of(outline.transitions, touches_anything);
  std::vector<bool> matters(outline.transitions.size(), all);
  if (all) return matters;

  std::vector<std::vector<std::uint32_t>> writers(outline.parts.size());
  for (std::uint32_t id = 0; id < matters.size(); ++id) {
    for (const std::uint32_t part : outline.transitions[id].writes) writers[part].push_back(id);
  }
  std::vector<std::uint32_t> parts = interest.counted;
  parts.insert(parts.end(), interest.valued.begin(), interest.valued.end());
  const auto add = [&](std::uint32_t id) {
    if (matters[id]) return;
    matters[id] = true;
    const std::vector<std::uint32_t>& reads = outline.transitions[id].reads;
    parts.insert(parts.end(), reads.begin(), reads.end());
  };
  std::ranges::for_each(interest.transitions, add);
  while (!parts.empty()) {
    const std::vector<std::uint32_t> ids = std::move(writers[parts.back()]);
    writers[parts.back()].clear();
    parts.pop_back();
    std::ranges::for_each(ids, add);
  }
  return matters;
}

}  // namespace trawl
