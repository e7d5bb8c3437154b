#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/symbolic/diagrams/forest.hpp"

namespace trawl::diagrams {

// A node that is still growing, with a queue of the arcs whose children have changed.
class OpenNode {
 public:
  void clear() {
    arcs_.clear();
    queued_.clear();
    queue_.clear();
    index_.clear();
    taken_ = 0;
  }

  // Unites the child under these tokens with `more`, which is not kEmpty. If the forest breaks that
  // off, nothing has changed.
  void add(Forest& forest, std::uint32_t tokens, Node more) {
    const std::uint32_t at = position_of(tokens);
    if (at == arcs_.size()) return append({tokens, more});
    const Node united = forest.unite(arcs_[at].child, more);
    if (united == arcs_[at].child) return;
    arcs_[at].child = united;
    if (queued_[at] == 0) queue_.push_back(at);
    queued_[at] = 1;
  }

  Node child(std::uint32_t tokens) const {
    const std::uint32_t at = position_of(tokens);
    return at == arcs_.size() ? kEmpty : arcs_[at].child;
  }

  bool has_changes() const { return taken_ < queue_.size(); }
  // The arc that has waited longest.
  Arc take_change() {
    const std::uint32_t at = queue_[taken_++];
    queued_[at] = 0;
    return arcs_[at];
  }

  // In any order.
  std::span<const Arc> arcs() const { return arcs_; }

  // Leaves it empty.
  Node store(Forest& forest, Level level) {
    std::ranges::sort(arcs_, {}, &Arc::tokens);
    const Node node = forest.make(level, arcs_);
    clear();
    return node;
  }

 private:
  static constexpr std::size_t kFewArcs = 8;

  std::size_t slot_of(std::uint32_t tokens) const {
    for (std::size_t at = (tokens * 0x9e3779b97f4a7c15) >> 32;; ++at) {
      const std::size_t slot = at & (index_.size() - 1);
      if (index_[slot] == 0 || arcs_[index_[slot] - 1].tokens == tokens) return slot;
    }
  }

  // The number of arcs if there is none.
  std::uint32_t position_of(std::uint32_t tokens) const {
    const auto count = static_cast<std::uint32_t>(arcs_.size());
    if (count > kFewArcs) {
      const std::uint32_t found = index_[slot_of(tokens)];
      return found == 0 ? count : found - 1;
    }
    std::uint32_t at = 0;
    while (at < count && arcs_[at].tokens != tokens) ++at;
    return at;
  }

  void append(Arc arc) {
    auto first_new = static_cast<std::uint32_t>(arcs_.size());
    queue_.push_back(first_new);
    arcs_.push_back(arc);
    queued_.push_back(1);
    if (arcs_.size() <= kFewArcs) return;
    if (arcs_.size() * 2 > index_.size()) {
      const std::size_t slots = std::max(8 * kFewArcs, index_.size() * 4);
      if (slots >= Pages::kHuge) require_memory(slots * 2 * sizeof(Arc));
      index_.assign(slots, 0);
      first_new = 0;
    }
    for (std::uint32_t at = first_new; at < arcs_.size(); ++at) {
      index_[slot_of(arcs_[at].tokens)] = at + 1;
    }
  }

  std::vector<Arc> arcs_;
  std::vector<std::uint8_t> queued_;  // by arc
  std::vector<std::uint32_t> queue_;
  std::size_t taken_ = 0;
  std::vector<std::uint32_t> index_;  // with many arcs: a hash table of positions, plus one
};

}  // namespace trawl::diagrams
