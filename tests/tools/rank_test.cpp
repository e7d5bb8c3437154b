#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/ranking/apfd.hpp"
#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

class RankCommand : public testing::Test {
 protected:
  nlohmann::json rank(std::vector<std::string> options) const {
    options.insert(options.begin(),
                   {"rank", machine, suite, "--json", "-o", folder.path("ranked.txt")});
    const Outcome outcome = run_trawl(options);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    return outcome.json();
  }

  void expect_ranked(const std::vector<std::string>& options, const std::vector<int>& order,
                     const std::vector<double>& scores, bool logarithms = true) const {
    SCOPED_TRACE(testing::PrintToString(options));
    const nlohmann::json result = rank(options);
    EXPECT_EQ(result["order"], nlohmann::json(order));
    ASSERT_EQ(result["scores"].size(), scores.size());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      EXPECT_NEAR(result["scores"][i], logarithms ? std::log10(scores[i]) : scores[i], 1e-9);
    }
  }

  Scratch folder;
  // With the restart from c, the limits are 4/7, 2/7 and 1/7.
  std::string machine =
      folder.write("m.dot", R"(digraph { a -> a [label="x / 0"]; a -> b [label="y / 1"];
      b -> a [label="x / 1"]; b -> c [label="y / 0"] })");
  std::string suite = folder.write("suite.txt", "x x\ny y\nx y x\ny\n");
};

