#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/random_charts.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class SymbolicCommands : public InFolder {
 protected:
  SymbolicCommands() {
    scratch.write("k.pnml", contents_of(source_file("data/kanban.pnml")));
    scratch.write("c.scxml", regions_scxml(45, /*cyclic=*/true));
  }

  static std::string kanban(int cards) {
    return fmt::format(
        " k.pnml --set cards1={0} --set cards2={0} --set cards3={0} --set cards4={0} ", cards);
  }
};

TEST_F(SymbolicCommands, ExploreGivesAHugeCountAsTextAndNoDepth) {
  const nlohmann::json hundred = shell("trawl explore --json" + kanban(100)).json();
  EXPECT_EQ(hundred["states"], 17263002294682342171U);
  EXPECT_EQ(hundred["edges"], "267046378214105145370");
  EXPECT_EQ(hundred["depth"], nullptr);
  EXPECT_EQ(hundred["method"], "decision diagrams");
  EXPECT_EQ(hundred["complete"], true);
}

TEST_F(SymbolicCommands, AModelThatCanBeListedKeepsEveryKey) {
  nlohmann::json listed = shell("trawl report --json" + kanban(2)).json();
  const nlohmann::json drawn = shell("trawl report --json --engine symbolic" + kanban(2)).json();
  for (const char* key : {"depth", "scc_nodes", "scc_edges", "fairness"})
    EXPECT_NE(std::exchange(listed[key], nullptr), nullptr) << key;
  listed["method"] = "decision diagrams";
  EXPECT_EQ(drawn, listed);
}

TEST_F(SymbolicCommands, TheReportOfAHugeChartChecksItsRequirements) {
  scratch.write("c.requirements", "Apart: ctl AG !(c0 & c1)\n");
  const Outcome outcome = shell("trawl report c.scxml --json");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(outcome.json()["states"], "2954312706550833698643");  // 3^45
  EXPECT_EQ(outcome.json()["violations"].size(), 1);
}

TEST_F(SymbolicCommands, TestsLeaveAHugeGraphEarlyForADeepGoal) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  scratch.write("k.requirements", "Full: ctl EF done4 == 30\n");
  const Outcome outcome = shell("trawl tests --criterion requirements --json" + kanban(30));
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.json()["covered"], 1);
  EXPECT_LT(outcome.peak_memory, 300 << 20);
}

TEST_F(SymbolicCommands, CheckSaysWhichMethodAnswered) {
  const nlohmann::json results =
      shell("trawl check --json --engine symbolic --deadlock --bound done4 --ctl 'AG EF cards1'" +
            kanban(30))
          .json()["results"];
  ASSERT_EQ(results.size(), 3);
  for (const nlohmann::json& result : results) {
    EXPECT_TRUE(result["verdict"] == true || result["verdict"] == 30) << result;
    EXPECT_TRUE(result.contains("method")) << result;
  }
}

TEST_F(SymbolicCommands, WhatListsStatesDoesNotGoWithTheSymbolicEngine) {
  for (const char* option : {"-o g.trawl", "--search dfs", "--max-states 9"})
    expect_refused(std::string("trawl explore k.pnml --engine symbolic ") + option, "no states");
  for (const char* command : {"explore", "report", "check --deadlock", "tests --criterion nodes"})
    expect_refused(fmt::format("trawl {} m.dot --engine symbolic", command), "needs a net");
  const Outcome listed = shell("trawl explore --max-states 1000" + kanban(100));
  EXPECT_EQ(listed.exit, 3);
  EXPECT_THAT(listed.out, HasSubstr("lower bounds"));
}

}  // namespace
}  // namespace trawl::test
