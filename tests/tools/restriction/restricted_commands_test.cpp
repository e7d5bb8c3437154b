#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/ranks.hpp"
#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// One place `c` and one transition `t`, which takes x and gives `next`.
std::string one_loop_net(const char* colours, const char* guard, const char* next) {
  return fmt::format(R"(<workspaceElements><cpnet><globbox>
      <ml id="d1">colset C = {};</ml><ml id="d2">var x : C;</ml></globbox>
      <page id="p"><pageattr name="P"/>
      <place id="c"><text>c</text><type><text>C</text></type><initmark><text>0</text></initmark></place>
      <trans id="t"><text>t</text><cond><text>{}</text></cond></trans>
      <arc id="a" orientation="PtoT"><transend idref="t"/><placeend idref="c"/><annot><text>x</text></annot></arc>
      <arc id="b" orientation="TtoP"><transend idref="t"/><placeend idref="c"/><annot><text>{}</text></annot></arc>
      </page></cpnet></workspaceElements>)",
                     colours, guard, next);
}

class RestrictedCommands : public InFolder {
 protected:
  RestrictedCommands() {
    scratch.write("capped.cpn", one_loop_net("int", "[x &lt; 1000]", "x + 1"));
    scratch.write("timed.cpn", one_loop_net("int timed", "", "x @+ 30"));
    scratch.write("light.scxml", contents_of(source_file("data/night_light.scxml")));
    scratch.write("source.pnml", R"(<pnml><net id="n"><place id="lock">
        <initialMarking><text>1</text></initialMarking></place><place id="pile"/><transition id="t"/>
        <arc id="a" source="lock" target="t"/><arc id="b" source="t" target="lock"/>
        <arc id="c" source="t" target="pile"/></net></pnml>)");
  }

  Outcome trawl(const std::string& line, int exit = 0) const {
    Outcome outcome = shell("trawl " + line);
    EXPECT_EQ(outcome.exit, exit) << line << '\n' << outcome.err;
    return outcome;
  }
  // The verdict and `exact` of each result.
  json verdicts(const std::string& line, int exit) const {
    const json all = trawl("check --json " + line, exit).json();
    json pairs = json::array();
    for (const json& result : all["results"])
      pairs.push_back(json::array({result["verdict"], result["exact"]}));
    return pairs;
  }
};

const std::string kUpToTen = " --constraint '{ms_to_col c <= 10}'";

TEST_F(RestrictedCommands, ExploreCountsTheCutsAndNoDeadlock) {
  const json found = trawl("explore capped.cpn --json" + kUpToTen).json();
  EXPECT_EQ(json::array({found["states"], found["deadlocks"], found["cut"], found["complete"]}),
            json::parse("[11, 0, 1, true]"));
  EXPECT_THAT(trawl("explore capped.cpn --max-depth 0").out, HasSubstr("within --max-depth 0"));
}

TEST_F(RestrictedCommands, AVerdictSaysWhatItRestsOn) {
  EXPECT_EQ(verdicts("capped.cpn --deadlock --ctl 'AG {ms_to_col c < 5}'" + kUpToTen, 1),
            json::parse("[[true, false], [false, true]]"));
  EXPECT_EQ(verdicts("capped.cpn --ctl 'EF deadlock' --ctl 'AG EX true'" + kUpToTen, 3),
            json::parse("[[null, false], [true, false]]"));
  EXPECT_EQ(verdicts("capped.cpn --deadlock --bound c", 1),
            json::parse("[[false, true], [1, true]]"));
  EXPECT_THAT(trawl("check capped.cpn --deadlock" + kUpToTen).out,
              HasSubstr("deadlock: none within" + kUpToTen));
}

TEST_F(RestrictedCommands, WhatIsProvedForTheWholeModelIsExact) {
  EXPECT_EQ(verdicts("source.pnml --max-depth 3 --ctl 'AG lock == 1' --ctl 'AG pile < 9' "
                     "--bound lock --bound pile",
                     0),
            json::parse("[[true, true], [true, false], [1, true], [3, false]]"));
  // The model stays infinite within this constraint, which cuts nothing.
  EXPECT_EQ(verdicts("source.pnml --constraint lock --ctl 'AG lock == 1' --max-states 100000", 0),
            json::parse("[[true, true]]"));
}

