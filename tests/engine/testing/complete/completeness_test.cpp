#include <algorithm>
#include <functional>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include "engine/testing/complete/criteria.hpp"
#include "engine/testing/complete/prover.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/small_machines.hpp"

namespace trawl::test {
namespace {

// Counts through every table of that shape with the outputs 0 and 1, partial ones too.
void for_each_table(int states, int inputs, const std::function<void(const Table&)>& visit) {
  const int choices = 2 * states + 1;
  long tables = 1;
  for (int cell = 0; cell < states * inputs; ++cell) tables *= choices;
  Table table(states, std::vector<Cell>(inputs));
  for (long number = 0; number < tables; ++number) {
    long digits = number;
    for (int cell = 0; cell < states * inputs; ++cell, digits /= choices) {
      const int digit = digits % choices, state = cell / inputs;
      table[state][cell % inputs] =
          digit == 2 * states ? Cell{state, kRefused} : Cell{digit / 2, digit % 2};
    }
    visit(table);
  }
}

bool brute_force_finds_impostor(const Table& table, const std::vector<Inputs>& tests, int states) {
  bool found = false;
  for_each_table(states, table[0].size(), [&](const Table& system) {
    found = found || (passes(table, system, tests) && !equivalent(table, system));
  });
  return found;
}

// Sizes at which all machines can be gone through in milliseconds.
Table small_table(std::mt19937& random, int extra) {
  const int states = 1 + random() % (extra == 0 ? 6 : 5 - extra);
  const int inputs = 1 + random() % (extra < 2 ? 3 : 2);
  return random_table(random, states, inputs, 1 + random() % 3, random() % 3 == 0 ? 30 : 0);
}

// A graph lacks an input that the table never accepts.
bool accepts_every_input(const Table& table) {
  for (std::size_t input = 0; input < table[0].size(); ++input) {
    if (std::ranges::all_of(table, [&](auto& row) { return row[input].output == kRefused; })) {
      return false;
    }
  }
  return true;
}

TEST(ImpostorSearch, AgreesWithBruteForceOnSuitesWithGaps) {
  std::mt19937 random(1);
  int with_impostor = 0;
  constexpr int kRounds = 40;
  for (int round = 0; round < kRounds; ++round) {
    const Table table = random_table(random, 2 + round % 2, 2, 2, 15);
    const unsigned extra = 3 - table.size();
    auto tests = Collected(w_tests, graph_of_table(table), {.extra_states = extra}).tests;
    tests[random() % tests.size()].pop_back();
    const bool expected = brute_force_finds_impostor(table, tests, 3);
    EXPECT_EQ(find_impostor(table, tests, 3).has_value(), expected) << "round " << round;
    with_impostor += expected;
  }
  EXPECT_GT(with_impostor, kRounds / 8);
  EXPECT_LT(with_impostor, kRounds);
}

struct Named {
  const char* name;
  Criterion criterion;
  int machines;  // for each number of extra states
};

void PrintTo(const Named& named, std::ostream* out) { *out << named.name; }

class Completeness : public testing::TestWithParam<Named> {};

TEST_P(Completeness, NoSmallMachinePassesButDiffers) {
  std::mt19937 random(2);
  for (const unsigned extra : {0, 1, 2}) {
    for (int round = 0; round < GetParam().machines; ++round) {
      const Table table = small_table(random, extra);
      const Collected suite(GetParam().criterion, graph_of_table(table), {.extra_states = extra});
      ASSERT_FALSE(find_impostor(table, suite.tests, minimal_states(table) + extra))
          << extra << " extra states, round " << round;

      std::vector<Inputs> sorted = suite.tests;
      std::ranges::sort(sorted);
      const auto is_prefix = [](const Inputs& one, const Inputs& other) {
        return std::ranges::mismatch(one, other).in1 == one.end();
      };
      ASSERT_EQ(std::ranges::adjacent_find(sorted, is_prefix), sorted.end()) << "round " << round;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Criteria, Completeness,
                         testing::Values(Named{"uio", uio_tests, 40}, Named{"ds", ds_tests, 40},
                                         Named{"w", w_tests, 200}, Named{"wp", wp_tests, 200},
                                         Named{"hsi", hsi_tests, 200},
                                         Named{"complete", complete_tests, 60}),
                         testing::PrintToStringParamName());

// One attempt of `complete` with tactics drawn at random: the criterion would show only its best.
std::vector<Inputs> one_attempt(const Table& table, unsigned extra, std::mt19937& random,
                                Job& job) {
  using namespace complete;
  const Graph graph = graph_of_table(table);
  const InputGraph inputs(graph, job);
  const Mealy machine(inputs, find_equivalence(inputs, Predecessors(graph, job), job));
  const Demand demand(machine, extra, job);
  const std::uint64_t max_length = random() % 4 == 0 ? 3 + random() % 10 : kUnlimited;
  const TestOptions options;
  const Task task{machine, demand, SizeGuard(options), max_length, job};
  std::uint64_t work = 0;
  const FamilyStyle style{.seed = random(), .overlap = random() % 2 * 0.6};
  const Tactics tactics{.basis = static_cast<Tactics::Basis>(random() % 3),
                        .effort_for_states = random() % 4 == 0 ? 0 : 1e4,
                        .effort_for_nodes = random() % 2 == 0 ? 0 : 1e6,
                        .unobserved = random() % 3 / 2.0,
                        .tree_seed = random(),
                        .search_seed = random(),
                        .order_seed = random()};
  const TestLog log = prove_transitions(task, short_family(task, style, work), tactics).tests;
  std::vector<Inputs> tests(log.tests());
  Sequence sequence;
  for (TestId test = 0; test < log.tests(); ++test) {
    log.read(test, sequence);
    for (const Input input : sequence) tests[test].push_back(inputs.input_name(input)[0] - 'a');
  }
  return tests;
}

TEST(Prover, IsCompleteWhateverItsTactics) {
  std::mt19937 random(3);
  Job job({.threads = 1});
  for (unsigned round = 0; round < scaled(3000); ++round) {
    const int extra = round % 20 == 0 ? 3 : round % 3;
    const Table table = small_table(random, extra);
    ASSERT_FALSE(
        find_impostor(table, one_attempt(table, extra, random, job), minimal_states(table) + extra))
        << "round " << round;
  }
}

TEST(Prover, IsCompleteForEveryMachineOfTwoStates) {
  std::mt19937 random(4);
  Job job({.threads = 1});
  int machines = 0;
  for_each_table(2, 2, [&](const Table& table) {
    if ((table[0][0].next == 0 && table[0][1].next == 0) || !accepts_every_input(table)) return;
    ++machines;
    for (const int extra : {0, 1, 2}) {
      EXPECT_FALSE(find_impostor(table, one_attempt(table, extra, random, job),
                                 minimal_states(table) + extra))
          << "machine " << machines << ", " << extra << " extra states";
    }
  });
  EXPECT_EQ(machines, 380);
}

}  // namespace
}  // namespace trawl::test
