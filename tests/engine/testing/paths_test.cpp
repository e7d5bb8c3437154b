#include "engine/graph/paths.hpp"

#include <map>
#include <set>

#include <gtest/gtest.h>

#include "engine/graph/components.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "tests/engine/testing/examples.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

std::set<Path> simple_paths_by_listing(const Graph& graph, const TestOptions& options) {
  const Ending ending = options.ending == Ending::anywhere ? Ending::dead : options.ending;
  std::set<Path> paths;
  for_each_walk(graph, [&](const Path& path, StateId state) {
    const auto visits =
        std::ranges::count(path, state, [&](EdgeId edge) { return graph.target(edge); });
    const bool back = !path.empty() && state == kInitialState;
    const bool ends =
        back ? ending != Ending::dead : graph.edges(state).empty() && ending != Ending::initial;
    if (ends) paths.insert(path);
    return visits <= 1 && !back && path.size() < options.max_length;
  });
  return paths;
}

TEST(PathCriteria, AllPathsAreCountedAndListed) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const ModelPtr model = machine_of(small_machine(seed, 9, 4 + seed % 17));
    TestOptions options{.max_length = seed % 3 == 0 ? 1 + seed % 7 : kUnlimited,
                        .ending = kEndings[seed / 2 % 4]};
    const Trial trial(model, "all-paths", options, job);
    const std::set<Path> expected = simple_paths_by_listing(trial.graph, options);
    ASSERT_EQ(std::set(trial.paths.begin(), trial.paths.end()), expected) << seed;
    ASSERT_EQ(trial.paths.size(), expected.size()) << seed;
    options.count_only = true;
    const SuiteSize size = generate_tests(trial.graph, "all-paths", options, nullptr, job)
                               .achieved.counted.value_or(SuiteSize{});
    ASSERT_EQ(size.tests, std::to_string(expected.size())) << seed;
    ASSERT_EQ(size.steps, std::to_string(trial.suite.steps())) << seed;
  }
}

TEST(PathCriteria, CountsPastSixtyFourBitsAndBoundsWhatItCannotCount) {
  Job job;
  std::vector<Arc> ladder, clique;
  for (int i = 0; i < 200; ++i)
    ladder.push_back({std::to_string(i / 2), i % 2 == 0 ? "a" : "b", std::to_string(i / 2 + 1)});
  for (int i = 0; i < 40 * 41; ++i)
    clique.push_back({std::to_string(i / 41), std::to_string(i), std::to_string(i % 41)});
  const auto count = [&](const std::vector<Arc>& arcs) {
    return generate_tests(graph_of(arcs), "all-paths", {.count_only = true}, nullptr, job)
        .achieved.counted.value_or(SuiteSize{});
  };
  EXPECT_EQ(count(ladder).tests, "1267650600228229401496703205376");
  EXPECT_THROW(generate_tests(graph_of(ladder), "all-paths", {}, nullptr, job), LimitReached);
  const SuiteSize bound = count(clique);
  EXPECT_FALSE(bound.exact);
  EXPECT_EQ(bound.tests, "549755813888");  // the paths through rising states, 2^39
}

// Two machines side by side.
std::vector<Arc> interleaved(const std::vector<Arc>& left, const std::vector<Arc>& right) {
  const auto states_of = [](const std::vector<Arc>& arcs) {
    std::set<std::string> states{"s0"};
    for (const Arc& arc : arcs) states.insert(arc.to);
    return states;
  };
  std::vector<Arc> arcs;
  for (const std::string& other : states_of(right)) {
    for (const Arc& arc : left)
      arcs.push_back({arc.from + other, "l" + arc.output, arc.to + other});
  }
  for (const std::string& other : states_of(left)) {
    for (const Arc& arc : right)
      arcs.push_back({other + arc.from, "r" + arc.output, other + arc.to});
  }
  return arcs;
}

