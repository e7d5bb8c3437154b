#include "formats/graph/minimal_machine.hpp"

#include <numeric>
#include <set>
#include <tuple>

#include "engine/graph/build.hpp"
#include "engine/model/roles.hpp"
#include "engine/models/machine/machine.hpp"
#include "engine/testing/complete/equivalence.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl {
namespace {

// The classes are numbered from 0, and each has a state.
Graph quotient_of(const Graph& graph, const std::vector<std::uint32_t>& class_of,
                  std::uint32_t classes, Job& job) {
  const Outline& outline = graph.outline();
  const Roles roles(outline.own_roles);
  Machine machine{.states = std::vector<std::string>(classes),
                  .initial = class_of[kInitialState],
                  .start_output = outline.start.output,
                  .outputs_are_cubes = outline.outputs_are_cubes};
  Texts inputs, outputs, names;
  std::vector<bool> is_made(classes);
  for (StateId state = 0; state < graph.state_count(); ++state) {
    job.check();
    const std::uint32_t own = class_of[state];
    if (is_made[own]) continue;
    is_made[own] = true;
    machine.states[own] = outline.has_named_states()
                              ? names[names.add_unique(graph.state_name(state))]
                              : 's' + std::to_string(state);
    std::set<std::tuple<TextId, TextId, std::uint32_t>> arcs;
    for (const EdgeId edge : graph.edges(state)) {
      const Step& step = graph.step_of(edge);
      const Machine::Arc arc{own, inputs.intern(step.input),
                             outputs.intern(shown_output(graph, step)),
                             class_of[graph.target(edge)]};
      if (!arcs.emplace(arc.input, arc.output, arc.target).second) continue;
      machine.arcs.push_back(arc);
      if (roles.marked()) machine.own_roles.push_back(roles.of(step));
    }
  }
  machine.inputs = inputs.list();
  machine.outputs = outputs.list();
  return build_graph(make_model(std::move(machine)), job);
}

}  // namespace

Graph minimal_machine(const Graph& graph, Job& job) {
  std::vector<std::uint32_t> each_alone(graph.state_count());
  std::iota(each_alone.begin(), each_alone.end(), 0);
  const Graph shown = graph.outline().outputs_are_tokens()
                          ? quotient_of(graph, each_alone, graph.state_count(), job)
                          : graph;
  const complete::InputGraph labelled(shown, job, complete::InputGraph::Choices::allowed);
  const complete::Equivalence alike = find_equivalence(labelled, Predecessors(shown, job), job);
  return quotient_of(shown, alike.class_of, alike.classes(), job);
}

}  // namespace trawl
