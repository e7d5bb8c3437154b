#include <deque>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include <gtest/gtest.h>

#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/coverage/tours.hpp"
#include "tests/engine/testing/examples.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

// The cheapest suite that takes every chain that a suite can: a search over what has been covered.
std::uint64_t least_cost_by_search(const Graph& graph, std::size_t chain, Ending ending) {
  struct Position {
    Path recent;
    std::set<Path> covered;
    bool operator<(const Position& other) const {
      return std::tie(recent, covered) < std::tie(other.recent, other.covered);
    }
  };
  std::map<Position, std::uint64_t> costs{{{}, 0}};
  std::pair<std::size_t, std::uint64_t> best{0, 0};
  for (std::deque<Position> queue{{}}; !queue.empty(); queue.pop_front()) {
    const Position& at = queue.front();
    const std::uint64_t cost = costs[at] + 1;
    const StateId state = at.recent.empty() ? kInitialState : graph.target(at.recent.back());
    const auto visit = [&](const Position& next) {
      if (costs.emplace(next, cost).second) queue.push_back(next);
    };
    if (may_end(graph, state, ending)) {
      if (at.covered.size() > best.first) best = {at.covered.size(), cost};
      visit({{}, at.covered});
    }
    for (const EdgeId edge : graph.edges(state)) {
      Position next = at;
      next.recent.push_back(edge);
      if (next.recent.size() > chain) next.recent.erase(next.recent.begin());
      if (next.recent.size() == chain) next.covered.insert(next.recent);
      visit(next);
    }
  }
  return best.second;
}

TEST(Coverage, ChainsHaveTheLeastPossibleCost) {
  Job job({.threads = 1});
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < scaled(240); ++seed) {
    const std::size_t chain = 1 + seed % 3;
    const ModelPtr model = machine_of(small_machine(seed, 5, 1 + seed / 3 % (chain == 1 ? 8 : 6)));
    for (const Ending ending : kEndings) {
      const Trial trial(model, "switch", {.ending = ending, .chain = chain}, job);
      if (trial.made.achieved.required > 8) continue;
      ++compared;
      ASSERT_EQ(trial.suite.cost(), least_cost_by_search(trial.graph, chain, ending)) << seed;
      ASSERT_EQ(trial.made.achieved.least_cost, trial.suite.cost()) << seed;
    }
  }
  EXPECT_GT(compared, scaled(500));
}

// What a path covers, by the definitions. In these machines an edge is a transition.
std::set<Path> covered_by(const Graph& graph, const Path& path, const std::string& criterion) {
  Path states{kInitialState};
  for (const EdgeId edge : path) states.push_back(graph.target(edge));
  const Path& items =
      criterion == "nodes" || criterion.find("state") != std::string::npos ? states : path;
  std::set<Path> covered;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (criterion == "switch") {
      if (i > 0) covered.insert({items[i - 1], items[i]});
    } else if (criterion.starts_with("ordered")) {
      for (std::size_t j = i; j < items.size(); ++j) covered.insert({items[i], items[j]});
    } else {
      covered.insert({items[i]});
    }
  }
  return covered;
}

class EveryCriterion : public testing::TestWithParam<std::string> {};

