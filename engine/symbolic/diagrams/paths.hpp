#pragma once

#include <cstdint>
#include <vector>

#include <boost/multiprecision/cpp_int.hpp>

#include "engine/symbolic/diagrams/forest.hpp"

namespace trawl::diagrams {

using BigCount = boost::multiprecision::cpp_int;

// The nodes that lie under a root, the root included, for sweeps that need no recursion.
class NodeList {
 public:
  NodeList(const Forest& forest, Node root);

  // By falling level, so each comes before its children. Empty for kEmpty, else kOne is the last.
  const std::vector<Node>& nodes() const { return nodes_; }
  std::uint32_t position(Node node) const { return *positions_.find(node, 0); }

 private:
  std::vector<Node> nodes_;
  PairCache positions_;
};

// The number of markings in a set.
BigCount count_paths(const Forest& forest, Node set);

}  // namespace trawl::diagrams
