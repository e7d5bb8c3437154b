#include "formats/picture/drawing.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace trawl {
namespace {

Drawing::Mark shared_mark(Drawing::Mark a, Drawing::Mark b) {
  if (a == b || b == Drawing::Mark::faint) return a;
  return a == Drawing::Mark::faint ? b : Drawing::Mark::mixed;
}

// Numbers in the order of their choice, each once, up to a limit.
class Choice {
 public:
  Choice(std::size_t among, std::size_t most) : has_(among), most_(most) {}

  bool full() const { return list.size() >= most_; }
  bool add(std::uint32_t number) {
    if (full() || has_[number]) return false;
    has_[number] = true;
    list.push_back(number);
    return true;
  }

  std::vector<std::uint32_t> list;

 private:
  std::vector<bool> has_;
  std::size_t most_;
};

}  // namespace

void merge_parallel_edges(Drawing& drawing) {
  constexpr std::size_t kLongestLabel = 1000;
  std::vector<Drawing::Edge> arrows;
  std::unordered_map<std::uint64_t, std::size_t> positions;
  for (Drawing::Edge& edge : drawing.edges) {
    const auto [position, added] =
        positions.try_emplace(std::uint64_t{edge.from} << 32 | edge.to, arrows.size());
    if (added) {
      arrows.push_back(std::move(edge));
      continue;
    }
    Drawing::Edge& arrow = arrows[position->second];
    if (arrow.label.size() < kLongestLabel) arrow.label += '\n' + edge.label;
    arrow.mark = shared_mark(arrow.mark, edge.mark);
    arrow.arcs += edge.arcs;
  }
  drawing.edges = std::move(arrows);
}

Drawing excerpt(const Drawing& whole, std::span<const std::uint32_t> nodes,
                std::span<const std::uint32_t> edges) {
  Drawing part;
  std::vector<std::uint32_t> numbers(whole.nodes.size(), Drawing::kNone);
  const auto keep = [&](std::uint32_t node) {
    if (numbers[node] == Drawing::kNone) {
      numbers[node] = part.nodes.size();
      part.nodes.push_back(whole.nodes[node]);
    }
    return numbers[node];
  };
  for (const std::uint32_t node : nodes) keep(node);
  std::vector<bool> drawn(whole.edges.size());
  for (const std::uint32_t id : edges) {
    drawn[id] = true;
    Drawing::Edge& edge = part.edges.emplace_back(whole.edges[id]);
    edge.from = keep(edge.from);
    edge.to = keep(edge.to);
  }
  for (std::size_t id = 0; id < drawn.size(); ++id) {
    for (const std::uint32_t end : {whole.edges[id].from, whole.edges[id].to}) {
      if (!drawn[id] && numbers[end] != Drawing::kNone) part.nodes[numbers[end]].continued = true;
    }
  }
  for (Drawing::Node& node : part.nodes) {
    while (node.parent != Drawing::kNone && numbers[node.parent] == Drawing::kNone) {
      node.parent = whole.nodes[node.parent].parent;
    }
    if (node.parent != Drawing::kNone) node.parent = numbers[node.parent];
  }
  return part;
}

Drawing neighbourhood(const Drawing& whole, Centre centre, std::size_t most) {
  constexpr std::size_t kMostOfOneSide = 6;  // so that one hub does not fill the picture
  struct Links {
    std::vector<std::uint32_t> leaving, entering, children;
  };
  std::vector<Links> links(whole.nodes.size());
  Choice nodes(whole.nodes.size(), most), edges(whole.edges.size(), most);
  const auto take_edge = [&](std::uint32_t edge) {
    if (!edges.add(edge)) return;
    nodes.add(whole.edges[edge].from);
    nodes.add(whole.edges[edge].to);
  };
  for (std::uint32_t id = 0; id < whole.nodes.size(); ++id) {
    const Drawing::Node& node = whole.nodes[id];
    if (node.parent != Drawing::kNone) links[node.parent].children.push_back(id);
    if (centre == Centre::marks && node.mark != Drawing::Mark::plain) nodes.add(id);
  }
  for (std::uint32_t id = 0; id < whole.edges.size(); ++id) {
    const Drawing::Edge& edge = whole.edges[id];
    links[edge.from].leaving.push_back(id);
    links[edge.to].entering.push_back(id);
    if (centre == Centre::marks && edge.mark != Drawing::Mark::plain) take_edge(id);
  }

  std::uint32_t unlinked = 0;  // where to go on when all that is near has been taken
  for (std::size_t next = 0; !edges.full(); ++next) {
    while (next == nodes.list.size() && unlinked < links.size()) nodes.add(unlinked++);
    if (next == nodes.list.size()) break;
    const Links& near = links[nodes.list[next]];
    for (const auto side : {std::span(near.leaving), std::span(near.entering)}) {
      for (const std::uint32_t edge : side.first(std::min(side.size(), kMostOfOneSide)))
        take_edge(edge);
    }
    for (const std::uint32_t child : near.children) nodes.add(child);
  }
  return excerpt(whole, nodes.list, edges.list);
}

}  // namespace trawl