TEST_P(EveryCriterion, CoversAllThatFitsWithNoNeedlessTest) {
  Job job({.threads = 2});
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const ModelPtr model = machine_of(small_machine(seed, 7, 3 + seed % 9));
    const bool capped = seed % 3 != 0;
    const TestOptions options{.max_length = capped ? 1 + seed % 5 : kUnlimited,
                              .ending = kEndings[seed / 2 % 4]};
    const Trial trial(model, GetParam(), options, job);
    const Achieved& achieved = trial.made.achieved;
    ASSERT_TRUE(trial.passes());
    ASSERT_EQ(trial.made.cost(), trial.suite.cost());
    ASSERT_LE(achieved.least_cost.value_or(0), trial.suite.cost());
    ASSERT_EQ(achieved.required, achieved.covered + achieved.infeasible);
    ASSERT_EQ(achieved.infeasible_names.size(), achieved.infeasible);

    std::map<Path, int> times;
    for (const Path& path : trial.paths) {
      ASSERT_LE(path.size(), options.max_length);
      ASSERT_TRUE(may_end(trial.graph, trial.end_of(path), options.ending));
      for (const Path& item : covered_by(trial.graph, path, GetParam())) ++times[item];
    }
    for (const Path& path : trial.paths) {
      ASSERT_TRUE(std::ranges::any_of(covered_by(trial.graph, path, GetParam()),
                                      [&](const Path& item) { return times[item] == 1; }));
    }
    ASSERT_EQ(achieved.covered, times.size());
    const Measured measured = measure_coverage(model, trial.replayed, GetParam(), options, job);
    ASSERT_EQ(measured.required, achieved.required);
    ASSERT_EQ(measured.covered, achieved.covered);

    for_each_walk(trial.graph, [&](const Path& path, StateId state) {
      if (may_end(trial.graph, state, options.ending)) {
        for (const Path& item : covered_by(trial.graph, path, GetParam()))
          EXPECT_TRUE(times.contains(item));
      }
      return path.size() < std::min<std::uint64_t>(options.max_length, 4 + (capped ? 1 : 0));
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Coverage, EveryCriterion,
                         testing::Values("states", "nodes", "edges", "transitions", "switch",
                                         "ordered-state-pairs", "ordered-transition-pairs"));

// A flow is the cheapest exactly if no cycle of further and fewer moves saves anything. This is
// Bellman and Ford's search for one. The last node takes the resets, of which one has to stay.
bool can_be_cheaper(const TestGraph& test_graph, const Flow& flow, std::int64_t reset_cost) {
  const Adjacency& graph = test_graph.graph();
  const StateId hub = graph.state_count();
  std::vector<std::int64_t> distance(hub + 1);
  bool changed = true;
  const auto relax = [&](StateId from, StateId to, std::int64_t cost, bool used) {
    changed |=
        distance[from] + cost < distance[to] || (used && distance[to] - cost < distance[from]);
    distance[to] = std::min(distance[to], distance[from] + cost);
    if (used) distance[from] = std::min(distance[from], distance[to] - cost);
  };
  for (StateId round = 0; round <= hub + 1 && std::exchange(changed, false); ++round) {
    for (StateId state = 0; state < hub; ++state) {
      for (const EdgeId edge : graph.edges(state)) {
        relax(state, graph.target(edge), 1, flow.repeats[edge] > 0);
      }
      if (test_graph.is_end(state)) relax(state, hub, reset_cost, flow.resets[state] > 0);
    }
    relax(hub, kInitialState, 0, std::accumulate(flow.resets.begin(), flow.resets.end(), 0U) > 1);
  }
  return changed;
}

// Takes each required edge, in tests that are runs of the graph and end where they may.
void expect_tours(const TestGraph& test_graph, const RequiredEdges& required, const Walks& walks) {
  RequiredEdges taken(required.size());
  for (std::size_t test = 0; test < walks.size(); ++test) {
    StateId state = kInitialState;
    for (const EdgeId edge : walks[test]) {
      ASSERT_EQ(test_graph.graph().source(edge),
                std::exchange(state, test_graph.graph().target(edge)));
      taken[edge] = 1;
    }
    ASSERT_TRUE(test_graph.is_end(state));
  }
  ASSERT_EQ(taken, required);
}

TEST(Coverage, TheFlowIsTheCheapestOnDeepAndShallowGraphs) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const std::int64_t states = 20 + 2 * seed, reach = 2 + random() % (seed % 3 == 0 ? states : 9);
    OwnedGraph graph;
    for (std::int64_t state = 0; state + 1 < states; ++state, graph.end_state()) {
      graph.targets.push_back(state + 1);
      while (random() % 3 != 0) {
        const std::int64_t jump = random() % (2 * reach) - (seed % 5 == 0 ? 0 : reach);
        graph.targets.push_back(std::clamp<std::int64_t>(state + jump, 0, states - 1));
      }
    }
    graph.end_state();
    const TestGraph test_graph(graph.view(), {.ending = kEndings[seed / 2 % 4]}, job);
    const RequiredEdges required = edges_from(test_graph);
    if (std::ranges::count(required, 1) == 0) continue;
    const std::int64_t reset_cost = seed % 7 == 0 ? states : 1;
    const Flow flow =
        cheapest_flow(test_graph, surplus_of(graph.view(), required), reset_cost, job);
    ASSERT_FALSE(can_be_cheaper(test_graph, flow, reset_cost));
    expect_tours(test_graph, required, join_tours(test_graph, required, flow, job).walks);
  }
}

