#include "engine/testing/complete/criteria.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include "engine/testing/complete/distinguishing.hpp"
#include "engine/testing/generate.hpp"
#include "engine/testing/suite.hpp"
#include "formats/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/small_machines.hpp"

namespace trawl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr Criterion kCriteria[] = {uio_tests, ds_tests,  w_tests,
                                   wp_tests,  hsi_tests, complete_tests};

// The machines of Kammradt's thesis (UFSC, 2022), whose suites have 78 and 45 steps.
const Table kDsMachine = {{{1, 0}, {5, 0}}, {{2, 0}, {4, 1}}, {{3, 0}, {1, 0}},
                          {{4, 0}, {0, 0}}, {{5, 0}, {3, 1}}, {{1, 1}, {4, 1}}};
const Table kUioMachine = {
    {{3, 0}, {0, 2}}, {{4, 1}, {2, 0}}, {{1, 0}, {3, 0}}, {{4, 0}, {3, 1}}, {{2, 1}, {0, 1}}};

TEST(FaultComplete, DsBeatsThePublishedSuite) {
  const Collected suite(ds_tests, graph_of_table(kDsMachine));
  EXPECT_LT(suite.steps(), 78U);
  EXPECT_THAT(suite.notes(), HasSubstr("The preset distinguishing sequence is"));
  EXPECT_FALSE(find_impostor(kDsMachine, suite.tests, 6));
}

TEST(FaultComplete, UioBeatsThePublishedSuite) {
  const Collected suite(uio_tests, graph_of_table(kUioMachine));
  EXPECT_LT(suite.steps(), 45U);
  EXPECT_THAT(suite.notes(), Not(HasSubstr("separating")));
  EXPECT_EQ(suite.achieved.required, 10U);
  EXPECT_EQ(suite.achieved.covered, 10U);
  EXPECT_FALSE(find_impostor(kUioMachine, suite.tests, 5));
}

TEST(FaultComplete, SaysWhichStatesHaveNoSequenceOfTheirOwn) {
  // Each input merges s0 with one of the others.
  const Graph graph = graph_of_table({{{1, 0}, {2, 0}}, {{1, 0}, {0, 1}}, {{0, 1}, {2, 0}}});
  EXPECT_THAT(Collected(uio_tests, graph).notes(),
              AllOf(HasSubstr("have no unique"), HasSubstr("1 of the 3 states: 's0'.")));
  EXPECT_THAT(Collected(ds_tests, graph).notes(), HasSubstr("no distinguishing sequence"));
}

TEST(FaultComplete, DsTurnsAdaptiveWithoutAPresetSequence) {
  // After "a", one pair of states needs "b" and the other "c", and each merges the other pair.
  const Table table = {{{0, 0}, {1, 0}, {2, 0}, {1, 0}},
                       {{1, 0}, {1, 1}, {2, 0}, {1, 0}},
                       {{2, 1}, {3, 0}, {0, 0}, {1, 0}},
                       {{3, 1}, {3, 0}, {0, 1}, {1, 0}}};
  const Collected suite(ds_tests, graph_of_table(table));
  EXPECT_THAT(suite.notes(), HasSubstr("has no preset distinguishing sequence"));
  EXPECT_FALSE(find_impostor(table, suite.tests, 4));
}

TEST(FaultComplete, MinimisesAndSaysSo) {
  const Graph graph = graph_of({{"a", "x", "b", "0"}, {"b", "x", "c", "1"}, {"c", "x", "b", "0"}});
  for (const Criterion criterion : kCriteria) {
    EXPECT_THAT(Collected(criterion, graph, {.extra_states = 3}).notes(),
                AllOf(HasSubstr("minimised from 3 states to 2"), HasSubstr("'c' from 'a'"),
                      HasSubstr("at most 5 states"), Not(HasSubstr("partial"))));
  }
}

TEST(FaultComplete, StatesItsGuaranteeForAPartialMachine) {
  const Graph graph = graph_of({{"s0", "a", "s1"}, {"s1", "b", "s2"}});
  EXPECT_THAT(Collected(complete_tests, graph).notes(),
              AllOf(HasSubstr("partial"), Not(HasSubstr("minimised"))));
}

TEST(FaultComplete, NeedsNoTestForAModelWithoutSteps) {
  for (const Criterion criterion : kCriteria) {
    EXPECT_TRUE(
        Collected(criterion, graph_of(std::vector<Arc>{}), {.extra_states = 1}).tests.empty());
  }
}

