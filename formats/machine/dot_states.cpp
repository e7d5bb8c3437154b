#include "formats/machine/dot_states.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

// An exported graph draws a state without a name as a numbered box, and its marker as a point.
bool is_exported_box(const DotGraph& graph, std::uint32_t id) {
  if (graph.nodes[id].shape != "box" || !number_of<std::uint32_t>(graph.names[id])) return false;
  return graph.names[0] == "__start0" && graph.nodes[0].shape == "point";
}

// The text of a state's label. It is empty where that only repeats the node's ID, and in an
// exported graph, whose labels show what a state holds.
std::string state_label(const DotGraph& graph, std::uint32_t id) {
  const DotGraph::Node& node = graph.nodes[id];
  if (node.exact_name || node.label.text == "\\N" || is_exported_box(graph, id)) return "";
  std::string text = drawn_text(node.label);
  std::ranges::replace(text, '\n', ' ');
  return std::string(trimmed(text));
}

// Most files fail this quick test, which spares them the text of each label.
bool some_label_has(const DotGraph& graph, char sign) {
  return std::ranges::any_of(graph.nodes, [&](const DotGraph::Node& node) {
    return node.label.text.find(sign) != std::string_view::npos;
  });
}

std::vector<std::string> unless_all_empty(std::vector<std::string> outputs) {
  if (std::ranges::all_of(outputs, &std::string::empty)) outputs.clear();
  return outputs;
}

bool says_start(std::string_view text) {
  return std::ranges::any_of(std::array{"start", "init", "initial"},
                             [&](const char* word) { return same_but_for_case(text, word); });
}

bool is_double(const DotGraph::Node& node) { return node.shape.starts_with("double"); }

}  // namespace

std::vector<bool> start_markers(const DotGraph& graph) {
  std::vector<bool> in_use(graph.nodes.size()), markers;
  std::size_t unlabelled = 0;
  std::uint32_t unlabelled_source = 0;
  for (const DotGraph::Edge& edge : graph.edges) {
    in_use[edge.target] = true;
    const DotToken& label = graph.labels[edge.label];
    if (label.text.empty() && unlabelled++ == 0) unlabelled_source = edge.source;
    if (in_use[edge.source]) continue;
    const DotGraph::Node &source = graph.nodes[edge.source], &target = graph.nodes[edge.target];
    const bool alike =
        !source.shape.empty() && source.shape == target.shape && source.style == target.style;
    const bool unseen =
        is_invisible(source.style) || (source.label.is_name() && source.label.text.empty());
    in_use[edge.source] = alike || !(label.text.empty() || (unseen && says_start(label.text)));
  }
  for (std::uint32_t id = 0; id < graph.nodes.size(); ++id) {
    const DotGraph::Node& node = graph.nodes[id];
    const bool faint = node.shape == "none" || node.shape == "point" ||
                       node.shape.starts_with("plain") || is_invisible(node.style) ||
                       graph.names[id].empty();
    markers.push_back((faint && !in_use[id]) || graph.names[id].starts_with(kStartMarker));
  }
  if (unlabelled == 1 && !in_use[unlabelled_source] && says_start(graph.names[unlabelled_source]) &&
      std::ranges::any_of(graph.nodes, is_double)) {
    markers[unlabelled_source] = true;
  }
  return markers;
}

std::vector<bool> accepting_states(const DotGraph& graph, NodeIds states, bool start_is_marked) {
  std::vector<bool> accepting;
  for (const std::uint32_t id : states) {
    const DotGraph::Node& node = graph.nodes[id];
    accepting.push_back(is_double(node) || (start_is_marked && node.has_two_borders));
  }
  if (std::ranges::count(accepting, true) == 0) accepting.clear();
  return accepting;
}

// Outside a record, a bar divides only if every label has one.
std::vector<std::string> outputs_after_bar(const DotGraph& graph, NodeIds states) {
  if (!some_label_has(graph, '|')) return {};
  const bool all_have_bars = std::ranges::all_of(states, [&](std::uint32_t id) {
    return state_label(graph, id).find('|') != std::string::npos;
  });
  std::vector<std::string> outputs;
  for (const std::uint32_t id : states) {
    const DotGraph::Node& node = graph.nodes[id];
    const bool divides = all_have_bars || node.shape.ends_with("record");
    outputs.push_back(divides ? record_output(node.label).value_or("") : "");
  }
  return unless_all_empty(std::move(outputs));
}

// Without blanks around it, a slash divides only if every label has one.
std::vector<std::string> outputs_after_slash(const DotGraph& graph, NodeIds states) {
  if (!some_label_has(graph, '/')) return {};
  std::vector<std::string> outputs;
  bool all_have_slashes = true, some_have_blanks = false;
  for (const std::uint32_t id : states) {
    const std::string label = state_label(graph, id);
    all_have_slashes &= label.find('/') != label.npos;
    some_have_blanks |= label.find(" / ") != label.npos;
    outputs.push_back(split_at_slash(label).output.value_or(""));
  }
  if (!all_have_slashes && !some_have_blanks) return {};
  return unless_all_empty(std::move(outputs));
}

std::vector<std::string> whole_labels(const DotGraph& graph, NodeIds states) {
  std::vector<std::string> labels;
  for (const std::uint32_t id : states) labels.push_back(state_label(graph, id));
  return unless_all_empty(std::move(labels));
}

std::vector<std::string> shared_labels(const DotGraph& graph, NodeIds states) {
  Texts distinct;
  for (const std::uint32_t id : states) {
    const std::string_view text = graph.nodes[id].label.text;
    if (text.empty()) return {};
    distinct.intern(text);
  }
  if (distinct.size() < 2 || distinct.size() == states.size()) return {};
  std::vector<std::string> labels = whole_labels(graph, states);
  if (std::ranges::any_of(labels, &std::string::empty)) return {};
  return labels;
}

bool starts_with_first_named(const DotGraph& graph, NodeIds states, const Machine& machine) {
  if (machine.arcs.empty()) return true;
  const auto accepts = [&](std::uint32_t id) { return is_double(graph.nodes[id]); };
  const auto has_two_borders = [&](std::uint32_t id) { return graph.nodes[id].has_two_borders; };
  const bool stands_out = accepts(states[0]) && !std::ranges::all_of(states, accepts);
  const bool has_first_arrow = graph.edges[0].source == states[0];
  const bool all_are_declared = states.back() < graph.nodes_before_edges;
  if (std::ranges::count_if(states, has_two_borders) == 1) {
    if (has_two_borders(states[0]) && has_first_arrow) return true;
  } else if (!stands_out && (has_first_arrow || all_are_declared)) {
    return true;
  }
  if (has_first_arrow && graph.nodes_before_edges == 0) return true;

  const bool is_entered = std::ranges::any_of(
      machine.arcs, [](const Machine::Arc& arc) { return arc.target == 0 && arc.source != 0; });
  const std::vector<bool> reached = reachable_states(machine);
  return (has_first_arrow || !is_entered) && std::ranges::count(reached, false) == 0;
}

}  // namespace trawl
