#include "engine/symbolic/diagrams/paths.hpp"

namespace trawl::diagrams {

NodeList::NodeList(const Forest& forest, Node root) {
  const auto visit = [&](Node node) {
    if (positions_.find(node, 0)) return;
    positions_.add(node, 0, static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back(node);
  };
  if (root != kEmpty) visit(root);
  for (std::size_t done = 0; done < nodes_.size();) {
    WorkingFor::check();
    for (const Arc& arc : forest.arcs(nodes_[done++])) visit(arc.child);
  }
}

BigCount count_paths(const Forest& forest, Node set) {
  if (set == kEmpty) return 0;
  const NodeList list(forest, set);
  require_memory(list.nodes().size() * sizeof(BigCount));
  std::vector<BigCount> from_root(list.nodes().size());
  from_root[0] = 1;
  for (std::size_t at = 0; at + 1 < from_root.size(); ++at) {
    WorkingFor::check();
    const BigCount paths = std::move(from_root[at]);
    for (const Arc& arc : forest.arcs(list.nodes()[at])) {
      from_root[list.position(arc.child)] += paths;
    }
  }
  return from_root.back();
}

}  // namespace trawl::diagrams
