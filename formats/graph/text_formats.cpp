#include "formats/graph/text_formats.hpp"

#include <fmt/compile.h>

#include "formats/picture/dot_text.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl {
namespace {

template <class Spell>
std::vector<std::string> spelled_labels(const Graph& graph, const Spell& spell) {
  std::vector<std::string> labels;
  labels.reserve(graph.steps().size());
  for (const Step& step : graph.steps()) labels.push_back(spell(edge_text(graph, step)));
  return labels;
}

// Writes what `print(state, packed state, text)` appends for each state, formatted in parallel.
template <class Print>
void write_by_state(const Graph& graph, OutputFile& file, Job& job, const Print& print) {
  const std::size_t block = 8192 / (graph.edge_count() / graph.state_count() + 1) + 1;
  std::vector<std::string> texts(8 * job.threads());
  for (std::size_t first = 0; first < graph.state_count(); first += block * texts.size()) {
    job.show_progress("states written", first);
    const std::size_t count = std::min(block * texts.size(), graph.state_count() - first);
    job.for_each_block(count, block, [&](std::size_t begin, std::size_t end, unsigned) {
      std::string text = std::move(texts[begin / block]);
      graph.for_each_state(first + begin, first + end,
                           [&](StateId state, StateView packed) { print(state, packed, text); });
      texts[begin / block] = std::move(text);
    });
    for (std::string& text : texts) {
      file.write(text);
      text.clear();
    }
  }
}

void append_number(std::string& text, StateId number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

std::string aut_label(std::string_view text) {
  std::string label = ", \"";
  for (const char c : text) {
    if (c == '"') label += '\\';
    label += c == '\n' || c == '\r' ? ' ' : c;
  }
  return label + "\", ";
}

// A lone slash would be read back as the start of an output.
std::string dot_label(const std::string& text) {
  const bool misleads = text.find('/') != text.npos && text.find(" / ") == text.npos;
  return fmt::format(" [label={}];\n", dot_string(misleads ? text + " / " : text));
}

}  // namespace

void write_aut(const Graph& graph, OutputFile& file, Job& job) {
  const std::vector<std::string> labels = spelled_labels(graph, aut_label);
  file.write(fmt::format("des (0, {}, {})\n", graph.edge_count(), graph.state_count()));
  write_by_state(graph, file, job, [&](StateId state, StateView, std::string& text) {
    for (const EdgeId edge : graph.edges(state)) {
      append_number(text += '(', state);
      append_number(text += labels[graph.label(edge)], graph.target(edge));
      text += ")\n";
    }
  });
}

void write_dot(const Graph& graph, OutputFile& file, Job& job) {
  // Graphviz cannot read a string of more than 16 kB.
  constexpr std::size_t kLongestCaption = 2000;
  const std::vector<std::string> labels = spelled_labels(graph, dot_label);
  std::vector<std::string> names;
  if (graph.outline().kind == Outline::Kind::machine) {
    graph.for_each_state(0, graph.state_count(), [&](StateId, StateView state) {
      names.push_back(dot_string(graph.model()->state_name(state)));
    });
  }
  const auto append_node = [&](std::string& text, StateId state) {
    if (names.empty()) return append_number(text, state);
    text += names[state];
  };
  std::string head = "digraph {\n  __start0 [label=\"\", shape=point];\n  __start0 -> ";
  append_node(head, kInitialState);
  file.write(head + ";\n");
  write_by_state(graph, file, job, [&](StateId state, StateView packed, std::string& text) {
    if (names.empty()) {
      text += fmt::format(FMT_COMPILE("  {} [shape=box, label={}];\n"), state,
                          dot_caption(graph.model()->state_name(packed), kLongestCaption));
    }
    for (const EdgeId edge : graph.edges(state)) {
      append_node(text += "  ", state);
      append_node(text += " -> ", graph.target(edge));
      text += labels[graph.label(edge)];
    }
  });
  file.write("}\n");
}

}  // namespace trawl
