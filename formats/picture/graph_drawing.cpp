#include "formats/picture/graph_drawing.hpp"

#include <fmt/format.h>

#include "formats/picture/dot_text.hpp"
#include "formats/picture/graphviz.hpp"

namespace trawl {
namespace {

// The number and the name, in lines that end between parts.
std::string numbered_caption(StateId state, const std::string& name) {
  constexpr std::size_t kLineWidth = 40;
  std::string caption = fmt::format("{}\n", state);
  for (std::size_t i = 0, width = 0; i < name.size(); ++i, ++width) {
    const bool breaks = width > kLineWidth && name[i] == ' ' && name[i - 1] == ',';
    caption += breaks ? '\n' : name[i];
    if (breaks) width = 0;
  }
  return caption;
}

// A point, and an arrow from it to what will be node 1.
Drawing start_of_drawing() { return {{{"", Drawing::Shape::point}}, {{0, 1}}}; }

}  // namespace

std::string_view shown_output(const Graph& graph, const Step& step) {
  return graph.outline().outputs_are_tokens() ? std::string_view() : step.output;
}

std::string edge_text(const Graph& graph, const Step& step) {
  return shown_output(graph, step).empty() ? step.input : step.input + " / " + step.output;
}

Drawing drawing_of(const Graph& graph, StateId count) {
  Drawing drawing = start_of_drawing();
  for (StateId state = 0; state < count; ++state) {
    const EdgeRange edges = graph.edges(state);
    Drawing::Node node{
        .label = graph.state_name(state), .subject = state, .final = graph.is_dead(state)};
    for (const EdgeId edge : edges) {
      if (graph.target(edge) >= count) {
        node.continued = true;
        continue;
      }
      drawing.edges.push_back({state + 1, graph.target(edge) + 1,
                               edge_text(graph, graph.step_of(edge)),
                               static_cast<std::uint32_t>(edge - edges.first)});
    }
    drawing.nodes.push_back(std::move(node));
  }
  return drawing;
}

Drawing drawing_of(const Graph& graph, const Components& components) {
  Drawing drawing = start_of_drawing();
  for (ComponentId id = 0; id < components.count(); ++id) {
    const std::span<const StateId> members = components.members(id);
    drawing.nodes.push_back(
        {.label = members.size() == 1 ? graph.state_name(members[0])
                                      : fmt::format("{} states", fmt::group_digits(members.size())),
         .final = components.terminal(id)});
    if (components.terminal(id)) continue;
    std::vector<std::pair<EdgeId, std::uint64_t>> ways(components.count());  // the last, and all
    for (const StateId state : members) {
      for (const EdgeId edge : graph.edges(state)) {
        auto& [last, count] = ways[components.of(graph.target(edge))];
        last = edge;
        ++count;
      }
    }
    for (ComponentId target = id + 1; target < ways.size(); ++target) {
      const auto [last, count] = ways[target];
      if (count == 0) continue;
      drawing.edges.push_back({id + 1, target + 1,
                               count == 1 ? edge_text(graph, graph.step_of(last))
                                          : fmt::format("{} edges", fmt::group_digits(count))});
    }
  }
  return drawing;
}

void write_svg(const Graph& graph, OutputFile& file, Job& job) {
  constexpr std::size_t kMostStates = 500, kMostArrows = 1000, kMostLayeredArrows = 200;
  const auto refuse = [&] {
    return InputError(fmt::format(
        "a graph of {} states and {} edges is too large to draw: a picture holds at most {} states "
        "and {} arrows; write .dot or .aut instead",
        graph.state_count(), graph.edge_count(), kMostStates, kMostArrows));
  };
  if (graph.state_count() > kMostStates) throw refuse();
  Drawing drawing = drawing_of(graph, graph.state_count());
  merge_parallel_edges(drawing);
  const std::size_t arrows = drawing.edges.size() - 1;
  if (arrows > kMostArrows) throw refuse();
  if (!graph.outline().has_named_states()) {
    for (Drawing::Node& node : std::span(drawing.nodes).subspan(1)) {
      node.label = numbered_caption(node.subject, node.label);
    }
  }
  // Layers read best, but take Graphviz ever longer; it places a large graph by forces instead.
  const char* settings = arrows > kMostLayeredArrows ? "layout=sfdp; overlap=prism;" : "";
  file.write(render_svg(dot_text(drawing, settings), job));
}

}  // namespace trawl