TEST(PathCriteria, ScenariosAreTheClassesOfInterleavings) {
  Job job({.threads = 1});
  std::size_t merged = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    std::vector<Arc> right = small_machine(2 * seed + 1000, 4, 4);
    std::erase_if(right, [](const Arc& arc) { return arc.from >= arc.to; });
    const Trial trial(machine_of(interleaved(small_machine(2 * seed, 4, 5), right)), "scenarios",
                      {}, job);
    // Two paths differ only in the order of independent steps if each side does the same.
    const auto by_side = [&](const Path& path) {
      std::map<char, std::string> sides;
      for (const EdgeId edge : path)
        sides[trial.graph.step_of(edge).input[0]] += trial.graph.step_of(edge).input;
      return sides['l'] + sides['r'];
    };
    const std::set<Path> paths = simple_paths_by_listing(trial.graph, {});
    std::set<std::string> expected;
    for (const Path& path : paths) expected.insert(by_side(path));
    std::multiset<std::string> found;
    for (const Path& path : trial.paths) {
      ASSERT_TRUE(paths.contains(path)) << seed;
      found.insert(by_side(path));
    }
    ASSERT_EQ(found, std::multiset(expected.begin(), expected.end())) << seed;
    merged += paths.size() - found.size();
  }
  EXPECT_GT(merged, 1000U);
}

TEST(PathCriteria, ScenariosDoNotListThePaths) {
  Job job;
  std::vector<Arc> chain;
  chain.reserve(60);
  for (int i = 0; i < 60; ++i)
    chain.push_back({"s" + std::to_string(i), "", "s" + std::to_string(i + 1), std::to_string(i)});
  EXPECT_EQ(
      generate_tests(graph_of(interleaved(chain, chain)), "scenarios", {}, nullptr, job).tests, 1U);
}

// By Dilworth's theorem: the most edges between components of which no path takes two.
std::size_t widest_cut(const Graph& graph, Job& job) {
  const Components components(graph, job);
  std::vector<EdgeId> crossing;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    if (components.of(graph.source(edge)) != components.of(graph.target(edge)))
      crossing.push_back(edge);
  }
  std::vector<unsigned> later(crossing.size());
  for (std::size_t i = 0; i < crossing.size(); ++i) {
    const auto distances = distances_from(graph, std::vector{graph.target(crossing[i])}, job);
    for (std::size_t j = 0; j < crossing.size(); ++j)
      later[i] |= distances[graph.source(crossing[j])] != kUnreachable ? 1U << j : 0;
  }
  std::size_t widest = 1;
  for (unsigned cut = 0; cut < 1U << crossing.size(); ++cut) {
    unsigned after = 0;
    for (std::size_t i = 0; i < crossing.size(); ++i) after |= (cut >> i & 1) != 0 ? later[i] : 0;
    if ((after & cut) == 0) widest = std::max<std::size_t>(widest, std::popcount(cut));
  }
  return widest;
}

TEST(PathCriteria, ApcoCoversEveryEdgeWithTheFewestTests) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const ModelPtr model = machine_of(small_machine(seed, 8, 2 + seed % 11));
    const TestOptions options{.max_length = seed % 5 == 0 ? 4 : kUnlimited,
                              .ending = seed % 3 == 0 ? kEndings[seed / 3 % 4] : Ending::anywhere};
    const Trial trial(model, "apco", options, job);
    std::set<EdgeId> taken;
    for (const Path& path : trial.paths) {
      taken.insert(path.begin(), path.end());
      ASSERT_TRUE(may_end(trial.graph, trial.end_of(path), options.ending)) << seed;
    }
    ASSERT_EQ(taken.size(), trial.made.achieved.covered) << seed;
    ASSERT_EQ(taken.size(), Trial(model, "edges", options, job).made.achieved.covered) << seed;
    if (seed % 5 != 0 && options.ending == Ending::anywhere) {
      ASSERT_EQ(trial.suite.size(), widest_cut(trial.graph, job)) << seed;
    }
  }
}

// Inputs "a" are inputs, "b" outputs and "c" internal.
Roles roles_by_letter(const std::vector<Arc>& arcs) {
  std::vector<Role> roles;
  roles.reserve(arcs.size());
  for (const Arc& arc : arcs)
    roles.push_back(arc.input[0] == 'a'   ? Role::input
                    : arc.input[0] == 'b' ? Role::output
                                          : Role::internal);
  return Roles(roles);
}

