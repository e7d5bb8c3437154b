#include "engine/model/successors.hpp"

namespace trawl {

void Successors::cut(std::span<const std::size_t> edges) {
  if (edges.empty()) return;
  const std::size_t earlier = cuts.size();
  std::size_t kept = edges[0];
  for (std::size_t i = 0; i < edges.size(); ++i) {
    cuts.push_back({sources_[edges[i]], labels_[edges[i]]});
    const std::size_t first = edges[i] + 1, end = i + 1 < edges.size() ? edges[i + 1] : size_;
    std::copy(states() + first * words_, states() + end * words_, states() + kept * words_);
    std::copy(sources() + first, sources() + end, sources() + kept);
    std::copy(labels() + first, labels() + end, labels() + kept);
    kept += end - first;
  }
  size_ = kept;
  if (earlier != 0) std::ranges::stable_sort(cuts, {}, &Cut::source);
}

}  // namespace trawl
