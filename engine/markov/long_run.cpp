#include "engine/markov/long_run.hpp"

#include <atomic>
#include <cassert>
#include <numeric>

#include "engine/graph/components.hpp"
#include "engine/graph/reachable.hpp"
#include "engine/markov/inflows.hpp"
#include "engine/markov/tangible.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/memory.hpp"

namespace trawl::markov {
namespace {

// The states on the way to the ends, and after them one state for all ends, which starts afresh.
// That chain is irreducible, so one solver serves every question.
struct Renewal {
  Renewal(const Chain& chain, const StateFlags& ends) {
    require_memory(chain.graph.edge_count() * 16);
    Reachable found = reachable_from(
        chain.graph, chain.initial, [&](StateId source, EdgeId /*edge*/) { return !ends[source]; });
    reached = std::move(found.reached);
    states = std::move(found.states);
    std::erase_if(states, [&](StateId state) { return ends[state]; });
    std::vector<StateId> number(ends.size(), states.size());
    for (StateId i = 0; i < states.size(); ++i) number[states[i]] = i;
    RateGraphBuilder builder;
    for (const StateId state : states) {
      for (const EdgeId edge : chain.graph.edges(state)) {
        builder.add(number[chain.graph.target(edge)], chain.graph.labels[edge]);
      }
      builder.end_state();
    }
    for (const StateId state : chain.initial) builder.add(number[state], chain.graph.unit_label());
    builder.end_state();
    graph = std::move(builder).finish(chain.graph.rates);
  }