TEST(Coverage, TheQuickFlowBalancesAndItsBoundHolds) {
  Job job({.threads = 2});
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Graph graph = graph_of(small_machine(seed, 10 + seed, 20 + 2 * seed));
    const TestGraph test_graph(graph, {.ending = kEndings[seed / 2 % 4]}, job);
    const RequiredEdges required = edges_from(test_graph);
    if (std::ranges::count(required, 1) == 0) continue;
    const Surplus surplus = surplus_of(graph, required);
    const Tours best =
        join_tours(test_graph, required, cheapest_flow(test_graph, surplus, 1, job), job);
    const Tours quick = join_tours(test_graph, required, quick_flow(test_graph, surplus, job), job);
    ASSERT_LE(quick.least_cost, best.walks.cost()) << seed;
    ASSERT_GE(quick.walks.cost(), best.walks.cost()) << seed;
    expect_tours(test_graph, required, quick.walks);
  }
}

TEST(Coverage, StatesOfAGraphWithoutCyclesCostTheLeastPossible) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    std::vector<Arc> arcs = small_machine(seed, 10, 30);
    std::erase_if(arcs, [](const Arc& arc) { return arc.from > arc.to; });
    const Generated made = generate_tests(graph_of(arcs), "states", {}, nullptr, job);
    ASSERT_EQ(made.achieved.least_cost, made.cost()) << seed;
  }
}

TEST(Coverage, ListsWhatNoRunReaches) {
  Job job;
  const ModelPtr model = machine_of({{"a", "x", "b"}, {"lost", "y", "a"}});
  EXPECT_EQ(Trial(model, "states", {}, job).made.achieved.infeasible_names,
            std::vector<std::string>{"lost"});
  EXPECT_EQ(Trial(model, "transitions", {}, job).made.achieved.infeasible_names,
            std::vector<std::string>{"t1"});
  EXPECT_EQ(Trial(model, "edges", {}, job).made.achieved.notes.at(0),
            "No run fires 1 of the model's 2 transitions; the criterion transitions lists them.");
  EXPECT_EQ(Trial(model, "edges", {.ending = Ending::initial}, job).made.achieved.infeasible_names,
            std::vector<std::string>{"a -x-> b"});
}

TEST(Coverage, EdgesThatNoTestCanTellApartCountTogether) {
  Job job;
  const ModelPtr model = machine_of({{"a", "x", "b"}, {"a", "x", "b"}, {"b", "y", "a"}});
  for (const std::string& criterion : measurable_criteria()) {
    const Trial trial(model, criterion, {}, job);
    EXPECT_TRUE(trial.passes()) << criterion;
    EXPECT_EQ(measure_coverage(model, trial.replayed, criterion, {}, job).covered,
              trial.made.achieved.required)
        << criterion;
  }
}

TEST(Coverage, RefusesASuiteOverTheSizeLimitBeforeItsFirstTest) {
  Job job;
  const Graph graph = graph_of({{"a", "x", "a"}, {"a", "y", "a"}});
  Suite suite;
  try {
    generate_tests(graph, "switch", {.chain = 40}, &suite, job);
    FAIL();
  } catch (const LimitReached& limit) {
    EXPECT_STREQ(
        limit.what(),
        "the suite would have at least 1,099,511,627,776 steps, and TestOptions::max_steps allows "
        "100,000,000 steps; try a shorter TestOptions::chain, or the criterion edges");
  }
  EXPECT_EQ(suite.size(), 0U);
}

}  // namespace
}  // namespace trawl::test