TEST_F(RestrictedCommands, AProofIsTheSameFromACheckpointAndOnRanks) {
  const std::vector<std::string> check{"check", scratch.path("source.pnml"), "--json", "--deadlock",
                                       "--bound=lock"};
  const json results = run_trawl(check).json()["results"];
  EXPECT_THAT(results[0].value("method", ""), HasSubstr("proved"));
  EXPECT_EQ(results[1]["verdict"], 1);
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(
        trawl("check source.pnml --json --deadlock --bound=lock --checkpoint c").json()["results"],
        results);
  }
  SKIP_WITHOUT_MPI();
  EXPECT_EQ(run_on_mpi(2, check).json()["results"], results);
}

TEST_F(RestrictedCommands, TheHorizonIsModelTime) {
  for (const std::string time : {"absolute", "relative"})
    EXPECT_EQ(trawl("explore timed.cpn --horizon 60 --json --time " + time).json()["edges"], 3);
  EXPECT_EQ(verdicts("light.scxml --horizon 54.9s --max-depth 6 --ctl 'EF dimmed'", 3),
            json::parse("[[null, false]]"));
  EXPECT_EQ(verdicts("light.scxml --horizon 55s --max-depth 6 --ctl 'EF dimmed'", 0),
            json::parse("[[true, true]]"));
}

TEST_F(RestrictedCommands, ARestrictionThatCannotHoldIsRefused) {
  expect_refused("trawl explore m.dot --horizon 5", "the model has no clock");
  expect_refused("trawl explore timed.cpn --horizon 5 --time ignore", "the model has no clock");
  expect_refused("trawl explore timed.cpn --horizon 5s", "has no unit");
  expect_refused("trawl explore light.scxml --horizon soon", "such as 500ms");
  expect_refused("trawl explore capped.cpn --constraint 'AG c'", "a condition on one state");
  expect_refused("trawl explore capped.cpn --constraint '{nothing}'", "nothing");
  expect_refused("trawl explore capped.cpn --disable u", "no transition matches 'u'");
  expect_refused("trawl explore capped.cpn --max-depth -1", "not a whole number");
  expect_refused("trawl explore capped.cpn --max-depth 2 -o c.tra", "steps were left out");
}

TEST_F(RestrictedCommands, FilesRememberTheRestriction) {
  scratch.write("capped.trawl.toml", "constraint = ['{ms_to_col c <= 10}']\nmax-depth = 20\n");
  trawl("explore capped.cpn -o capped.trawl");
  for (const std::string model : {"capped.cpn", "capped.trawl"}) {
    EXPECT_EQ(verdicts(model + " --deadlock", 0), json::parse("[[true, false]]"));
    const json report = trawl("report --json " + model).json();
    EXPECT_EQ(report["within"], kUpToTen.substr(1) + " --max-depth 20");
    EXPECT_EQ(json::array({report["deadlocks"], report["home_states"], report["live_transitions"]}),
              json::parse("[0, null, null]"));
    trawl("report -o page.html --ctl 'AG !deadlock' " + model);
    EXPECT_THAT(text("page.html"), HasSubstr("This report is within a restriction"));
    EXPECT_THAT(text("page.html"), HasSubstr("holds within the restriction"));
  }
  EXPECT_THAT(trawl("explore capped.cpn -o c.aut").err, HasSubstr("looks dead"));
  trawl("explore capped.cpn --checkpoint saved --max-states 4", 3);
  expect_refused("trawl explore capped.cpn --checkpoint saved --max-depth 5", "or restriction");
  EXPECT_EQ(trawl("explore capped.cpn --checkpoint saved --json").json()["cut"], 1);
}

}  // namespace
}  // namespace trawl::test
