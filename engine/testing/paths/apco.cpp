// APCO and SPS (Zheng et al. 2014): on the graph of components, the fewest paths that cover each
// scenario's edges, joined into whole tests.

#include <algorithm>

#include "engine/graph/components.hpp"
#include "engine/graph/path_search.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/last_step_graph.hpp"
#include "engine/testing/coverage/criteria.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/coverage/scout.hpp"
#include "engine/testing/coverage/tours.hpp"
#include "engine/testing/paths/criteria.hpp"

namespace trawl {
namespace {

// The components in which a scenario begins and ends.
struct Bounds {
  std::vector<bool> entry, exit;
};

// Edges between components, from an entry of a scenario to an exit.
struct SubPath {
  Path edges;
  std::size_t scenario = 0;
  ComponentId first = 0, last = 0;
};

class Apco {
 public:
  Apco(const Graph& graph, const std::vector<bool>& ends, const TestOptions& options, Job& job)
      : graph_(graph),
        options_(options),
        job_(job),
        test_graph_(graph, ends, options.max_length, job),
        uncapped_(graph, ends, kUnlimited, job),
        components_(graph, job),
        scout_(uncapped_),
        required_(graph.edge_count(), options.scenarios.empty()),
        taken_(graph.edge_count()),
        toured_(components_.count()),
        position_(graph.state_count()) {
    for (ComponentId component = 0; component < components_.count(); ++component) {
      StateId position = 0;
      for (const StateId state : components_.members(component)) {
        job.check();
        position_[state] = position++;
        for (const EdgeId edge : graph.edges(state)) {
          if (target_of(edge) == component || !test_graph_.can_end(graph.target(edge))) continue;
          condensed_.targets.push_back(target_of(edge));
          crossing_.push_back(edge);
        }
      }
      condensed_.end_state();
    }
  }

  Achieved solve(WalkSink& sink) && {
    Walks walks;
    if (test_graph_.can_end(kInitialState)) {
      find_sub_paths();
      walks = join_sub_paths();
    }
    const Goals goals{.count = graph_.edge_count(),
                      .along = [&](EdgeId edge, std::vector<Goal>& out) {
                        if (required_[edge]) out.push_back(edge);
                      }};
    // What is left lies on cycles that no sub-path passes, or needs shorter tests.
    if (walks.longest() > options_.max_length || !all_taken()) {
      walks = cover_goals(test_graph_, goals, walks, job_).walks;
    } else {
      drop_needless(walks, goals, job_);
    }
    walks.send(sink);

    Achieved achieved;
    for (const StateId state : test_graph_.order()) {
      for (const EdgeId edge : graph_.edges(state)) {
        if (!required_[edge]) continue;
        ++achieved.required;
        if (test_graph_.usable(state, edge)) continue;
        add_infeasible(achieved, [&] { return walk_name(graph_, {&edge, 1}); });
      }
    }
    achieved.covered = achieved.required - achieved.infeasible;
    return achieved;
  }

 private:
  ComponentId target_of(EdgeId edge) const { return components_.of(graph_.target(edge)); }
  Bounds no_bounds() const {
    return {std::vector<bool>(components_.count()), std::vector<bool>(components_.count())};
  }

  bool all_taken() const {
    for (EdgeId edge = 0; edge < graph_.edge_count(); ++edge) {
      if (required_[edge] && !taken_[edge] && test_graph_.can_end(graph_.target(edge)))
        return false;
    }
    return true;
  }

  std::vector<Bounds> given_scenarios() const {
    std::vector<Bounds> scenarios;
    CtlChecker checker(graph_, job_);
    const auto mark = [&](const Formula& formula, std::vector<bool>& marks) {
      for (const StateId state : checker.check(formula).states().members()) {
        marks[components_.of(state)] = true;
      }
    };
    for (const Scenario& scenario : options_.scenarios) {
      Bounds& bounds = scenarios.emplace_back(no_bounds());
      mark(scenario.entry, bounds.entry);
      mark(scenario.exit, bounds.exit);
    }
    return scenarios;
  }

  // A module's scenario begins where it takes from an entry port, and ends once it has changed an
  // exit port.
  Bounds scenario_of(const Module& module) const {
    const std::vector<Transition>& transitions = graph_.outline().transitions;
    const auto share = [](const auto& a, const auto& b) {
      return std::ranges::find_first_of(a, b) != a.end();
    };
    std::vector<bool> enters(transitions.size()), exits(transitions.size());
    for (const std::uint32_t own : module.transitions) {
      enters[own] = share(transitions[own].reads, module.entry_places);
      exits[own] = share(transitions[own].writes, module.exit_places);
    }
    Bounds bounds = no_bounds();
    for (StateId state = 0; state < graph_.state_count(); ++state) {
      job_.check();
      for (const EdgeId edge : graph_.edges(state)) {
        for (const std::uint32_t fired : graph_.step_of(edge).transitions) {
          if (enters[fired]) bounds.entry[components_.of(state)] = true;
          if (exits[fired]) bounds.exit[target_of(edge)] = true;
        }
      }
    }
    return bounds;
  }

