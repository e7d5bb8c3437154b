#include "engine/graph/report/report.hpp"

#include "engine/graph/components.hpp"
#include "engine/graph/reached.hpp"

namespace trawl {
namespace {

// Those that fire in every terminal component.
std::vector<std::uint32_t> live_transitions(const Graph& graph, const Components& components,
                                            const std::vector<ComponentId>& terminals) {
  // How many terminal components in a row, from the first, have the transition.
  std::vector<std::uint32_t> streak(graph.outline().transitions.size());
  std::vector<std::uint32_t> last_seen(graph.steps().size());
  for (std::uint32_t done = 0; done < terminals.size(); ++done) {
    std::size_t unseen = graph.steps().size();
    for (const StateId state : components.members(terminals[done])) {
      if (unseen == 0) break;
      for (const EdgeId edge : graph.edges(state)) {
        if (std::exchange(last_seen[graph.label(edge)], done + 1) == done + 1) continue;
        --unseen;
        for (const std::uint32_t transition : graph.step_of(edge).transitions) {
          if (streak[transition] == done) ++streak[transition];
        }
      }
    }
  }
  std::vector<std::uint32_t> live;
  for (std::uint32_t transition = 0; transition < streak.size(); ++transition) {
    if (streak[transition] == terminals.size()) live.push_back(transition);
  }
  return live;
}

void add_behaviour(const Graph& graph, Job& job, Report& report) {
  const Components components(graph, job);
  report.components = components.count();
  report.crossing_edges = components.crossing_edges();
  report.dead_transitions = unfired_transitions(graph);
  report.fairness = find_fairness(graph, components, job);
  std::vector<ComponentId> terminals;
  for (ComponentId component = 0; component < components.count(); ++component) {
    if (components.terminal(component)) terminals.push_back(component);
  }
  if (terminals.size() == 1) {
    const std::span<const StateId> home = components.members(terminals[0]);
    report.home_states.assign(home.begin(), home.end());
  }
  for (StateId state = 0; state < graph.state_count(); ++state) {
    if (graph.edges(state).empty()) report.dead_states.push_back(state);
  }
  if (report.dead_states.empty()) {
    report.live_transitions = live_transitions(graph, components, terminals);
  }
}

}  // namespace

Report make_report(const Graph& graph, Job& job) {
  Report report;
  // The bounds keep the other threads busy while the components are found by one.
  job.for_each_block(2, 1, [&](std::size_t task, std::size_t, unsigned) {
    if (task == 0) add_behaviour(graph, job, report);
    if (task == 1) report.bounds = find_bounds(graph, job);
  });
  const std::vector<bool> entered = entered_parts(graph);
  for (std::uint32_t part = 0; part < entered.size(); ++part) {
    const bool is_state = graph.outline().parts[part].kind == Part::Kind::state;
    if (is_state && !entered[part] && report.bounds[part].tokens.upper == 0)
      report.unreached_states.push_back(part);
  }
  return report;
}

}  // namespace trawl