TEST_F(RankCommand, DrawsUsesAsLongAsExpected) {
  suite = folder.path("uses.jsonl");
  const nlohmann::json drawn = run_trawl({"tests", machine, "--criterion", "usage", "--tests",
                                          "20000", "--json", "-o", suite})
                                   .json();
  EXPECT_EQ(drawn["tests"], 20'000);
  EXPECT_NEAR(drawn.value("steps", 0.0) / 20'000, 6, 0.15);
  const nlohmann::json usage = run_trawl({"usage", machine, suite, "--json"}).json();
  EXPECT_NEAR(usage["expected_length"], 6, 1e-12);
  EXPECT_LT(usage["discriminant"], 1e-4);
}

TEST_F(RankCommand, ScoresByEachRule) {
  expect_ranked({"--by", "limit-product"}, {1, 2, 3, 0},
                {2.0 / 49, 32.0 / 343, 2.0 / 7, 16.0 / 49});
  EXPECT_EQ(contents_of(folder.path("ranked.txt")), "y y\nx y x\ny\nx x\n");
  expect_ranked({"--by", "limit-product", "--over-edges", "--largest-first"}, {3, 0, 1, 2},
                {2.0 / 7, 4.0 / 49, 2.0 / 49, 4.0 / 343});
  expect_ranked(
      {"--by", "limit-product", "--limits", folder.write("limits.txt", "a 0.1\nb 0.4\nc 0.5\n")},
      {2, 0, 1, 3}, {0.004, 0.01, 0.2, 0.4});
  expect_ranked({"--by", "likelihood"}, {3, 0, 1, 2}, {0.5, 0.25, 0.25, 0.125});
  expect_ranked({"--by", "likelihood", "--weights", folder.write("weights.txt", "x 3\n")},
                {0, 3, 2, 1}, {9.0 / 16, 0.25, 9.0 / 64, 1.0 / 16});
  expect_ranked({"--by", "coverage"}, {1, 2, 0, 3}, {1, 2.0 / 3, 0, 0}, false);
  expect_ranked({"--by", "mutation", "--operators", "omit-arc"}, {1, 2, 0, 3}, {1, 2.0 / 3, 0, 0},
                false);
}

TEST_F(RankCommand, CutsToTheBudgetAndCompares) {
  const nlohmann::json result = rank({"--budget", "9", "--compare", "--operators", "omit-arc"});
  EXPECT_EQ(contents_of(folder.path("ranked.txt")), "y y\nx y x\n");
  EXPECT_EQ(result["dropped"], 2);
  EXPECT_DOUBLE_EQ(result["apfd"]["coverage"], 1 - (1 + 1 + 2 + 2) / 16.0 + 1 / 8.0);
  EXPECT_DOUBLE_EQ(result["apfd"]["given"], 1 - (1 + 2 + 2 + 3) / 16.0 + 1 / 8.0);
}

TEST_F(RankCommand, KeepsTheScoreOfALongTestAndRefusesAFailingOne) {
  std::string steps;
  for (int i = 0; i < 5000; ++i) steps += "x ";
  suite = folder.write("long.txt", steps);
  expect_ranked({"--by", "likelihood"}, {0}, {5000 * std::log10(0.5)}, false);
  const Outcome outcome = run_trawl({"rank", machine, folder.write("wrong.txt", "y y y\n")});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("at step 3"));
}

TEST_F(RankCommand, RanksTheTestsOfAnInfiniteModel) {
  machine = folder.write("m.pnml", R"(<pnml><net id="n"><page id="g"><place id="p"/>
    <transition id="put"/><transition id="get"/><arc id="a" source="put" target="p"/>
    <arc id="b" source="p" target="get"/></page></net></pnml>)");
  // The long test outgrows the first packing of the states, and then returns to them.
  std::string up, down;
  for (int i = 0; i < 70'000; ++i) {
    up += "put ";
    down += "get ";
  }
  suite = folder.write("s.txt", "put get put get\n" + up + down + "put\n");
  expect_ranked({"--by", "coverage"}, {1, 0}, {140'000.0 / 140'001, 0}, false);
  EXPECT_NEAR(rank({"--by", "likelihood"})["scores"][1], 139'999 * std::log10(0.5), 1e-6);
}

TEST_F(RankCommand, SolvesAndRanksTheSatelliteMachines) {
  SKIP_WITHOUT_CORPUS();
  suite = folder.path("edges.jsonl");
  for (int number = 1; number <= 20; ++number) {
    machine = corpus() / "machines/mfee" /
              ((number < 10 ? "swpdc_0" : "swpdc_") + std::to_string(number) + ".xml");
    SCOPED_TRACE(machine);
    EXPECT_EQ(run_trawl({"markov", machine, "--restart"}).exit, 0);
    const nlohmann::json made =
        run_trawl({"tests", machine, "--criterion", "edges", "--json", "-o", suite}).json();
    const std::vector<double> scores = rank({"--by", "limit-product"})["scores"];
    EXPECT_EQ(scores.size(), made["tests"]);
    EXPECT_TRUE(std::ranges::is_sorted(scores));
  }
}

TEST(Apfd, AtRandomIsTheMeanOverAllOrders) {
  std::mt19937 random(1);
  Suite suite;
  mutation::KillMatrix matrix{12, std::vector<std::vector<std::uint32_t>>(6)};
  for (std::vector<std::uint32_t>& kills : matrix.kills) {
    suite.begin_test("t");
    for (unsigned steps = random() % 9; steps > 0; --steps) suite.add_step({"a"});
    suite.end_test();
    for (std::uint32_t mutant = 0; mutant < matrix.mutants; ++mutant) {
      if (random() % 4 == 0) kills.push_back(mutant);
    }
  }
  std::vector<std::uint32_t> order(suite.size());
  std::iota(order.begin(), order.end(), 0);
  ranking::Apfd sum;
  do {
    const ranking::Apfd own = ranking::apfd_of(order, matrix, suite);
    sum = {sum.by_tests + own.by_tests, sum.by_cost + own.by_cost};
  } while (std::ranges::next_permutation(order).found);
  EXPECT_NEAR(ranking::apfd_at_random(matrix, suite).by_tests, sum.by_tests / 720, 1e-12);
  EXPECT_NEAR(ranking::apfd_at_random(matrix, suite).by_cost, sum.by_cost / 720, 1e-12);
}

}  // namespace
}  // namespace trawl::test
