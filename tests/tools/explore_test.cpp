#include <chrono>
#include <csignal>
#include <string>
#include <thread>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

std::vector<std::string> explore_kanban(int cards, std::vector<std::string> options) {
  options.insert(options.begin(), {"explore", source_file("data/kanban.pnml"), "--json"});
  for (const std::string cell : {"1", "2", "3", "4"}) {
    options.insert(options.end(), {"--set", "cards" + cell + "=" + std::to_string(cards)});
  }
  return options;
}

void expect_partial(const Outcome& outcome, const std::string& cause) {
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_EQ(outcome.json()["complete"], false);
  EXPECT_GT(outcome.json()["states"], 0);
  EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
}

TEST(ExploreCommand, GivesThePublishedSizesOfKanban) {
  const Outcome outcome = run_trawl(explore_kanban(3, {}));
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.err, "");
  const nlohmann::json expected{{"states", 58400},
                                {"edges", 446400},
                                {"deadlocks", 0},
                                {"depth", 42},
                                {"max_tokens_in_place", 3},
                                {"max_tokens_per_marking", 12},
                                {"complete", true},
                                {"cut", 0},
                                {"method", "explicit search"}};
  EXPECT_EQ(outcome.json(), expected);
  EXPECT_FALSE(run_trawl(explore_kanban(3, {"--search", "dfs"})).json().contains("depth"));
}

TEST(ExploreCommand, StopsAtEachLimitWithPartialFigures) {
  expect_partial(run_trawl(explore_kanban(20, {"--max-states", "1000"})), "limit of 1000 states");
  expect_partial(run_trawl(explore_kanban(20, {"--time-limit", "0.1", "--engine", "explicit"})),
                 "time limit");
}

TEST(ExploreCommand, StaysWithinItsMemoryLimit) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  for (const std::size_t megabytes : {24, 130}) {
    for (const char* order : {"bfs", "dfs"}) {
      const Outcome outcome =
          run_trawl(explore_kanban(40, {"--max-memory", std::to_string(megabytes) + "M", "--search",
                                        order, "--threads", "4", "--engine", "explicit"}));
      expect_partial(outcome, "memory limit of " + std::to_string(megabytes) + " MB");
      EXPECT_LE(outcome.peak_memory, (megabytes << 20) * 11 / 10);
    }
  }
}

TEST(ExploreCommand, StopsCleanlyOnAnInterrupt) {
  std::vector<std::string> arguments =
      explore_kanban(20, {"--time-limit", "60", "--engine", "explicit"});
  arguments.insert(arguments.begin(), trawl_program());
  Process process(arguments);
  const auto has_threads = [&] {
    const auto tasks =
        std::filesystem::directory_iterator("/proc/" + std::to_string(process.id()) + "/task");
    return std::distance(begin(tasks), end(tasks)) > 1;
  };
  for (int waits = 0; waits < 5000 && !has_threads(); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(process.id(), SIGINT);
  expect_partial(process.wait(), "interrupted");
}

TEST(ExploreCommand, RefusesBadUsageAndInput) {
  const Scratch scratch;
  for (const std::vector<std::string>& arguments : {{},
                                                    {"explore"},
                                                    {"explore", scratch.path("absent.pnml")},
                                                    {"explore", scratch.write("net.doc", "")},
                                                    {"explore", scratch.write("empty.pnml", "")},
                                                    explore_kanban(1, {"--threads", "0"}),
                                                    explore_kanban(1, {"--max-states", "-1"}),
                                                    explore_kanban(1, {"--max-memory", "much"}),
                                                    explore_kanban(1, {"--search", "best"}),
                                                    explore_kanban(1, {"--set", "cards1"})}) {
    const Outcome outcome = run_trawl(arguments);
    EXPECT_EQ(outcome.exit, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST(ExploreCommand, NamesAStateThatAGuardRulesOut) {
  const Scratch scratch;
  const Outcome outcome = run_trawl({"explore", scratch.write("chart.scxml", R"(
      <scxml><datamodel><data id="x" expr="0"/></datamodel>
        <state id="open"><transition event="go" cond="x > 0" target="barred"/></state>
        <state id="barred"/>
      </scxml>)")});
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_NE(outcome.err.find("barred"), std::string::npos) << outcome.err;
}

TEST(ExploreCommand, KeepsAScriptsNumbersExactBetweenSteps) {
  // The guard computes the product afresh, so the run ends early if a stored number has drifted.
  const Scratch scratch;
  const std::string chart = scratch.write("chart.scxml", R"xml(
      <scxml>
        <datamodel>
          <data id="n" expr="0"/><data id="x" expr="5"/>
          <data id="y" expr="({a1: ['2&quot;,3', -1], b: 5})"/>
        </datamodel>
        <script>function power(k) { var p = 5; while (k--) p *= 20; return p; }</script>
        <state id="s">
          <transition event="go" cond="!(n === 200 || x !== power(n) || y.b !== x || y.a1[1] + 1)">
            <script>n++; x *= 20; y.b *= 20;</script>
          </transition>
        </state>
      </scxml>)xml");
  const Outcome outcome = run_trawl({"explore", chart, "--json"});
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["states"], 201);
}

std::vector<Row> contest_nets(const std::string& size_class) {
  std::vector<Row> rows = read_table(corpus() / "pnml/expected.tsv");
  std::erase_if(rows, [&](Row& row) { return row["kind"] != "pt" || row["class"] != size_class; });
  EXPECT_FALSE(rows.empty());
  return rows;
}

TEST(ExploreCorpus, MatchesTheContestOnSmallNets) {
  SKIP_WITHOUT_CORPUS();
  for (Row row : contest_nets("small")) {
    for (const char* order : {"bfs", "dfs"}) {
      for (const char* threads : {"1", "2", "8"}) {
        SCOPED_TRACE(row["file"] + " " + order + " " + threads);
        const nlohmann::json found = run_trawl({"explore", corpus() / "pnml" / row["file"],
                                                "--json", "--search", order, "--threads", threads})
                                         .json();
        EXPECT_EQ(found["states"].dump(), row["states"]);
        EXPECT_EQ(found["edges"].dump(), row["edges"]);
        EXPECT_EQ(found["max_tokens_in_place"].dump(), row["max_token_in_place"]);
        EXPECT_EQ(found["max_tokens_per_marking"].dump(), row["max_token_per_marking"]);
        EXPECT_EQ(found["deadlocks"] != 0, row["deadlock"] == "true");
      }
    }
  }
}

TEST(ExploreCorpus, ProvesTheContestsUnboundedNetsUnbounded) {
  SKIP_WITHOUT_CORPUS();
  for (Row row : contest_nets("unbounded")) {
    expect_partial(run_trawl({"explore", corpus() / "pnml" / row["file"], "--json", "--max-states",
                              "5000000"}),
                   "stopped: the model is unbounded: place '");
  }
}

}  // namespace
}  // namespace trawl::test
