#include "engine/testing/conformance/measure.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/excerpt.hpp"
#include "engine/graph/reached.hpp"
#include "engine/graph/starts.hpp"
#include "engine/support/memory.hpp"
#include "engine/testing/active_parts.hpp"
#include "engine/testing/conformance/nodes_met.hpp"
#include "engine/testing/conformance/runs.hpp"
#include "engine/testing/pairs/graph_for_pairs.hpp"
#include "engine/testing/pairs/walked_pairs.hpp"
#include "engine/testing/partial/claim_checker.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/goals.hpp"

namespace trawl {
namespace {

struct Subject {
  Graph graph() const { return explored != nullptr ? *explored : build_graph(model, job); }

  const ModelPtr& model;
  const Graph* explored;
  const Replayed& replayed;
  const TestOptions& options;
  Job& job;
};

// The graph, and the ways that the tests may have taken through it.
struct Traversal {
  explicit Traversal(const Subject& subject) : Traversal(subject, subject.graph()) {}
  Traversal(const Subject& subject, Graph some)
      : graph(std::move(some)), runs(graph, subject.replayed.runs, subject.job) {}

  Graph graph;
  Runs runs;
};

template <class Name>
void tally(Measured& measured, bool covered, const Name& name) {
  constexpr std::size_t kMostMissed = 1000;
  ++measured.required;
  measured.covered += covered ? 1 : 0;
  if (!covered && measured.missed.size() < kMostMissed) measured.missed.push_back(name());
}

std::vector<bool> fired_transitions(const Subject& subject) {
  std::vector<bool> fired(subject.model->outline().transitions.size());
  for (const std::uint32_t transition : subject.replayed.fired) fired[transition] = true;
  return fired;
}

std::vector<bool> visited_states(const Traversal& traversal) {
  std::vector<bool> visited(traversal.graph.state_count());
  for (const StateId state : traversal.runs.states()) visited[state] = true;
  return visited;
}

Measured measure_states(const Subject& subject) {
  const Traversal traversal(subject);
  const std::vector<bool> visited = visited_states(traversal);
  Measured measured;
  for (StateId state = 0; state < visited.size(); ++state) {
    tally(measured, visited[state], [&] { return traversal.graph.state_name(state); });
  }
  for (const std::uint32_t part : unreached_states(traversal.graph, subject.job)) {
    tally(measured, false, [&] { return traversal.graph.outline().parts[part].name; });
  }
  return measured;
}

Measured measure_transitions(const Subject& subject) {
  const std::vector<bool> fired = fired_transitions(subject);
  Measured measured;
  for (std::size_t i = 0; i < fired.size(); ++i) {
    tally(measured, fired[i], [&] { return subject.model->outline().transitions[i].name; });
  }
  return measured;
}

Measured measure_nodes(const Subject& subject) {
  const Outline& outline = subject.model->outline();
  const std::vector<bool> met = nodes_met(subject.replayed, subject.job);
  Measured measured;
  for (const std::uint32_t part : nodes_of(outline))
    tally(measured, met[part], [&] { return outline.parts[part].name; });
  return measured;
}

// The graph has the tests' runs, and is null if no goal has a formula.
std::vector<bool> requirements_covered(const Subject& subject, const RequirementGoals& goals,
                                       const Graph* graph) {
  const std::vector<Requirement>& all = goals.options().requirements;
  const std::vector<bool> fired = fired_transitions(subject);
  std::vector<bool> shown(all.size());
  for (std::size_t goal = 0; goal < all.size(); ++goal)
    shown[goal] =
        std::ranges::any_of(all[goal].transitions, [&](std::uint32_t own) { return fired[own]; });
  if (graph != nullptr) {
    const Runs runs(*graph, subject.replayed.runs, subject.job);
    const std::vector<CoverageCondition> conditions = coverage_conditions(*graph, all, subject.job);
    for (std::size_t goal = 0; goal < all.size(); ++goal)
      shown[goal] = shown[goal] || conditions[goal].met_by(runs);
  }
  return goals.covered(shown);
}

Measured tally_of(const RequirementGoals& goals, const std::vector<bool>& covered) {
  Measured measured{.vacuous = goals.vacuous()};
  for (std::size_t i = 0; i < goals.size(); ++i)
    tally(measured, covered[i], [&] { return goals.id(i); });
  return measured;
}

bool takes_one_run_a_test(const Subject& subject) {
  return !subject.options.roles.marked() && !has_entry(*subject.model);
}

std::vector<Choices> runs_taken(const Subject& subject) {
  std::vector<Choices> runs(subject.replayed.runs.size());
  std::ranges::transform(subject.replayed.runs, runs.begin(), &TestRun::choices);
  return runs;
}

Graph graph_along_runs(const Subject& subject) {
  return excerpt_along(subject.replayed.model, runs_taken(subject), subject.job).graph;
}

// The claims are decided as for generating a suite. None if that leaves the coverage open.
std::optional<Measured> measure_in_infinite_model(const Subject& subject) {
  const Beginning beginning =
      explore_beginning(subject.model, requirement_aims(*subject.model, subject.options), true,
                        kUnlimited, subject.job);
  const RequirementGoals goals(subject.model->outline(), subject.options,
                               claim_checker(subject.model, beginning, subject.job),
                               beginning.part ? &beginning.part->graph : nullptr, subject.job);
  const Graph passed = graph_along_runs(subject);
  const std::vector<bool> covered = requirements_covered(subject, goals, &passed);
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (!covered[i] && goals.has_open_claim(i)) return std::nullopt;
  }
  return tally_of(goals, covered);
}

Measured measure_requirements(const Subject& subject) {
  bool has_formulas = false, has_only_conditions = true;
  for (const Requirement& requirement : subject.options.requirements) {
    for (const Formula& formula : requirement.formulas) {
      has_formulas = true;
      has_only_conditions &= condition_to_reach(formula) && !formula.premises;
    }
  }
  const bool has_one_run_a_test = takes_one_run_a_test(subject);
  // Conditions on one state need only the states that the tests pass, so the model may be infinite.
  if (!has_formulas || (has_only_conditions && has_one_run_a_test && subject.explored == nullptr)) {
    const RequirementGoals goals(subject.model->outline(), subject.options, {}, nullptr,
                                 subject.job);
    const auto passed = has_formulas ? std::optional(graph_along_runs(subject)) : std::nullopt;
    return tally_of(goals, requirements_covered(subject, goals, passed ? &*passed : nullptr));
  }
  try {
    const Graph graph = subject.graph();
    const RequirementGoals goals(graph, subject.options, subject.job);
    return tally_of(goals, requirements_covered(subject, goals, &graph));
  } catch (const GraphCutShort& cut) {
    if (!has_one_run_a_test || (cut.limit() != Limit::unbounded && cut.limit() != Limit::states))
      throw;
    std::optional<Measured> measured = measure_in_infinite_model(subject);
    if (!measured) throw;
    return std::move(*measured);
  }
}

// Numbers the chains of adjacent edges in lexicographic order, and ticks off those in the runs.
class ChainCount {
 public:
  ChainCount(const Subject& subject, std::size_t length) : traversal_(subject), job_(subject.job) {
    const Graph& graph = traversal_.graph;
    require_memory((length - 1) * graph.edge_count() * sizeof(std::uint64_t));
    for (std::size_t more = 1; more < length; ++more) {
      std::vector<std::uint64_t> sums{0};
      sums.reserve(graph.edge_count() + 1);
      for (const StateId target : graph.targets()) {
        const EdgeRange next = graph.edges(target);
        sums.push_back(sums.back() + before(next.last, more - 1) - before(next.first, more - 1));
      }
      require_memory(sums.back() / 8);
      earlier_.push_back(std::move(sums));
    }
    ticked_.resize(before(graph.edge_count(), earlier_.size()));
  }

