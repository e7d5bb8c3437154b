#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class Guesses : public InFolder {
 protected:
  Guesses() {
    scratch.write("raised.scxml", R"(<scxml>
        <state id="a"><transition event="go" target="b"/><transition event="cancel" target="bad"/></state>
        <state id="b"><transition event="fail"><raise event="cancel"/></transition>
        <transition event="cancel" target="a"/><transition event="go" cond="false"/></state>
        <state id="bad"/></scxml>)");
    scratch.write("data.scxml", R"(<scxml><datamodel><data id="level" expr="0"/></datamodel>
        <state id="s"><transition event="set" cond="_event.data.to > 5" target="high">
        <assign location="level" expr="_event.data.to"/></transition>
        <transition event="set" cond="_event.data.to * 3 == 1" target="third"/></state>
        <state id="high"/><state id="third"/></scxml>)");
    scratch.write("oven.scxml", contents_of(source_file("data/microwave.scxml")));
  }

  Outcome expect_exit(int exit, const std::string& line, const std::string& message = "") const {
    Outcome outcome = shell("trawl " + line);
    EXPECT_EQ(outcome.exit, exit) << line << '\n' << outcome.out << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << line;
    return outcome;
  }
};

TEST_F(Guesses, NoVerdictRestsOnAWithheldEvent) {
  const std::string lists = "--set _inputs=go,fail if it does not, or --set _inputs=go,fail,cancel";
  const Outcome open = expect_exit(3, "check raised.scxml --ctl 'AG !bad' --json", lists);
  EXPECT_TRUE(open.json()["results"][0]["verdict"].is_null());
  expect_exit(3, "check raised.scxml --ctl 'EF bad'");
  expect_exit(3, "check raised.scxml --deadlock");
  expect_exit(0, "check raised.scxml --ctl 'EF b' --ctl 'AG !(a & b)'");
  expect_exit(1, "check raised.scxml --ctl 'AG !b'");
  expect_exit(0, "check raised.scxml --ctl 'AG !bad' --set _inputs=go,fail");
  expect_exit(1, "check raised.scxml --ctl 'AG !bad' --set _inputs=go,fail,cancel");
  expect_exit(3, "report raised.scxml", lists);
  expect_exit(3, "report raised.scxml -o page.html", lists);
  EXPECT_THAT(text("page.html"), testing::Not(HasSubstr("There is no deadlock")));
  EXPECT_EQ(expect_exit(0, "explore raised.scxml --json").json()["states"], 2);
}

TEST_F(Guesses, AGoalThatAWithheldEventReachesIsOpen) {
  const auto suite = expect_exit(3, "tests raised.scxml --criterion transitions --json").json();
  EXPECT_EQ(suite["open_list"], nlohmann::json({"a -cancel-> bad"}));
  EXPECT_EQ(suite["infeasible_list"], nlohmann::json({"b -go"}));
  expect_exit(0, "tests raised.scxml --criterion edges");
  scratch.write("raised.requirements", "safe: ctl AG !bad\nnever: ctl AG !b\ngoal: ctl EF b\n");
  const auto met = expect_exit(3, "tests raised.scxml --criterion requirements --json").json();
  EXPECT_EQ(met["open_list"], nlohmann::json({"safe"}));
  EXPECT_EQ(met["violations"].size(), 1);
  EXPECT_EQ(met["covered"], 1);
}

TEST_F(Guesses, SavedGraphsKeepThem) {
  expect_exit(0, "explore raised.scxml -o raised.trawl");
  expect_exit(3, "check raised.trawl --ctl 'AG !bad'", "_inputs=go,fail");
  expect_exit(0, "explore oven.scxml -o oven.trawl");
  expect_exit(0, "check oven.trawl --deadlock --ctl 'AG (cooking -> closed)' --ctl 'AG EF idle'");
  expect_exit(3, "explore data.scxml -o data.trawl");
  expect_exit(3, "explore data.trawl", "--data 'set=[...]'");
}