  Bounds whole_graph() const {
    Bounds bounds = no_bounds();
    bounds.entry[0] = true;
    for (ComponentId component = 0; component < components_.count(); ++component) {
      bounds.exit[component] = condensed_.view().edges(component).empty();
    }
    return bounds;
  }

  void find_sub_paths() {
    std::vector<Bounds> scenarios = given_scenarios();
    if (scenarios.empty()) {
      for (const Module& module : graph_.outline().modules)
        scenarios.push_back(scenario_of(module));
    }
    std::vector<bool> spoken_for(graph_.edge_count());
    for (std::size_t i = 0; i < scenarios.size(); ++i) add_sub_paths(scenarios[i], i, spoken_for);
    if (options_.scenarios.empty()) add_sub_paths(whole_graph(), scenarios.size(), spoken_for);
    scenario_count_ = scenarios.size() + 1;
    std::ranges::stable_sort(sub_paths_, std::greater(),
                             [](const SubPath& path) { return path.edges.size(); });
  }

  // Covers the scenario's edges, except those that an earlier scenario covers.
  void add_sub_paths(const Bounds& bounds, std::size_t scenario, std::vector<bool>& spoken_for) {
    // Component c is state c + 1, and state 0 leads to the entries.
    const Adjacency condensed = condensed_.view();
    OwnedGraph part;
    std::vector<EdgeId> edges;
    std::vector<bool> ends{false};
    for (ComponentId component = 0; component < components_.count(); ++component) {
      if (bounds.entry[component] && test_graph_.can_end(components_.members(component)[0])) {
        part.targets.push_back(component + 1);
      }
    }
    part.end_state();
    edges.resize(part.targets.size(), kNoEdge);
    for (ComponentId component = 0; component < components_.count(); ++component) {
      for (const EdgeId edge : condensed.edges(component)) {
        if (bounds.exit[component] && !bounds.entry[component]) break;
        part.targets.push_back(condensed.target(edge) + 1);
        edges.push_back(crossing_[edge]);
      }
      part.end_state();
      ends.push_back(bounds.exit[component]);
    }
    const TestGraph between(part.view(), ends, kUnlimited, job_);

    RequiredEdges wanted(edges.size());
    for (const StateId state : between.order().subspan(1)) {
      if (between.can_end(state)) require_cycles_of(state - 1);
      for (const EdgeId edge : part.view().edges(state)) {
        if (!between.usable(state, edge) || spoken_for[edges[edge]]) continue;
        wanted[edge] = spoken_for[edges[edge]] = required_[edges[edge]] = true;
      }
    }
    if (std::ranges::count(wanted, 1) == 0) return;
    // A reset that costs more than any path makes the paths as few as can be.
    const Walks cover =
        shortest_tours(between, wanted, job_, std::int64_t{components_.count()} + 2).walks;
    for (std::size_t i = 0; i < cover.size(); ++i) {
      SubPath& path = sub_paths_.emplace_back(SubPath{.scenario = scenario,
                                                      .first = part.targets[cover[i].front()] - 1,
                                                      .last = part.targets[cover[i].back()] - 1});
      for (const EdgeId edge : cover[i].subspan(1)) path.edges.push_back(edges[edge]);
    }
  }

  void require_cycles_of(ComponentId component) {
    for (const StateId state : components_.members(component)) {
      job_.check();
      for (const EdgeId edge : graph_.edges(state)) {
        if (target_of(edge) == component) required_[edge] = true;
      }
    }
  }

  // SPS: each test takes the heaviest unused sub-path, and then the heaviest of each other scenario
  // that can come before or after what it has.
  Walks join_sub_paths() {
    std::vector<std::vector<std::size_t>> starting(components_.count()), ending(starting);
    for (std::size_t i = 0; i < sub_paths_.size(); ++i) {
      starting[sub_paths_[i].first].push_back(i);
      ending[sub_paths_[i].last].push_back(i);
    }
    std::vector<bool> used(sub_paths_.size()), in_test;
    PathSearch<> search;
    const auto heaviest = [&](const Adjacency& graph, ComponentId from, const auto& lists) {
      std::size_t best = sub_paths_.size();
      for (search.start(from); search.advance();) {
        const ComponentId component = search.current().state;
        for (const std::size_t i : lists[component]) {
          if (i < best && !used[i] && !in_test[sub_paths_[i].scenario]) best = i;
        }
        for (const EdgeId edge : graph.edges(component)) search.reach(edge, graph.target(edge));
      }
      return best;
    };

    const Predecessors before(condensed_.view(), job_);
    Walks walks;
    for (std::size_t next = 0; next < sub_paths_.size(); ++next) {
      std::vector<const SubPath*> chain;
      in_test.assign(scenario_count_, false);
      for (std::size_t i = next; i < sub_paths_.size() && !used[i];) {
        job_.check();
        const SubPath& path = sub_paths_[i];
        used[i] = in_test[path.scenario] = true;
        chain.insert(
            !chain.empty() && path.first >= chain.back()->last ? chain.end() : chain.begin(),
            &path);
        if (scenario_count_ == 1) break;
        i = std::min(heaviest(condensed_.view(), chain.back()->last, starting),
                     heaviest(before.reversed(), chain.front()->first, ending));
      }
      if (!chain.empty()) walks.add(whole_test(chain));
    }
    if (sub_paths_.empty() && options_.scenarios.empty()) walks.add(whole_test({}));
    return walks;
  }

