#include "formats/graph/text_formats.hpp"

#include <cmath>
#include <unordered_set>

#include <fmt/compile.h>

#include "engine/graph/starts.hpp"
#include "engine/model/roles.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/dot_labels.hpp"
#include "formats/machine/exact_labels.hpp"
#include "formats/machine/internal_actions.hpp"
#include "formats/picture/dot_text.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl {
namespace {

template <class Spell>
std::vector<std::string> spelled_labels(const Graph& graph, const Spell& spell) {
  std::vector<std::string> labels;
  labels.reserve(graph.steps().size());
  const Roles roles(graph.outline().own_roles);
  for (const Step& step : graph.steps()) {
    labels.push_back(
        spell(step.input, shown_output(graph, step), roles.of(step) == Role::internal));
  }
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

bool only_seems_internal(std::string_view input, std::string_view output, bool internal) {
  return !internal && output.empty() && is_internal_action(input);
}

std::string aut_label(std::string_view input, std::string_view output, bool internal) {
  std::string label = ", \"";
  const std::string_view coded = only_seems_internal(input, output, internal) ? "it" : "";
  for (const char c : exact_label(input, output, coded)) {
    if (c == '"') label += '\\';
    label += c;
  }
  return label + "\", ";
}

constexpr std::string_view kDotSpecials = "\"\\";

// Whole numbers alone, such as the inputs 0 and 1, are never read as probabilities.
bool seems_to_have_odds(std::string_view input, std::string_view output) {
  const auto number = trailing_number(output.empty() ? input : output);
  if (!number || std::abs(number->value) > 1) return false;
  return !number->is_bare || (output.empty() && number->decimals > 0);
}

// `may_be_plain` is false for a label that an attribute of the graph would change.
std::string dot_label(std::string_view input, std::string_view output, bool may_be_plain) {
  const std::string label = dot_string(drawn_step(input, output));
  const std::vector<Reaction> read = reactions_of({DotToken::Kind::quoted, unquoted(label)});
  if (may_be_plain && read.size() == 1 && !input.empty() && read[0].input == input &&
      read[0].output.value_or("") == output && !seems_to_have_odds(input, output) &&
      listed_reactions(drawn_step(input, output)).empty()) {
    return fmt::format(" [label={}];\n", label);
  }
  return fmt::format(" [label={}, {}=\"{}\"];\n", label, kExactStep,
                     exact_label(input, output, kDotSpecials));
}

// A state's name is its node's ID, unless an earlier state has that name or the ID would be
// misread. Such a state gets another ID, and a statement in `renamed`.
std::vector<std::string> node_ids(const Graph& graph, std::string& renamed) {
  std::vector<std::string> ids;
  std::vector<std::pair<StateId, std::string>> unfit;
  std::unordered_set<std::string> taken;
  graph.for_each_state(0, graph.state_count(), [&](StateId state, StateView packed) {
    std::string name = graph.model()->state_name(packed);
    ids.push_back(dot_string(name));
    if (name.starts_with("__start") || drawn_step(name, "") != name || !taken.insert(name).second)
      unfit.emplace_back(state, std::move(name));
  });
  for (const auto& [state, name] : unfit) {
    std::string id = fmt::format("state {}", state);
    while (!taken.insert(id).second) id += '\'';
    ids[state] = dot_string(id);
    renamed += fmt::format("  {} [label={}, {}=\"{}\"];\n", ids[state], dot_caption(name),
                           kExactName, with_codes(name, kDotSpecials));
  }
  return ids;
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
  const bool has_internal = !graph.outline().own_roles.empty();
  const std::vector<std::string> labels =
      spelled_labels(graph, [&](std::string_view input, std::string_view output, bool internal) {
        return dot_label(input, output,
                         !has_internal || !only_seems_internal(input, output, internal));
      });
  std::string renamed;
  const std::vector<std::string> names =
      graph.outline().has_named_states() ? node_ids(graph, renamed) : std::vector<std::string>();
  const auto append_node = [&](std::string& text, StateId state) {
    if (names.empty()) return append_number(text, state);
    text += names[state];
  };
  std::string head = "digraph {\n  __start0 [label=\"\", shape=point];\n  __start0 -> ";
  append_node(head, kInitialState);
  if (has_entry(graph)) {
    append_node(head += ";\n  ", kInitialState);
    head += fmt::format(" [{}=true]", kEntry);
  }
  if (has_internal) head += fmt::format(";\n  {}=true", kInternal);
  if (graph.outline().outputs_are_cubes) head += fmt::format(";\n  {}=true", kCubes);
  if (const std::string& output = graph.outline().start.output; !output.empty())
    head += fmt::format(";\n  {}=\"{}\"", kStartOutput, with_codes(output, kDotSpecials));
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
  file.write(renamed);
  const std::vector<StateId>& cut = graph.all_cuts().sources;
  for (std::size_t i = 0; i < cut.size(); ++i) {
    if (i != 0 && cut[i] == cut[i - 1]) continue;
    std::string line = "  ";
    append_node(line, cut[i]);
    file.write(line + " [style=dashed];\n");
  }
  file.write("}\n");
}

}  // namespace trawl
