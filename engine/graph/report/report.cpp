#include "engine/graph/report/report.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/graph/components.hpp"
#include "engine/graph/reached.hpp"
#include "engine/graph/zoned_graph.hpp"
#include "engine/support/sorted.hpp"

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

std::vector<ComponentId> terminals_of(const Components& components) {
  std::vector<ComponentId> terminals;
  for (ComponentId component = 0; component < components.count(); ++component) {
    if (components.terminal(component)) terminals.push_back(component);
  }
  return terminals;
}

void add_home_and_live(const Graph& graph, const Components& components, Report& report) {
  const std::vector<ComponentId> terminals = terminals_of(components);
  const auto home =
      terminals.size() == 1 ? components.members(terminals[0]) : std::span<const StateId>();
  report.home_states.assign(home.begin(), home.end());
  if (report.dead_states.empty()) {
    report.live_transitions = live_transitions(graph, components, terminals);
  }
}

// Some points in time of a state may have lost the way on that the others have. A state without
// timers is one point, so if all points reach those of the terminal components, none has.
void check_every_point(const Graph& graph, const Components& components, Job& job, Report& report) {
  ZonedGraph zoned(graph, job);
  const auto split_by_reaching = [&](const StateSet& goals) {
    StateSet all(goals.state_count());
    all.complement();
    return zoned.split_by_until(all, goals);
  };
  StateSet anchors(graph.state_count());
  bool in_doubt = false;
  for (const ComponentId terminal : terminals_of(components)) {
    const std::span<const StateId> members = components.members(terminal);
    const auto timeless =
        std::ranges::find_if(members, [&](StateId state) { return !zoned.has_timers(state); });
    in_doubt |= timeless == members.end();
    anchors.insert(timeless == members.end() ? members[0] : *timeless);
  }
  if (!split_by_reaching(anchors) && !in_doubt) return;

  for (const std::uint32_t transition : report.live_transitions) {
    const auto fires = [&](const Step& step) {
      return std::ranges::binary_search(step.transitions, transition);
    };
    zoned.split_by_step(fires);
    const Graph& split = zoned.graph();
    StateSet enabling(split.state_count());
    for (StateId state = 0; state < split.state_count(); ++state) {
      for (const EdgeId edge : split.edges(state)) {
        if (fires(split.step_of(edge))) enabling.insert(state);
      }
    }
    split_by_reaching(enabling);
  }
  add_home_and_live(zoned.graph(), Components(zoned.graph(), job), report);
  for (StateId& state : report.home_states) state = zoned.origin(state);
  sort_unique(report.home_states);
}

void allow_for_cuts(const Graph& graph, const Components& components, Report& report) {
  std::vector<bool> enabled(graph.outline().transitions.size());
  for (const Step& step : graph.cut_steps()) {
    for (const std::uint32_t transition : step.transitions) enabled[transition] = true;
  }
  std::erase_if(report.dead_transitions, [&](std::uint32_t id) { return enabled[id]; });

  std::vector<bool> has_cut(components.count());
  for (const StateId source : graph.all_cuts().sources) has_cut[components.of(source)] = true;
  std::vector<ComponentId> closed = terminals_of(components);
  std::erase_if(closed, [&](ComponentId terminal) { return has_cut[terminal]; });
  report.home_is_known = closed.size() > 1;
  report.live_is_known = live_transitions(graph, components, closed).empty();
}

void add_behaviour(const Graph& graph, Job& job, Report& report) {
  const Components components(graph, job);
  report.components = components.count();
  report.crossing_edges = components.crossing_edges();
  report.dead_transitions = unfired_transitions(graph);
  report.fairness = find_fairness(graph, components, job);
  for (StateId state = 0; state < graph.state_count(); ++state) {
    if (graph.is_dead(state)) report.dead_states.push_back(state);
  }
  if (graph.figures().cut != 0) return allow_for_cuts(graph, components, report);
  add_home_and_live(graph, components, report);
  if ((!report.home_states.empty() || !report.live_transitions.empty()) &&
      most_timers_in(graph) > 1) {
    check_every_point(graph, components, job, report);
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
  report.unreached_states =
      states_never_reached(graph.outline(), entered_parts(graph), report.bounds);
  return report;
}

std::vector<std::uint32_t> states_never_reached(const Outline& outline,
                                                const std::vector<bool>& entered,
                                                const std::vector<PartBounds>& bounds) {
  std::vector<std::uint32_t> states;
  for (std::uint32_t part = 0; part < entered.size(); ++part) {
    const bool is_state = outline.parts[part].kind == Part::Kind::state;
    if (is_state && !entered[part] && bounds[part].tokens.upper == 0) states.push_back(part);
  }
  return states;
}

}  // namespace trawl