  StateFlags reached;  // ends too
  std::vector<StateId> states;
  RateGraph graph;
};

struct Absorbed {
  Estimate x;  // as in a Passage
  Figure time;
  StateFlags reached;
};

// An end can be reached from every state. `goal` is a part of the ends that has to be accurate.
Absorbed absorb(const Chain& chain, const StateFlags& ends, const StateFlags& goal,
                const std::vector<StateWeights>& sums, const SolverOptions& options, Job& job) {
  Renewal renewal(chain, ends);
  const RateGraph& graph = chain.graph;
  const std::size_t count = renewal.states.size();
  enum { kStarts, kTime, kIntoEnds, kIntoGoal, kWanted };
  std::vector<StateWeights> wanted(kWanted + sums.size(), StateWeights(count + 1));
  wanted[kStarts][count] = chain.initial.size();
  for (StateId i = 0; i < count; ++i) {
    wanted[kTime][i] = chain.time[renewal.states[i]];
    for (std::size_t k = 0; k < sums.size(); ++k)
      wanted[kWanted + k][i] = sums[k][renewal.states[i]];
    for (const EdgeId edge : graph.edges(renewal.states[i])) {
      if (ends[graph.target(edge)]) wanted[kIntoEnds][i] += graph.rate(edge);
      if (goal[graph.target(edge)]) wanted[kIntoGoal][i] += graph.rate(edge);
    }
  }
  const Estimate solved = solve_balance(renewal.graph, wanted, options, job);
  TRAWL_ASSERT(solved.value.size() == count + 1);

  Absorbed result{.x = {StateWeights(ends.size()), StateWeights(ends.size()), solved.quality},
                  .reached = std::move(renewal.reached)};
  const auto add = [&](StateId state, Figure figure) {
    result.x.value[state] += figure.value;
    result.x.error[state] += figure.error;
  };
  for (const StateId state : chain.initial) {
    if (ends[state]) add(state, figure_at(solved, count));
  }
  for (StateId i = 0; i < count; ++i) {
    const Figure x = figure_at(solved, i);
    add(renewal.states[i], x);
    if (wanted[kTime][i] != 0) result.time += x * wanted[kTime][i];
    for (const EdgeId edge : graph.edges(renewal.states[i])) {
      if (ends[graph.target(edge)]) add(graph.target(edge), x * graph.rate(edge));
    }
  }
  return result;
}

// `number` is scratch space with an entry for each state.
RateGraph class_graph(const RateGraph& graph, std::span<const StateId> members,
                      std::vector<StateId>& number) {
  for (StateId i = 0; i < members.size(); ++i) number[members[i]] = i;
  RateGraphBuilder builder;
  for (const StateId state : members) {
    for (const EdgeId edge : graph.edges(state)) {
      assert(members[number[graph.target(edge)]] == graph.target(edge));  // the class is closed
      builder.add(number[graph.target(edge)], graph.labels[edge]);
    }
    builder.end_state();
  }
  return std::move(builder).finish(graph.rates);
}

// What has to be accurate in the long run.
struct Watched {
  const std::vector<StateFlags>& sets;
  const std::vector<StateWeights>& sums;
};

Estimate solve_class(const Chain& chain, const RateGraph& graph, std::span<const StateId> members,
                     const Watched& watched, const SolverOptions& options, Job& job) {
  std::vector<StateWeights> wanted(1 + watched.sets.size() + watched.sums.size());
  for (StateWeights& weights : wanted) weights.reserve(members.size());
  for (const StateId state : members) {
    auto weights = wanted.begin();
    (weights++)->push_back(chain.time[state]);
    for (const StateFlags& set : watched.sets)
      (weights++)->push_back(set[state] ? chain.time[state] : 0);
    for (const StateWeights& sum : watched.sums) (weights++)->push_back(sum[state]);
  }
  if (std::ranges::all_of(wanted[0], std::logical_not())) throw timeless_trap(chain, members[0]);
  if (members.size() == 1) return {{1 / wanted[0][0]}, {0}};
  return solve_balance(graph, wanted, options, job);
}

// Whether every state leads to state 0, if a few passes show it. Finding components takes longer.
bool quickly_leads_to_start(const Adjacency& graph, Job& job) {
  constexpr int kMostPasses = 24;
  const StateId states = graph.state_count();
  std::vector<std::atomic<bool>> leads(states);
  const auto known = [&](StateId state) { return leads[state].load(std::memory_order_relaxed); };
  leads[kInitialState] = true;
  StateId open = states - 1;
  for (int pass = 0; pass < kMostPasses && open > 0; ++pass) {
    const auto found = sum_of_blocks<StateId>(states, job, [&](StateId begin, StateId end) {
      StateId count = 0;
      for (StateId i = begin; i < end; ++i) {
        const StateId state = pass % 2 == 0 ? i : states - 1 - i;
        if (known(state) || std::ranges::none_of(graph.successors(state), known)) continue;
        leads[state].store(true, std::memory_order_relaxed);
        ++count;
      }
      return count;
    });
    if (found == 0) break;
    open -= found;
  }
  return open == 0;
}

LongRun irreducible_run(const Chain& chain, const Watched& watched, const SolverOptions& options,
                        Job& job) {
  const StateId states = chain.graph.state_count();
  std::vector<StateId> all(states);
  std::iota(all.begin(), all.end(), 0);
  return {.x = solve_class(chain, chain.graph, all, watched, options, job),
          .classes = {{0, states, {1, 0}}},
          .recurs = StateFlags(states, true)};
}

}  // namespace

LongRun long_run(const Chain& chain, const std::vector<StateFlags>& watched,
                 const SolverOptions& options, Job& job, const std::vector<StateWeights>& sums) {
  const WorkingFor working(job);
  const bool all_reachable =
      chain.explored && chain.graph.targets().data() == chain.explored->targets().data();
  if (all_reachable && quickly_leads_to_start(chain.graph, job))
    return irreducible_run(chain, {watched, sums}, options, job);
  const Components components(chain.graph, job);
  if (components.count() == 1) return irreducible_run(chain, {watched, sums}, options, job);

  const StateId states = chain.graph.state_count();
  if (chain.start_is_open) {
    ComponentId classes = 0;
    for (ComponentId id = 0; id < components.count(); ++id) classes += components.terminal(id);
    if (classes > 1) ask_for_start("the long run");
  }
  StateFlags closed(states);
  for (StateId state = 0; state < states; ++state)
    closed[state] = components.terminal(components.of(state));
  SolverOptions shared = options;  // the errors of the way in and of the classes add up
  shared.tolerance /= 2;
  Absorbed absorbed = absorb(chain, closed, closed, sums, shared, job);
  LongRun run{.x = {StateWeights(states), StateWeights(states), absorbed.x.quality},
              .time_to_settle = absorbed.time,
              .recurs = StateFlags(states)};
  std::vector<StateId> number(states);
  for (ComponentId component = 0; component < components.count(); ++component) {
    const std::span<const StateId> members = components.members(component);
    const auto reached = [&](StateId state) { return absorbed.reached[state]; };
    if (!components.terminal(component) || std::ranges::none_of(members, reached)) continue;
    Figure chance;
    for (const StateId state : members) chance += figure_at(absorbed.x, state);
    run.classes.push_back({members[0], static_cast<StateId>(members.size()), chance});
    const Estimate inside = solve_class(chain, class_graph(chain.graph, members, number), members,
                                        {watched, sums}, shared, job);
    run.x.quality.include(inside.quality);
    for (StateId i = 0; i < members.size(); ++i) {
      run.recurs[members[i]] = true;
      run.x.value[members[i]] = chance.value * inside.value[i];
      run.x.error[members[i]] =
          chance.error * (inside.value[i] + inside.error[i]) + chance.value * inside.error[i];
    }
  }
  run.settling = std::move(absorbed.x);
  TRAWL_ASSERT(!run.classes.empty());
  std::ranges::stable_sort(run.classes, std::greater(),
                           [](const ClosedClass& c) { return c.probability.value; });
  return run;
}

Passage passage_to(const Chain& chain, const StateFlags& goal, const SolverOptions& options,
                   Job& job, const std::vector<StateWeights>& sums) {
  const WorkingFor working(job);
  if (chain.start_is_open) ask_for_start("the way to a condition");
  const Components components(chain.graph, job);
  StateFlags hopeful(components.count()), ends(goal.size());
  for (ComponentId component = components.count(); component-- > 0;) {
    const auto leads_there = [&](StateId state) {
      return goal[state] || std::ranges::any_of(
                                chain.graph.successors(state),
                                [&](StateId next) -> bool { return hopeful[components.of(next)]; });
    };
    hopeful[component] = std::ranges::any_of(components.members(component), leads_there);
    for (const StateId state : components.members(component))
      ends[state] = goal[state] || !hopeful[component];
  }
  Absorbed absorbed = absorb(chain, ends, goal, sums, options, job);
  Passage passage{.time = absorbed.time, .x = std::move(absorbed.x)};
  for (StateId state = 0; state < goal.size(); ++state) {
    if (goal[state]) passage.probability += figure_at(passage.x, state);
    if (ends[state] && !goal[state] && absorbed.reached[state]) passage.time.reset();
  }
  if (passage.time) passage.probability = {1, 0};
  return passage;
}

}  // namespace trawl::markov
