#include "engine/testing/complete/input_graph.hpp"

#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/support/memory.hpp"

namespace trawl::complete {
namespace {

InputError nondeterminism(const Graph& graph, StateId state, EdgeId one, EdgeId other) {
  const auto outcome = [&](EdgeId edge) {
    const std::string& output = graph.step_of(edge).output;
    return fmt::format("to '{}' with {}", graph.state_name(graph.target(edge)),
                       output.empty() ? "no output" : fmt::format("output '{}'", output));
  };
  return InputError(fmt::format(
      "this criterion needs a deterministic model, but in state '{}' the input '{}' leads both {} "
      "and {}; the coverage criteria, such as edges and switch, take any model",
      graph.state_name(state), graph.step_of(one).input, outcome(one), outcome(other)));
}

}  // namespace

InputGraph::InputGraph(const Graph& graph, Job& job, Choices choices) {
  std::vector<std::pair<Input, Output>> of_label;
  for (const Step& step : graph.steps()) {
    of_label.emplace_back(inputs_.intern(step.input), kRefusal + 1 + outputs_.intern(step.output));
  }
  full_row_ = inputs_.size();
  std::vector<std::size_t> answers(inputs_.size(), 1);
  for (const auto& [input, output] : std::set(of_label.begin(), of_label.end())) {
    most_answers_ = std::max(most_answers_, ++answers[input]);
  }

  require_memory(graph.edge_count() * sizeof(Arc) + graph.state_count() * sizeof(std::size_t));
  arcs_.reserve(graph.edge_count());
  std::vector<Arc> row;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    job.check();
    row.clear();
    const EdgeId first = graph.edges(state).first;
    for (const EdgeId edge : graph.edges(state)) {
      const auto [input, output] = of_label[graph.label(edge)];
      row.push_back({input, output, graph.target(edge), static_cast<std::uint32_t>(edge - first)});
    }
    std::ranges::sort(row, {}, [](const Arc& arc) { return std::pair(arc.input, arc.edge); });
    for (const Arc& arc : row) {
      if (arcs_.size() == starts_.back() || arcs_.back().input != arc.input) {
        arcs_.push_back(arc);
      } else if (arcs_.back().output != arc.output || arcs_.back().target != arc.target) {
        if (choices == Choices::refused)
          throw nondeterminism(graph, state, first + arcs_.back().edge, first + arc.edge);
        has_choices_ = true;
        arcs_.push_back(arc);
      }
    }
    starts_.push_back(arcs_.size());
  }
}

}  // namespace trawl::complete
