#pragma once

// Draws one of the most urgent options, in proportion to its weight, while the options keep
// changing. The options are the leaves of a binary tree. Each inner node holds the rank of the most
// urgent leaves below it and the sum of their weights, so a change and a draw each follow one path.
// A node is always made anew from its children, and so no rounding error builds up.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <vector>

namespace trawl {

class UrgentChoice {
 public:
  explicit UrgentChoice(std::size_t options = 1)
      : leaves_(std::bit_ceil(options)), nodes_(2 * leaves_) {}

  // A lower rank is more urgent. An option of weight 0 is never drawn, but holds back the others.
  void offer(std::size_t option, double rank, double weight) { set(option, {rank, weight}); }
  void withdraw(std::size_t option) { set(option, {}); }

  bool empty() const { return nodes_[1].rank == kAbsent; }
  bool is_offered(std::size_t option) const { return nodes_[leaves_ + option].rank != kAbsent; }
  bool is_most_urgent(std::size_t option) const {
    return is_offered(option) && nodes_[leaves_ + option].rank == nodes_[1].rank;
  }
  // Of the most urgent options.
  double total() const { return nodes_[1].weight; }

  // For a random `fraction`. The total must be positive.
  std::size_t at(double fraction) const {
    const auto weight_of = [&](std::size_t node) {
      return nodes_[node].rank == nodes_[1].rank ? nodes_[node].weight : 0;
    };
    double rest = fraction * total();
    std::size_t node = 1;
    while (node < leaves_) {
      node *= 2;
      // Rounding can carry the point past the last option of any weight.
      if (rest >= weight_of(node) && weight_of(node + 1) > 0) rest -= weight_of(node++);
    }
    return node - leaves_;
  }

 private:
  static constexpr double kAbsent = std::numeric_limits<double>::infinity();

  struct Node {
    double rank = kAbsent, weight = 0;

    bool operator==(const Node&) const = default;
  };

  void set(std::size_t option, Node value) {
    for (std::size_t node = leaves_ + option; node > 0 && nodes_[node] != value; node /= 2) {
      nodes_[node] = value;
      const Node& sibling = nodes_[node ^ 1];
      if (sibling.rank == value.rank) value.weight += sibling.weight;
      if (sibling.rank < value.rank) value = sibling;
    }
  }

  std::size_t leaves_;
  std::vector<Node> nodes_;  // the children of n are 2n and 2n + 1
};

}  // namespace trawl