  Measured measure() && {
    for (EdgeId link = 0; link < traversal_.runs.edges().size(); ++link) {
      job_.check();
      tick(link, earlier_.size(), 0);
    }
    return {ticked_.size(), covered_};
  }

 private:
  // The chains that go on for `more` edges after one that comes before this one.
  std::uint64_t before(EdgeId edge, std::size_t more) const {
    return more == 0 ? edge : earlier_[more - 1][edge];
  }

  void tick(EdgeId link, std::size_t more, std::uint64_t number) {
    const Runs& runs = traversal_.runs;
    number += before(runs.edges()[link], more);
    if (more == 0) {
      covered_ += ticked_[number] ? 0 : 1;
      ticked_[number] = true;
      return;
    }
    const StateId node = runs.graph().target(link);
    number -= before(traversal_.graph.edges(runs.states()[node]).first, more - 1);
    for (const EdgeId next : runs.graph().edges(node)) tick(next, more - 1, number);
  }

  Traversal traversal_;
  Job& job_;
  std::vector<std::vector<std::uint64_t>> earlier_;
  std::vector<bool> ticked_;
  std::uint64_t covered_ = 0;
};

using Met = std::span<const std::uint32_t>;

// The pairs of elements such that a path from a start meets one and then or at once the other.
// `along` gives those that an edge meets. It carries a set of first elements at a time forward
// through the components, since a path through one can meet all that is inside it, in any order.
template <std::size_t kAtOnce, class Along>
std::uint64_t count_pairs(const Adjacency& graph, std::span<const StateId> starts, Met at_start,
                          std::size_t elements, const Along& along, Job& job) {
  using Firsts = std::bitset<kAtOnce>;
  const Components components(graph, job);
  require_memory(job.threads() * (components.count() + elements) * sizeof(Firsts));
  std::atomic<std::uint64_t> pairs{0};
  job.for_each_block(elements, kAtOnce, [&](std::size_t lowest, std::size_t, unsigned) {
    std::vector<Firsts> arriving(components.count()), earlier(elements);
    const auto add = [&](Firsts& firsts, Met met) {
      for (const std::uint32_t one : met) {
        if (one - lowest < kAtOnce) firsts[one - lowest] = true;
      }
    };
    const auto arrive = [&](StateId state, Firsts firsts, Met met) {
      add(firsts, met);
      for (const std::uint32_t second : met) earlier[second] |= firsts;
      arriving[components.of(state)] |= firsts;
    };
    for (const StateId start : starts) arrive(start, {}, at_start);
    for (ComponentId component = 0; component < components.count(); ++component) {
      const auto for_each_edge = [&](const auto& visit) {
        for (const StateId state : components.members(component)) {
          job.check();
          for (const EdgeId edge : graph.edges(state)) visit(edge, graph.target(edge));
        }
      };
      Firsts firsts = arriving[component];
      if (components.cyclic(component)) {
        for_each_edge([&](EdgeId edge, StateId target) {
          if (components.of(target) == component) add(firsts, along(edge));
        });
      }
      for_each_edge([&](EdgeId edge, StateId target) { arrive(target, firsts, along(edge)); });
    }
    std::uint64_t found = 0;
    for (const Firsts& firsts : earlier) found += firsts.count();
    pairs += found;
  });
  return pairs;
}

template <class Along>
Measured measure_pairs(const Traversal& traversal, Met at_start, std::size_t elements,
                       const Along& along, Job& job) {
  const Runs& runs = traversal.runs;
  const auto along_link = [&](EdgeId link) { return along(runs.edges()[link]); };
  const auto count = [&](const Adjacency& graph, std::span<const StateId> starts, const auto& met) {
    return elements <= 128 ? count_pairs<64>(graph, starts, at_start, elements, met, job)
                           : count_pairs<512>(graph, starts, at_start, elements, met, job);
  };
  return {count(traversal.graph, {&kInitialState, 1}, along),
          count(runs.graph(), runs.starts(), along_link)};
}

Measured measure_state_pairs(const Subject& subject, const Traversal& traversal) {
  const Graph& graph = traversal.graph;
  const ActiveParts active(graph, subject.job);
  const auto along = [&](EdgeId edge) { return active.along(edge); };
  return measure_pairs(traversal, active.along(kNoEdge), graph.outline().parts.size(), along,
                       subject.job);
}

Measured measure_transition_pairs(const Subject& subject, const Traversal& traversal) {
  const Graph& graph = traversal.graph;
  // Not the steps' own lists, which lie all over memory.
  OwnedGraph fired;
  for (const Step& step : graph.steps()) {
    fired.targets.insert(fired.targets.end(), step.transitions.begin(), step.transitions.end());
    fired.end_state();
  }
  const auto along = [&](EdgeId edge) { return fired.view().successors(graph.label(edge)); };
  return measure_pairs(traversal, graph.outline().start.transitions,
                       graph.outline().transitions.size(), along, subject.job);
}

// Without the graph, the pairs that are required are known only by covering or refuting each.
template <PairTerms::Kind kind>
Measured measure_ordered_pairs(const Subject& subject) {
  const auto measure =
      kind == PairTerms::Kind::states ? measure_state_pairs : measure_transition_pairs;
  if (subject.explored != nullptr || !takes_one_run_a_test(subject))
    return measure(subject, Traversal(subject));
  const auto [graph, shortfall] = graph_for_pairs(subject.model, subject.job);
  if (graph) return measure(subject, {subject, *graph});
  const TestOptions unlimited;
  TestStream unwritten(subject.model->outline(), unlimited, nullptr, subject.job);
  const Achieved achieved = walked_pairs(subject.replayed.model, kind, shortfall,
                                         runs_taken(subject), unlimited, unwritten, subject.job);
  return {.required = achieved.required,
          .covered = measure(subject, {subject, graph_along_runs(subject)}).covered,
          .doubt = achieved.why_open};
}

struct MeasureRow {
  std::string_view name;
  Measured (*measure)(const Subject&);
};

constexpr std::array kMeasures{
    MeasureRow{"states", measure_states},
    MeasureRow{"edges", [](const Subject& subject) { return ChainCount(subject, 1).measure(); }},
    MeasureRow{"nodes", measure_nodes},
    MeasureRow{"transitions", measure_transitions},
    MeasureRow{"requirements", measure_requirements},
    MeasureRow{"switch",
               [](const Subject& subject) {
                 return ChainCount(subject, subject.options.chain).measure();
               }},
    MeasureRow{"ordered-state-pairs", measure_ordered_pairs<PairTerms::Kind::states>},
    MeasureRow{"ordered-transition-pairs", measure_ordered_pairs<PairTerms::Kind::transitions>},
};

}  // namespace

std::vector<std::string> measurable_criteria() {
  std::vector<std::string> names(kMeasures.size());
  std::ranges::transform(kMeasures, names.begin(), &MeasureRow::name);
  return names;
}

Measured measure_coverage(const ModelPtr& model, const Replayed& replayed,
                          std::string_view criterion, const TestOptions& options, Job& job,
                          const Graph* explored) {
  for (const MeasureRow& row : kMeasures) {
    if (row.name == criterion) return row.measure({model, explored, replayed, options, job});
  }
  throw InputError(fmt::format("'{}' is no coverage criterion", criterion));
}

}  // namespace trawl