TEST_F(Guesses, SampledDataFindsButProvesNothing) {
  expect_exit(1, "check data.scxml --ctl 'AG !high' --deadlock");
  expect_exit(0, "check data.scxml --ctl 'EF high'");
  for (const char* line : {"check data.scxml --ctl 'AG !third'", "check data.scxml --bound level",
                           "explore data.scxml", "report data.scxml", "markov data.scxml",
                           "tests data.scxml --criterion edges"}) {
    expect_exit(3, line, "--data 'set=[...]'");
  }
  const auto suite = expect_exit(3, "tests data.scxml --criterion transitions --json").json();
  EXPECT_EQ(suite["infeasible"], 0);
  EXPECT_EQ(suite["open"], 1);
  EXPECT_EQ(expect_exit(3, "mutate data.scxml -o m.jsonl --json").json()["equivalent"], 0);
}

TEST_F(Guesses, GivenDataSettlesThem) {
  scratch.write("data.trawl.toml", "[data]\nset = '[{to: 3}, {to: 9}]'\n");
  EXPECT_EQ(expect_exit(0, "check data.scxml --bound level --json").json()["results"][0]["verdict"],
            9);
  expect_exit(0,
              "check data.scxml --data 'set=[{to: 1 / 3}]' --ctl 'AF third' --ctl 'enabled(set)'");
  expect_refused("trawl explore m.dot --data 'coin=[1]'", "--data has no effect on a .dot file");
}

TEST_F(Guesses, AScriptsOwnErrorIsToldFromAGapOfTrawls) {
  const auto write = [&](const std::string& condition, const std::string& handled) {
    scratch.write("host.scxml", R"(<scxml><state id="a"><transition event="go" target="b" cond=")" +
                                    condition + R"("/><transition target="c" event=")" + handled +
                                    R"("/></state><state id="b"/><state id="c"/></scxml>)");
  };
  for (const char* handled : {"other", "error.execution"}) {
    write("ready", handled);
    expect_exit(0, "tests host.scxml --criterion transitions", "if the host provides this name");
  }
  write("ready()", "error.execution");
  expect_exit(0, "check host.scxml --ctl 'AF c'", "ReferenceError");
  write("ready()", "other");
  expect_exit(2, "explore host.scxml", "--host ready");
  for (const std::string code : {"1 +", "(0..)", "1.5.2", "1.x", "(00.)", "(.0.)"}) {
    write("eval('" + code + "')", "error.execution");
    expect_exit(0, "check host.scxml --ctl 'EF c'");
  }
  write("eval('1.5e0.toFixed(1) + 1..toString()') == '1.51'", "error.execution");
  expect_exit(0, "check host.scxml --ctl 'EF b'");
  write("new Map()", "error.execution");
  expect_exit(2, "explore host.scxml", "Map");
}

TEST_F(Guesses, WhatAnAssignEvaluatesIsNotStrict) {
  scratch.write("sum.scxml", R"x(<scxml><datamodel><data id="x" expr="2"/></datamodel><state id="a">
      <onentry><assign location="x" expr="eval('NaN++, x + 1')"/></onentry></state></scxml>)x");
  expect_exit(0, "check sum.scxml --ctl 'x == 3'");
}

TEST_F(Guesses, SuitesAndAdaptersCarryData) {
  for (const std::string suite : {"s.jsonl", "s.txt", "s.csv", "s.xml"}) {
    expect_exit(
        0,
        R"(tests data.scxml --data 'set=[{to: 77, by: "a, \"b"}]' --criterion edges -o )" + suite);
    expect_exit(0, "replay data.scxml " + suite);
  }
  scratch.write("sut.py", R"(import json, sys
for line in sys.stdin:
    request = json.loads(line)
    fine = "reset" in request or (request["event"], request["data"]["by"]) == ("set", 'a, "b')
    print("{}" if fine else '{"error": "no"}', flush=True)
)");
  expect_exit(0, "run data.scxml --suite s.jsonl --adapter 'python3 sut.py'");
}

}  // namespace
}  // namespace trawl::test
