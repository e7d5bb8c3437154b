#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;
using Statuses = std::map<std::string, std::string>;

// By the first word of the id.
Statuses statuses_of(const Outcome& outcome) {
  const nlohmann::json json = outcome.json();
  Statuses statuses;
  for (const nlohmann::json& result : json["results"]) {
    const std::string name = result["name"];
    statuses[name.substr(0, name.find(' '))] = result.value("status", "");
  }
  return statuses;
}

class Requirements : public testing::Test {
 protected:
  void require(const std::string& lines) const { scratch_.write("m.requirements", lines); }

  // The system gives the same answer to every input.
  Outcome run_against(const std::string& model, const std::string& output,
                      std::vector<std::string> more = {}) const {
    more.insert(more.begin(),
                {"run", model, "--tests=5", "--steps=20", "--adapter",
                 R"(while read -r _; do echo '{"output": ")" + output + "\"}'; done"});
    return run_trawl(more);
  }

  Scratch scratch_;
  const std::string door_ = scratch_.write("m.dot", R"(digraph { __start0 -> idle;
      lost -> idle [label="find / ok"]; idle -> idle [label="dose / ok"];
      idle -> alarm [label="occlude / ok"]; alarm -> alarm [label="press / ok"];
      alarm -> muted [label="ack / ok"]; muted -> idle [label="resume / ok"] })");
  const std::string counter_ = scratch_.write("m.scxml", R"(<scxml><datamodel>
      <data id="jobs" expr="0"/></datamodel><state id="idle">
      <transition event="add"><assign location="jobs" expr="jobs + 1"/></transition>
      <transition event="audit" cond="jobs > 2" target="busy"/></state>
      <state id="busy"><transition event="wait"/><transition event="done" target="idle"/></state>
      </scxml>)");
  const std::string suite_ = scratch_.path("s.jsonl"), page_ = scratch_.path("p.html");
};

TEST_F(Requirements, CheckGivesEachTheStatusOfItsBestAlternative) {
  for (const auto& [lines, status] : std::vector<std::pair<std::string, std::string>>{
           {"R: transition *ack*", "proved"},
           {"R: transition lost*", "violated"},
           {"R: state muted", "proved"},
           {"R: state lost", "violated"},
           {"R: ctl AG (lost -> AF idle)", "vacuous"},
           {"R: ltl G (muted -> X idle)", "proved"},
           {"R: ltl G (alarm -> F idle)", "violated"},
           {"R: ltl idle", "proved"},
           {"R: ltl muted", "violated"},
           {"R: ltl G !alarm\nR: transition *ack*", "proved"},
           {"R: ltl G !alarm\nR: ltl G (lost -> F idle)", "vacuous"},
           {"R: ltl G (lost -> F idle)\nR: state muted", "proved"}}) {
    require(lines);
    const Outcome outcome = run_trawl({"check", door_, "--json"});
    EXPECT_EQ(statuses_of(outcome), (Statuses{{"R", status}})) << lines;
    EXPECT_EQ(outcome.json()["results"].size(), 1) << lines;
    EXPECT_EQ(outcome.exit, status == "violated" ? 1 : 0) << lines;
  }
}

TEST_F(Requirements, CheckSaysWhyAndSumsUp) {
  require("A: state muted\nB: ctl lost --> idle\nC: state lost\nD: ltl G !muted\n");
  EXPECT_THAT(run_trawl({"check", door_, "-o", suite_}).out,
              testing::AllOf(HasSubstr("A: proved\nB: vacuous\n  its premise is never true: lost\n"
                                       "C: violated\n  no run does what it asks\n"
                                       "D: violated\n  from idle\n"),
                             HasSubstr("4 requirements: 1 proved, 2 violated, 1 vacuous\n")));
  EXPECT_EQ(run_trawl({"replay", door_, suite_, "--json"}).json()["passed"], 2);
}

