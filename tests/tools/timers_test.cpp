#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

// Whether `b` beats `a` depends on when `go` comes.
class Timers : public InFolder {
 protected:
  Timers() {
    scratch.write("race.scxml", R"(<scxml>
      <state id="one"><onentry><send event="a" delay="100ms"/></onentry>
        <transition event="go" target="two"><send event="b" delay="50ms"/></transition></state>
      <state id="two"><transition event="a" target="slow"/><transition event="b" target="quick"/></state>
      <state id="slow"/><state id="quick"/></scxml>)");
  }

  std::string verdict_of(const std::string& steps) {
    scratch.write("t.jsonl", R"({"steps": [)" + steps + "]}");
    return shell("trawl replay race.scxml t.jsonl").out;
  }
};

TEST_F(Timers, ReplayChecksEachWait) {
  EXPECT_THAT(verdict_of(R"({"input": "go", "wait": 49.5}, {"input": "b", "wait": 50})"),
              HasSubstr("SUCCESS"));
  EXPECT_THAT(verdict_of(R"({"input": "go"}, {"input": "a", "wait": 1})"), HasSubstr("SUCCESS"));
  for (const char* steps : {R"({"input": "go", "wait": 50}, {"input": "b"})",
                            R"({"input": "go", "wait": 101})", R"({"input": "a", "wait": 99})"}) {
    EXPECT_THAT(verdict_of(steps), HasSubstr("WRONG_TIME")) << steps;
  }
  scratch.write("t.jsonl", R"({"steps": [{"input": "go", "wait": -1}]})");
  expect_refused("trawl replay race.scxml t.jsonl", "'-1' is no wait");
}

TEST_F(Timers, AWaitChoosesAmongThePendingSendsOfOneEvent) {
  scratch.write("race.scxml", R"(<scxml><state id="s"><transition event="t"/>
    <transition event="slow"><send event="t" delay="50ms" id="x"/></transition>
    <transition event="quick"><send event="t" delay="20ms"/></transition></state></scxml>)");
  EXPECT_THAT(verdict_of(R"({"input": "slow"}, {"input": "quick", "wait": 0},)"
                         R"({"input": "t", "wait": 20}, {"input": "t", "wait": 30})"),
              HasSubstr("SUCCESS"));
}

TEST_F(Timers, EveryFormatThatHoldsAllKeepsTheWaits) {
  for (const std::string file : {"w.jsonl", "w.csv", "w.xml"}) {
    ASSERT_EQ(shell("trawl tests race.scxml --criterion edges -o " + file).exit, 0);
    EXPECT_EQ(shell("trawl replay race.scxml " + file).exit, 0) << file;
    EXPECT_THAT(
        shell("sed s/100ms/101ms/ race.scxml >late.scxml; trawl replay late.scxml " + file).out,
        HasSubstr("WRONG_TIME"))
        << file;
  }
}

TEST_F(Timers, ASavedGraphKnowsItsDelays) {
  ASSERT_EQ(shell("trawl explore race.scxml -o race.trawl").exit, 0);
  for (const std::string model : {"race.scxml", "race.trawl"}) {
    const Outcome outcome = shell("trawl check " + model + " --ctl 'AG (two -> EF quick)'");
    EXPECT_EQ(outcome.exit, 1) << model;
    EXPECT_THAT(outcome.out, HasSubstr("1. go after ")) << model;
    ASSERT_EQ(shell(fmt::format("trawl tests {0} --criterion edges -o {0}.jsonl", model)).exit, 0);
  }
  EXPECT_EQ(text("race.trawl.jsonl"), text("race.scxml.jsonl"));
}

TEST_F(Timers, AGoalThatOnlySomePointsOfAZoneMeetGetsItsTest) {
  scratch.write("race.requirements", "Late: ctl EF (two && AG !quick)\n");
  EXPECT_THAT(shell("trawl tests race.scxml --criterion requirements --json").out,
              HasSubstr(R"("covered":1,"infeasible":0)"));
}

TEST_F(Timers, AMutantThatRestartsATimerIsNotEquivalent) {
  scratch.write("once.scxml", R"(<scxml><state id="on">
    <onentry><send id="t" event="out" delay="1s"/></onentry><onexit><cancel sendid="t"/></onexit>
    <transition event="out" target="on"/>
    <state id="in"><transition event="press" target="in"/></state></state></scxml>)");
  const std::string mutate =
      "trawl tests once.scxml --criterion edges -o o.jsonl; trawl mutate once.scxml o.jsonl";
  const std::string mutant = "in -press-> in: it leads to on";
  const std::string timed = shell(mutate).out;
  ASSERT_THAT(timed, HasSubstr("undecided:"));
  const std::string undecided = timed.substr(timed.find("undecided:"));
  EXPECT_THAT(undecided.substr(0, undecided.find("\n\n")), HasSubstr(mutant));
  const std::string untimed = shell(mutate + " --time ignore").out;
  ASSERT_THAT(untimed, HasSubstr("equivalent:"));
  EXPECT_THAT(untimed.substr(untimed.find("equivalent:")), HasSubstr(mutant));
}

}  // namespace
}  // namespace trawl::test