  Path whole_test(const std::vector<const SubPath*>& chain) {
    Path test = chain.empty() ? Path() : test_graph_.path_to(graph_.source(chain[0]->edges[0]));
    for (const SubPath* path : chain) {
      for (const EdgeId edge : path->edges) {
        const ComponentId from = components_.of(graph_.source(edge));
        const auto upstream = [&](EdgeId next, StateId /*target*/) {
          return next == edge || target_of(next) <= from;
        };
        scout_.extend(
            test, [&](EdgeId next, StateId /*target*/) { return next == edge; }, upstream);
      }
    }
    // A whole test goes on until it can leave its component no more, or to the user's ending.
    const auto is_last = [&](StateId state) { return components_.terminal(components_.of(state)); };
    if (options_.ending == Ending::anywhere && !is_last(test_graph_.end_of(test))) {
      scout_.extend(
          test, [&](EdgeId /*edge*/, StateId target) { return is_last(target); }, kAnyEdge);
    }
    test_graph_.lead_out(test);

    Path toured;
    tour_cycles(toured);
    for (const EdgeId edge : test) {
      toured.push_back(edge);
      tour_cycles(toured);
    }
    for (const EdgeId edge : toured) taken_[edge] = true;
    return toured;
  }

  // The first test to enter a component takes all its edges, and comes back to where it entered.
  void tour_cycles(Path& test) {
    const StateId entry = test_graph_.end_of(test);
    const ComponentId component = components_.of(entry);
    if (!components_.cyclic(component) || toured_[component]) return;
    toured_[component] = true;
    const auto members = components_.members(component);
    const StateId shift = position_[entry], size = members.size();
    OwnedGraph inner;
    std::vector<EdgeId> edges;
    for (StateId i = 0; i < size; ++i, inner.end_state()) {
      job_.check();
      for (const EdgeId edge : graph_.edges(members[(i + shift) % size])) {
        if (target_of(edge) != component) continue;
        inner.targets.push_back((position_[graph_.target(edge)] + size - shift) % size);
        edges.push_back(edge);
      }
    }
    if (!required_[edges[0]]) return;
    const TestGraph round(inner.view(), {.ending = Ending::initial}, job_);
    const Walks tours = shortest_tours(round, edges_from(round), job_).walks;
    for (std::size_t i = 0; i < tours.size(); ++i) {
      for (const EdgeId edge : tours[i]) test.push_back(edges[edge]);
    }
  }

  const Graph& graph_;
  const TestOptions& options_;
  Job& job_;
  TestGraph test_graph_, uncapped_;
  Components components_;
  Scout scout_;
  OwnedGraph condensed_;          // without the components that cannot end
  std::vector<EdgeId> crossing_;  // by its edges: those of the graph
  std::vector<bool> required_, taken_, toured_;
  std::vector<StateId> position_;   // by state: among the members of its component
  std::vector<SubPath> sub_paths_;  // the heaviest first
  std::size_t scenario_count_ = 0;
};

// Passes walks of a LastStepGraph on as those of the model's graph.
class WalksInBase final : public WalkSink {
 public:
  WalksInBase(const LastStepGraph& last_step, WalkSink& sink)
      : last_step_(last_step), sink_(sink) {}

  void expect_steps(std::uint64_t at_least) override { sink_.expect_steps(at_least); }
  void add(Walk walk, std::span<const Refusal> refusals) override {
    sink_.add(last_step_.in_base({walk.begin(), walk.end()}), refusals);
  }

 private:
  const LastStepGraph& last_step_;
  WalkSink& sink_;
};

}  // namespace

Achieved apco_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  const std::vector<bool> ends = ends_of(graph, options.ending);
  StepEvents events;
  for (const auto& [entry, exit] : options.scenarios) {
    add_untold_events(*graph.model(), entry, events);
    add_untold_events(*graph.model(), exit, events);
  }
  if (events.empty()) return Apco(graph, ends, options, job).solve(sink);

  const LastStepGraph last_step(graph, events, job);
  std::vector<bool> copied_ends(last_step.graph().state_count());
  for (StateId state = 0; state < copied_ends.size(); ++state)
    copied_ends[state] = ends[last_step.original(state)];
  WalksInBase in_base(last_step, sink);
  return Apco(last_step.graph(), copied_ends, options, job).solve(in_base);
}

}  // namespace trawl