TEST_F(Requirements, CheckTakesTheDefaultFileOnlyIfNothingElseIsAsked) {
  EXPECT_THAT(run_trawl({"check", door_}).err, HasSubstr("nothing to check"));
  require("# none yet");
  EXPECT_THAT(run_trawl({"check", door_}).err, HasSubstr("it has no requirement"));
  require("R: state lost");
  scratch_.write("m.trawl.toml", "requirements = 'm.requirements'");
  EXPECT_EQ(run_trawl({"check", door_, "--deadlock"}).exit, 0);
  const Outcome both = run_trawl(
      {"check", door_, "--deadlock", "--requirements", scratch_.path("m.requirements"), "--json"});
  EXPECT_EQ(statuses_of(both), (Statuses{{"deadlock", ""}, {"R", "violated"}}));
  EXPECT_EQ(both.exit, 1);
  const Outcome own = run_trawl({"check", source_file("data/cash_machine.json")});
  EXPECT_THAT(own.out, HasSubstr("3 requirements: 3 proved"));
}

TEST_F(Requirements, WhatALimitLeavesUnknownIsOpen) {
  require("A: ctl AG EF idle\nB: state jobs = 2\nC: state jobs = 9");
  const Outcome stopped = run_trawl({"check", counter_, "--max-states=100", "--json"});
  EXPECT_EQ(statuses_of(stopped), (Statuses{{"A", "open"}, {"B", "proved"}, {"C", "proved"}}));
  EXPECT_EQ(stopped.exit, 3);
  const Outcome within = run_trawl({"check", counter_, "--constraint", "jobs < 5"});
  EXPECT_THAT(within.out, HasSubstr("C: open; no witness within"));
  EXPECT_THAT(within.out, HasSubstr("2 proved, 1 open; 1 only within"));
  EXPECT_EQ(within.exit, 3);
}

TEST_F(Requirements, AFairResponseGetsATestAndAVacuousOneNone) {
  require("FAIR: ltl G (alarm -> F idle)\nVOID: ltl G (lost -> F idle)\n");
  const Outcome unfair = run_trawl({"tests", door_, "--criterion=requirements", "--json"});
  EXPECT_EQ(unfair.exit, 1);
  EXPECT_EQ(unfair.json()["violations"][0]["name"], "FAIR");
  EXPECT_TRUE(unfair.json()["violations"][0].contains("loop_start"));

  scratch_.write("m.trawl.toml", "fair = 'ack'");
  const Outcome fair = run_trawl({"tests", door_, "--criterion=requirements", "-o", suite_});
  EXPECT_EQ(fair.exit, 0);
  EXPECT_THAT(fair.out, testing::StartsWith("1 test, 3 steps, cost 4\ncovered 1 of 2\nNo run"));
  EXPECT_THAT(fair.out, HasSubstr("VOID: vacuous\n  its premise is never true: lost\n"));
  const nlohmann::json replayed =
      run_trawl({"replay", door_, suite_, "--criterion=requirements", "--json"}).json();
  EXPECT_EQ(replayed["covered"], 1);
  EXPECT_EQ(replayed["vacuous"][0]["name"], "VOID");
  const Outcome report = run_trawl({"report", door_, "--suite", suite_, "-o", page_, "--json"});
  EXPECT_EQ(report.exit, 0);
  EXPECT_EQ(report.json()["vacuous"][0]["unmet_premises"][0], "lost");
  EXPECT_THAT(contents_of(page_), testing::AllOf(HasSubstr("vacuous</"), HasSubstr("1 of 2")));
  EXPECT_EQ(run_trawl({"tests", door_, "--criterion=edges", "--fair=ack"}).exit, 2);
}

TEST_F(Requirements, ASuiteCoversAClaimOnlyWithAllItsPremisesAndResponses) {
  require("R: ctl AG (alarm -> EF muted) & AG (fired(dose) -> idle)");
  for (const auto& [tests, covers] : std::vector<std::pair<std::string, bool>>{
           {"occlude ack", false}, {"dose occlude", false}, {"dose\nocclude ack", true}}) {
    const std::string suite = scratch_.write("s.txt", tests);
    const Outcome replayed =
        run_trawl({"replay", door_, suite, "--criterion=requirements", "--json"});
    EXPECT_EQ(replayed.json()["covered"], covers ? 1 : 0) << tests;
    run_trawl({"report", door_, "--suite", suite, "--no-mutants", "-o", page_});
    EXPECT_EQ(contents_of(page_).find("Every requirement has a test") != std::string::npos, covers);
  }
}