TEST(FaultComplete, NamesTheStateAndInputOfNondeterminism) {
  for (const Arc& rival : {Arc{"busy", "go", "busy", "x"}, Arc{"busy", "go", "idle", "y"}}) {
    const Graph graph = graph_of({{"idle", "go", "busy"}, {"busy", "go", "idle", "x"}, rival});
    for (const Criterion criterion : kCriteria) {
      EXPECT_THAT([&] { Collected(criterion, graph); },
                  ThrowsMessage<InputError>(HasSubstr("in state 'busy' the input 'go'")));
    }
  }
}

TEST(FaultComplete, TakesARepeatedArcAsOne) {
  const Collected suite(complete_tests, graph_of({{"s0", "a", "s0", "x"}, {"s0", "a", "s0", "x"}}));
  EXPECT_EQ(suite.tests, std::vector<Inputs>{{0}});
}

TEST(FaultComplete, RefusesAHugeSuiteWithItsSize) {
  // 7 transitions lie outside the tree, and each is followed by 2^30 sequences.
  const Graph graph = graph_of_table(kDsMachine);
  for (const Criterion criterion : kCriteria) {
    EXPECT_THAT([&] { Collected(criterion, graph, {.extra_states = 30}); },
                ThrowsMessage<LimitReached>(HasSubstr("at least 7,516,192,768 steps")));
    EXPECT_THROW(Collected(criterion, graph, {.extra_states = kUnlimited}), InputError);
  }
}

TEST(FaultComplete, EstimatesASizeThatOnlyGenerationShows) {
  std::mt19937 random(5);
  const Graph graph = graph_of_table(random_table(random, 200, 20, 2, 0));
  EXPECT_THAT([&] { Collected(hsi_tests, graph, {.max_steps = 5'000'000, .extra_states = 2}); },
              ThrowsMessage<LimitReached>(HasSubstr("would have about")));
}

TEST(FaultComplete, ForeseesTheSizeFromTheIdentifiers) {
  // Only the last state of the ring answers otherwise, so each loop needs a long way to it.
  Table ring;
  for (int state = 0; state < 5000; ++state) {
    ring.push_back({{(state + 1) % 5000, state == 4999 ? 1 : 0}, {state, 0}});
  }
  EXPECT_THAT([&] { Collected(complete_tests, graph_of_table(ring), {.max_steps = 1'000'000}); },
              ThrowsMessage<LimitReached>(HasSubstr("probably more than")));
}

TEST(FaultComplete, KeepsTestsWithinALength) {
  const Graph graph = graph_of_table(kUioMachine);
  const auto longest = [&](std::uint64_t max_length) {
    const Collected suite(complete_tests, graph, {.max_length = max_length});
    EXPECT_FALSE(find_impostor(kUioMachine, suite.tests, 5));
    return std::ranges::max(suite.tests, {}, &Inputs::size).size();
  };
  EXPECT_GT(longest(kUnlimited), 7U);
  EXPECT_LE(longest(7), 7U);
}

TEST(FaultComplete, LeavesRoomForTheEnding) {
  Job job({.threads = 1});
  Suite suite;
  generate_tests(graph_of_table(kUioMachine), "complete",
                 {.max_length = 12, .ending = Ending::initial}, &suite, job);
  ASSERT_GT(suite.size(), 0U);
  for (std::size_t test = 0; test < suite.size(); ++test) {
    EXPECT_LE(suite.test(test).size(), 12U);
    EXPECT_EQ(suite.texts_of(suite.test(test).back()).state, "s0");
  }
}

// These are too large to enumerate, and take the paths meant for nets and for large machines.
TEST(FaultComplete, KillsSampledMutantsOfLargerMachines) {
  std::mt19937 random(8);
  for (const auto [states, inputs, arcs] : {std::array{300, 26, 150}, {1100, 8, 30000}}) {
    Table table;
    for (int state = 0; state < states; ++state) table.emplace_back(inputs, Cell{state, kRefused});
    for (int arc = 0; arc < arcs; ++arc) {
      table[random() % states][random() % inputs] = {static_cast<int>(random() % states), arc % 2};
    }
    // A ring with one output of its own makes it minimal.
    for (int state = 0; state < states; ++state) {
      table[state][state % inputs] = {(state + 1) % states, state == 0 ? 2 : 0};
    }
    const Table original = table;
    const Collected suite(complete_tests, graph_of_table(table));
    ASSERT_THAT(suite.notes(), Not(HasSubstr("minimised")));
    for (int round = 0; round < 300; ++round) {
      Cell& cell = table[random() % states][random() % inputs];
      const Cell before =
          std::exchange(cell, {static_cast<int>(random() % states), std::max(cell.output, 0)});
      if (passes(original, table, suite.tests)) {
        ASSERT_TRUE(equivalent(original, table)) << states << " states, round " << round;
      }
      cell = before;
    }
  }
}

