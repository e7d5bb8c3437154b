#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class DeadlineCommands : public InFolder {
 protected:
  DeadlineCommands() {
    scratch.write("light.scxml", contents_of(source_file("data/night_light.scxml")));
    scratch.write("pump.cpn", contents_of(source_file("data/timed-pump.cpn")));
  }
};

TEST_F(DeadlineCommands, AModelWithoutTimeIsRefused) {
  for (const char* model : {"m.dot", "light.scxml --time ignore", "pump.cpn --time ignore"})
    expect_refused(std::string("trawl check --ctl 'AF<=3 true' ") + model, "has no clock");
}

TEST_F(DeadlineCommands, ASavedNetNeedsItsClock) {
  expect_refused(
      "trawl explore pump.cpn --time relative -o p.trawl && trawl check p.trawl --ctl 'AF<=3 "
      "Siren'",
      "this saved graph has none");
  ASSERT_EQ(shell("trawl explore pump.cpn --horizon 100 -o p.trawl").exit, 0);
  for (const char* limit : {"1", "30"}) {
    const std::string ask =
        std::string(" --json --ltl 'G (fired(Occlude) -> F<=") + limit + " Siren)'";
    EXPECT_EQ(shell("trawl check p.trawl" + ask).json()["results"][0]["verdict"],
              shell("trawl check pump.cpn" + ask).json()["results"][0]["verdict"]);
  }
}

TEST_F(DeadlineCommands, ASavedChartKeepsItsTimers) {
  ASSERT_EQ(shell("trawl explore light.scxml -o l.trawl").exit, 0);
  EXPECT_EQ(shell("trawl check l.trawl --ltl 'G (dimmed -> F<=5s !dimmed)'").exit, 0);
  EXPECT_EQ(shell("trawl check l.trawl --ltl 'G (dimmed -> F<=4999 !dimmed)'").exit, 1);
}

TEST_F(DeadlineCommands, ASavedTraceHasTheWaitsThatMissTheDeadline) {
  const nlohmann::json result =
      shell("trawl check light.scxml --ctl 'AG (lit -> AF<=100s dark)' -o t.jsonl --json")
          .json()["results"][0];
  const nlohmann::json steps = nlohmann::json::parse(text("t.jsonl"))["steps"];
  double passed = 0;
  for (std::size_t step = result["deadline_start"]; step < steps.size(); ++step)
    passed += steps[step]["wait"].get<double>();
  EXPECT_GT(passed, 100'000);
  EXPECT_THAT(shell("trawl replay light.scxml t.jsonl").out, HasSubstr("SUCCESS"));
}

TEST_F(DeadlineCommands, TimeThatStandsStillIsReportedAndIsNoFailure) {
  scratch.write("poke.scxml",
                R"(<scxml><state id="a"><onentry><send event="t" delay="1s"/></onentry>
      <transition event="poke"/><transition event="t" target="b"/></state><state id="b"/></scxml>)");
  const Outcome outcome = shell("trawl check poke.scxml --ctl 'AF<=1s b' --json");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.json()["results"][0]["zeno"]["trace"][0]["input"], "poke");
  EXPECT_THAT(shell("trawl check poke.scxml --ctl 'AF<=1s b'").out, HasSubstr("stand still"));
}

}  // namespace
}  // namespace trawl::test