TEST_F(Requirements, AnInfiniteModelGetsTestsForProvedAndOpenClaims) {
  const std::string invariants =
      "SAFE: ltl G (busy -> jobs > 2)\nVOID: ctl AG (jobs < 0 -> busy)\n";
  scratch_.write("m.trawl.toml", "max-states = 2000");
  require(invariants + "LIVE: ltl G (busy -> F idle)\nBACK: ctl AG (jobs = 5 -> EF busy)\n");
  const Outcome outcome =
      run_trawl({"tests", counter_, "--criterion=requirements", "-o", suite_, "--json"});
  const nlohmann::json made = outcome.json();
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_EQ(made["covered"], 1);
  EXPECT_EQ(made["vacuous"][0]["name"], "VOID");
  EXPECT_EQ(made["violations"][0]["name"], "LIVE");
  EXPECT_EQ(made["open_list"], nlohmann::json({"BACK"}));
  EXPECT_THAT(contents_of(suite_), HasSubstr("jobs=5"));
  EXPECT_EQ(run_trawl({"replay", counter_, suite_, "--criterion=requirements"}).exit, 3);
  require(invariants);
  const Outcome replayed = run_trawl({"replay", counter_, suite_, "--criterion=requirements"});
  EXPECT_THAT(replayed.out, HasSubstr("covered 1 of 2"));
  EXPECT_EQ(replayed.exit, 0);
}

TEST_F(Requirements, AResponseIsTestedFromTheOneStartThatLeadsToItsPremise) {
  const std::string chain = scratch_.write("m.tra", "4 4\n0 0 1\n1 2 1\n2 3 1\n3 3 1\n");
  scratch_.write("m.lab", "0=\"init\" 1=\"a\" 2=\"b\"\n0: 0\n1: 0 1\n3: 2\n");
  require("R: ctl AG (a -> AF b)\nSOME: ctl EF b");
  EXPECT_THAT(
      run_trawl({"tests", chain, "--criterion=requirements"}).out,
      testing::StartsWith("1 test, 3 steps, cost 4\ncovered 1 of 2\n1 infeasible:\n  SOME"));
}

TEST_F(Requirements, ARestrictionMakesNoClaimVacuous) {
  require("R: ltl G (jobs = 7 -> X jobs >= 7)");
  const nlohmann::json made =
      run_trawl({"tests", counter_, "--criterion=requirements", "--max-depth=4", "--json"}).json();
  EXPECT_EQ(made["open_list"], nlohmann::json({"R"}));
  EXPECT_TRUE(made["vacuous"].empty());
}

TEST_F(Requirements, ARunThatTheModelAllowsFailsIfItViolatesOne) {
  require("ORDER: ltl G (fired(occlude) -> !fired(ack) W fired(press))");
  const Outcome outcome = run_against(door_, "ok", {"-o", suite_, "--json"});
  const nlohmann::json failure = outcome.json()["failures"][0];
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(failure["verdict"], "VIOLATION");
  EXPECT_EQ(failure["violated"], nlohmann::json({"ORDER"}));
  EXPECT_EQ(failure["shrunk_steps"], 2);
  EXPECT_EQ(outcome.json()["watched"][0]["violations"], outcome.json()["failed"]);
  EXPECT_EQ(run_trawl({"replay", door_, suite_}).exit, 0);

  require("START: ltl muted");
  EXPECT_THAT(run_against(door_, "ok").out, HasSubstr("VIOLATION after 0 steps"));
}

TEST_F(Requirements, ARunSaysWhatItWatchesAndWhatItCannot) {
  require(
      "SAFE: ctl AG (muted -> AX idle)\nVOID: ltl G (lost -> X idle)\nLIVE: ltl G (alarm -> F "
      "idle)\n"
      "HOME: ctl AG EF idle\nPART: ltl G (X alarm -> !lost U idle)\nGOAL: state muted\n");
  const Outcome outcome = run_against(door_, "ok");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("SAFE: not violated\n.*'muted' held [0-9]+ times"));
  EXPECT_THAT(outcome.out, HasSubstr("the premise 'lost' was never seen"));
  EXPECT_THAT(outcome.out, HasSubstr("is temporal, and not counted\n    watched in part: only an"));
  EXPECT_THAT(outcome.out, HasSubstr("not watched:\n  LIVE: only an endless run breaks liveness\n"
                                     "  HOME: one run does not tell what others can do\n"));
  EXPECT_THAT(outcome.err, HasSubstr("leaves out the 1 of 6"));
}