// Whether some input, and so on for each answer, tells the states apart without merging any.
bool has_adaptive_sequence(const Table& table, const std::set<int>& states,
                           std::set<std::set<int>> on_the_way = {}) {
  if (states.size() == 1) return true;
  if (!on_the_way.insert(states).second) return false;
  for (std::size_t input = 0; input < table[0].size(); ++input) {
    std::map<int, std::set<int>> answers;
    const bool merges = std::ranges::any_of(states, [&](int state) {
      return !answers[table[state][input].output].insert(table[state][input].next).second;
    });
    if (!merges && std::ranges::all_of(answers, [&](const auto& answer) {
          return has_adaptive_sequence(table, answer.second, on_the_way);
        })) {
      return true;
    }
  }
  return false;
}

TEST(Sequences, AreFoundExactlyWhenTheyExist) {
  using namespace complete;
  std::mt19937 random(6);
  Job job({.threads = 1});
  int without_adaptive = 0, preset_ones = 0;
  for (int round = 0; round < 1000; ++round) {
    const Table table = random_table(random, 2 + round % 5, 2 + round % 2, 2, round % 7 * 5);
    const Graph graph = graph_of_table(table);
    const InputGraph inputs(graph, job);
    const Mealy machine(inputs, find_equivalence(inputs, Predecessors(graph, job), job));
    ASSERT_EQ(machine.states(), minimal_states(table));
    if (machine.states() != table.size()) continue;

    std::set<int> all;
    for (StateId state = 0; state < machine.states(); ++state) all.insert(state);
    const std::optional<Family> adaptive = adaptive_sequence(machine, job);
    ASSERT_EQ(adaptive.has_value(), has_adaptive_sequence(table, all)) << "round " << round;
    const Sought preset = preset_sequence(machine, job);
    ASSERT_NE(preset.sequence.has_value(), preset.none_exists);
    without_adaptive += !adaptive;
    preset_ones += preset.sequence.has_value();

    const std::vector<Sought> unique = unique_sequences(machine, Family(machine.states()), job);
    for (StateId state = 0; state < machine.states(); ++state) {
      ASSERT_NE(unique[state].sequence.has_value(), unique[state].none_exists);
      std::vector<Sequence> claimed;
      if (unique[state].sequence) claimed.push_back(*unique[state].sequence);
      if (preset.sequence) claimed.push_back(*preset.sequence);
      if (adaptive) {
        ASSERT_TRUE(unique[state].sequence);
        ASSERT_EQ((*adaptive)[state].size(), 1U);
        claimed.push_back((*adaptive)[state].front());
      }
      for (const Sequence& sequence : claimed) {
        for (StateId rival = 0; rival < machine.states(); ++rival) {
          ASSERT_EQ(machine.separated_after(state, rival, sequence) == 0, rival == state);
        }
      }
    }
  }
  EXPECT_GT(preset_ones, 100);
  EXPECT_GT(without_adaptive, 50);
}

TEST(FaultComplete, CostsLessThanTheBestPeerOnPublicMachines) {
  SKIP_WITHOUT_CORPUS();
  for (const unsigned extra : {0, 1}) {
    double logarithms = 0, machines = 0;
    for (const Row& row : read_table(corpus() / "machines/expected.tsv")) {
      const std::string& peer = row.at("peer_cost_k" + std::to_string(extra));
      // The largest are left to the benchmarks.
      if (peer.empty() || std::stod(peer) > 2e6) continue;
      const Collected suite(complete_tests,
                            graph_of(load_model(corpus() / "machines" / row.at("file"))),
                            {.extra_states = extra});
      const double ratio = (suite.steps() + suite.tests.size()) / std::stod(peer);
      EXPECT_LE(ratio, 1.05) << row.at("file") << ", " << extra << " extra states";
      logarithms += std::log(ratio);
      ++machines;
    }
    EXPECT_LE(std::exp(logarithms / machines), 0.9) << extra << " extra states";
  }
}

}  // namespace
}  // namespace trawl::test