std::multiset<std::string> events_of(const Suite& suite) {
  std::multiset<std::string> traces;
  for (std::size_t test = 0; test < suite.size(); ++test) {
    std::string trace;
    for (const SuiteStep& step : suite.test(test))
      trace += suite.inputs()[step.input] + suite.outputs()[step.output];
    std::erase_if(trace, [](char c) { return c == ';' || c == ' '; });
    traces.insert(trace);
  }
  return traces;
}

TEST(PathCriteria, IoTracesAreTheDistinctObservableSequences) {
  Job job({.threads = 2});
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    std::vector<Arc> arcs = small_machine(2 * seed, 8, 14);
    std::erase_if(arcs, [](const Arc& arc) { return arc.from >= arc.to; });
    if (arcs.empty()) continue;
    for (Arc& arc : arcs) arc.input += std::to_string(std::stoi(arc.output) % 2);
    const ModelPtr model = machine_of(arcs);
    const TestOptions options{.roles = roles_by_letter(arcs)};
    const Trial trial(model, "io-traces", options, job);
    std::set<std::string> expected;
    for (const Path& path : simple_paths_by_listing(trial.graph, {})) {
      std::string trace;
      for (const EdgeId edge : path)
        trace += trial.graph.step_of(edge).input[0] == 'c' ? "" : trial.graph.step_of(edge).input;
      expected.insert(trace);
    }
    ASSERT_EQ(events_of(trial.suite), std::multiset(expected.begin(), expected.end())) << seed;
    ASSERT_TRUE(trial.passes()) << seed;
    if (seed % 20 != 0) continue;
    Suite simulated;
    simulate_tests(model, 1000, options, &simulated, job);
    ASSERT_EQ(events_of(simulated), events_of(trial.suite)) << seed;
  }
}

TEST(PathCriteria, MarkedSuitesOfCyclicModelsReplay) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const std::vector<Arc> arcs = small_machine(seed, 6, 3 + seed % 8);
    const ModelPtr model = machine_of(arcs);
    const TestOptions options{
        .max_length = 4, .ending = kEndings[seed / 2 % 4], .roles = roles_by_letter(arcs)};
    for (const char* criterion : {"io-traces", "edges"}) {
      const Trial trial(model, criterion, options, job);
      ASSERT_TRUE(trial.passes()) << criterion << seed;
      for (const Path& path : trial.paths)
        ASSERT_TRUE(may_end(trial.graph, trial.end_of(path), options.ending)) << seed;
    }
  }
}

TEST(MarkedSuites, ReplayConfirmsTheGeneratorsCoverage) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < scaled(300); ++seed) {
    const std::vector<Arc> arcs = small_machine(seed, 6, 3 + seed % 8);
    const ModelPtr model = machine_of(arcs);
    const TestOptions options{.ending = kEndings[seed / 2 % 4], .roles = roles_by_letter(arcs)};
    for (const std::string& criterion : measurable_criteria()) {
      const Trial trial(model, criterion, options, job);
      ASSERT_EQ(measure_coverage(model, trial.replayed, criterion, options, job).covered,
                trial.made.achieved.covered)
          << criterion << seed;
    }
  }
}

TEST(MarkedSuites, OnlyRunsThatExplainATestCount) {
  Job job({.threads = 1});
  const std::vector<Arc> arcs{{"p", "a", "q"},  {"q", "c1", "r"}, {"q", "c2", "r"},
                              {"q", "c3", "s"}, {"r", "b1", "p"}, {"s", "b2", "p"}};
  const ModelPtr model = machine_of(arcs);
  const TestOptions options{.roles = roles_by_letter(arcs)};
  Suite suite;
  suite.begin_test("t");
  suite.add_step({"a", "b1"});
  suite.end_test();
  const Replayed replayed = replay(model, suite, options.roles, job, Explanations::all);
  EXPECT_EQ(measure_coverage(model, replayed, "transitions", options, job).missed,
            (std::vector<std::string>{"t3", "t5"}));
  EXPECT_EQ(measure_coverage(model, replayed, "switch", options, job).covered, 4U);
}

}  // namespace
}  // namespace trawl::test