TEST_F(Requirements, InADeadStateNextIsTheStateItselfForLtlAndNothingForCtl) {
  const std::string once =
      scratch_.write("m.dot", R"(digraph { __start0 -> a; a -> b [label="go / ok"] })");
  for (const auto& [line, exit] :
       std::vector<std::pair<std::string, int>>{{"R: ltl G (b -> X a)", 1},
                                                {"R: ctl AG (b -> AX a)", 0},
                                                {"R: ltl G (fired(go) -> X fired(go))", 1},
                                                {"R: ltl G (fired(go) -> X b)", 0}}) {
    require(line);
    EXPECT_EQ(run_trawl({"check", once}).exit, exit) << line;
    EXPECT_EQ(run_against(once, "ok").exit, exit) << line;
  }
}

TEST(TimedPump, ProvesAllItsRequirementsAndNeedsItsFairness) {
  const std::string pump = source_file("data/timed-pump.cpn");
  EXPECT_THAT(run_trawl({"check", pump}).out, HasSubstr("5 requirements: 5 proved\n"));
  EXPECT_THAT(run_trawl({"tests", pump, "--criterion=requirements"}).out,
              HasSubstr("covered 5 of 5"));
  const Outcome unfair = run_trawl({"check", pump, "--setup=/dev/null", "--time=relative"});
  EXPECT_THAT(unfair.out, HasSubstr("acknowledged in the end: violated"));
  EXPECT_THAT(unfair.out, HasSubstr("4 proved, 1 violated"));
}

TEST(TimedPump, IsCoveredInAbsoluteTimeThoughThatIsInfinite) {
  const Scratch scratch;
  const std::string pump = source_file("data/timed-pump.cpn"), suite = scratch.path("s.jsonl");
  for (const std::string command : {"tests", "replay"}) {
    const Outcome outcome =
        run_trawl({command, pump, (command == "tests" ? "--output=" : "") + suite,
                   "--criterion=requirements", "--time=absolute", "--max-states=2000"});
    EXPECT_THAT(outcome.out, HasSubstr("covered 5 of 5"));
    EXPECT_EQ(outcome.exit, 0);
  }
}

TEST(TimedPump, ASeededFaultViolatesEachKindOfRequirement) {
  struct Fault {
    std::string violated, right, wrong;
  };
  const std::string pump = contents_of(source_file("data/timed-pump.cpn"));
  for (const auto& [violated, right, wrong] :
       std::vector<Fault>{{"ALARM-1", "pressure_limit = 3;", "pressure_limit = 4;"},
                          {"ALARM-2", "<text>Acknowledge</text>",
                           "<text>Acknowledge</text><cond><text>[false]</text></cond>"},
                          // Deliver looks at the place Stopped, in place of Running.
                          {"ALARM-3", R"(<transend idref="ID25"/><placeend idref="ID14"/>)",
                           R"(<transend idref="ID25"/><placeend idref="ID17"/>)"}}) {
    const Scratch scratch;
    const std::size_t at = pump.find(right);
    ASSERT_NE(at, std::string::npos) << right;
    const Outcome outcome = run_trawl(
        {"check", scratch.write("p.cpn", std::string(pump).replace(at, right.size(), wrong)),
         "--json", "--setup", source_file("data/timed-pump.trawl.toml"), "--requirements",
         source_file("data/timed-pump.requirements")});
    EXPECT_EQ(outcome.exit, 1);
    for (const auto& [id, status] : statuses_of(outcome))
      EXPECT_EQ(status, id == violated ? "violated" : "proved") << id << " with " << wrong;
  }
}

}  // namespace
}  // namespace trawl::test
