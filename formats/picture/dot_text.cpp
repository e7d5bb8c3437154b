#include "formats/picture/dot_text.hpp"

#include <array>

#include <fmt/core.h>

namespace trawl {
namespace {

std::string mark_attributes(Drawing::Mark mark) {
  constexpr std::array kAttributes{
      "",
      ", color=green3, penwidth=3, class=good",
      ", color=gold, penwidth=3, class=mixed",
      ", color=red, penwidth=3, class=bad",
      ", color=gray, class=faint",
  };
  return kAttributes.at(static_cast<std::size_t>(mark));
}

std::string node_statement(std::size_t id, const Drawing::Node& node) {
  constexpr std::array kShapes{"box", "ellipse", "box", "point, width=0.1"};
  const bool rounded = node.shape == Drawing::Shape::state;
  const char* style = node.continued ? (rounded ? "\"rounded,dashed\"" : "dashed")
                                     : (rounded ? "rounded" : "solid");
  return fmt::format("  n{} [label={}, shape={}, style={}{}{}, id=node{}];\n", id,
                     dot_caption(node.label), kShapes.at(static_cast<std::size_t>(node.shape)),
                     style, mark_attributes(node.mark), node.final ? ", peripheries=2" : "",
                     id + 1);
}

std::string edge_statement(std::size_t id, const Drawing::Edge& edge) {
  constexpr std::array kHeads{"", ", dir=both", ", arrowhead=odot", ", arrowhead=normalnormal"};
  return fmt::format("  n{} -> n{} [label={}{}{}, id=edge{}];\n", edge.from, edge.to,
                     dot_caption(edge.label), mark_attributes(edge.mark),
                     kHeads.at(static_cast<std::size_t>(edge.head)), id + 1);
}

// A frame holds a state and those inside it. Unseen edges keep it at their head.
std::string frame_of(std::uint32_t node, const std::vector<std::vector<std::uint32_t>>& children) {
  if (children[node].empty()) return fmt::format("n{}; ", node);
  std::string frame =
      fmt::format("subgraph cluster{0} {{ label=\"\"; style=rounded; color=gray; n{0}; ", node);
  for (const std::uint32_t child : children[node]) {
    frame += fmt::format("{}n{} -> n{} [style=invis, id=unseen]; ", frame_of(child, children), node,
                         child);
  }
  return frame + "} ";
}

}  // namespace

std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  const auto continues_character = [](char c) { return (c & 0xC0) == 0x80; };
  while (longest > 0 && continues_character(text[longest])) --longest;
  return std::string(text.substr(0, longest)) + "\u2026";
}

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + '"';
}

std::string dot_caption(std::string_view text, std::size_t longest) {
  std::string caption;
  for (const char c : shortened(text, longest)) {
    // XML has no control characters, and Graphviz decodes entities.
    caption += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    if (c == '&') caption += "amp;";
  }
  return dot_string(caption);
}

std::string dot_text(const Drawing& drawing, std::string_view settings) {
  std::string dot = fmt::format(
      "digraph {{\n  fontname=Helvetica;\n  node [fontname=Helvetica, fontsize=11];\n"
      "  edge [fontname=Helvetica, fontsize=10];\n  {}\n",
      settings);
  std::vector<std::vector<std::uint32_t>> children(drawing.nodes.size());
  for (std::uint32_t id = 0; id < drawing.nodes.size(); ++id) {
    dot += node_statement(id, drawing.nodes[id]);
    if (drawing.nodes[id].parent != Drawing::kNone)
      children[drawing.nodes[id].parent].push_back(id);
  }
  for (std::uint32_t id = 0; id < drawing.nodes.size(); ++id) {
    if (drawing.nodes[id].parent != Drawing::kNone || children[id].empty()) continue;
    dot += fmt::format("  newrank=true; {}\n", frame_of(id, children));
  }
  for (std::size_t id = 0; id < drawing.edges.size(); ++id) {
    dot += edge_statement(id, drawing.edges[id]);
  }
  return dot + "}\n";
}

}  // namespace trawl
