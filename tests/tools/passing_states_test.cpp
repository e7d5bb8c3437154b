// States that a step only passes through, and what a chart does as it starts.

#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

class PassingChart : public InFolder {
 protected:
  PassingChart() {
    chart("p.scxml", R"(
      <state id="boot"><onentry><send event="hello"/></onentry><transition target="idle"/></state>
      <state id="idle"><transition event="go" target="alarm"/><transition event="stop" target="off"/></state>
      <state id="alarm"><transition target="idle"/></state>
      <final id="off"/>)");
    chart("endless.scxml", R"(<datamodel><data id="n" expr="0"/></datamodel>
      <state id="idle">
        <transition event="tick" target="idle"><assign location="n" expr="n + 1"/></transition>
        <transition event="go" cond="n > 2" target="alarm"/><transition event="stop" target="off"/>
        <transition event="peek" target="glance"/>
      </state>
      <state id="alarm"><transition cond="n > 0" target="idle"/></state>
      <state id="glance"><transition target="idle"/></state>
      <final id="off"/>)");
  }

  void chart(const std::string& name, const std::string& body) const {
    scratch.write(
        name,
        R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">)" +
            body + "</scxml>");
  }
  nlohmann::json json_of(const std::string& command) const {
    const Outcome outcome = shell(command + " --json");
    EXPECT_LE(outcome.exit, 1) << command << '\n' << outcome.err;
    return outcome.json();
  }
};

TEST_F(PassingChart, HasNothingDeadUnreachableOrInfeasible) {
  EXPECT_THAT(shell("trawl report p.scxml").out,
              testing::AllOf(testing::HasSubstr("Unreachable states: none"),
                             testing::HasSubstr("Dead transitions: none")));
  for (const std::string criterion :
       {"states", "transitions", "ordered-state-pairs", "ordered-transition-pairs"}) {
    const auto made = json_of("trawl tests p.scxml -o s.jsonl --criterion " + criterion);
    EXPECT_EQ(made["infeasible"], 0) << criterion;
    const auto measured = json_of("trawl replay p.scxml s.jsonl --criterion " + criterion);
    EXPECT_EQ(measured["required"], made["required"]) << criterion;
    EXPECT_EQ(measured["covered"], made["required"]) << criterion;
  }
  // The start meets boot and idle at once, so each comes before all four states.
  EXPECT_EQ(json_of("trawl tests p.scxml --criterion ordered-state-pairs")["required"],
            4 + 4 + 3 + 1);
  EXPECT_EQ(json_of("trawl run p.scxml --tests 20")["coverage"], 1);
}

TEST_F(PassingChart, StartIsCoveredByAnEmptyTest) {
  chart("w.scxml", R"(<state id="s"><transition target="pass"/></state><final id="pass"/>)");
  EXPECT_EQ(json_of("trawl tests w.scxml --criterion transitions -o s.jsonl")["covered"], 1);
  EXPECT_EQ(json_of("trawl replay w.scxml s.jsonl --criterion transitions")["covered"], 1);
  EXPECT_EQ(shell("trawl check w.scxml --ctl 'pass & entered(s)'").exit, 0);
}

TEST_F(PassingChart, StartOutputIsWrittenAndReplayed) {
  for (const std::string suite : {"s.jsonl", "s.csv", "s.xml"}) {
    const auto made = json_of("trawl tests p.scxml --criterion edges -o " + suite);
    EXPECT_EQ(json_of("trawl replay p.scxml " + suite)["passed"], made["tests"]) << suite;
    const auto wrong =
        json_of(fmt::format("sed -i s/hello/hi/ {0}; trawl replay p.scxml {0}", suite));
    EXPECT_EQ(wrong["failed"], made["tests"]) << suite;
    EXPECT_EQ(wrong["results"][0]["at_start"], true) << suite;
    expect_refused("trawl mutate p.scxml " + suite, "WRONG_OUTPUT at the start");
  }
  scratch.write("old.jsonl", R"({"steps": [{"input": "go", "output": ""}]})");
  EXPECT_EQ(shell("trawl replay p.scxml old.jsonl").exit, 0);
}

TEST_F(PassingChart, StartOutputIsCheckedOnlyIfTheAdapterGivesOne) {
  scratch.write("a.py",
                "import sys\nfor line in sys.stdin:\n"
                "    print(open('reset').read() if 'reset' in line else '{}', flush=True)\n");
  const auto exit_with = [&](const char* answer) {
    scratch.write("reset", answer);
    return shell("trawl run p.scxml --adapter 'python3 a.py' --tests 1").exit;
  };
  EXPECT_EQ(exit_with("{}"), 0);
  EXPECT_EQ(exit_with(R"({"output": "hello"})"), 0);
  EXPECT_EQ(exit_with(R"({"output": ""})"), 1);
}

TEST_F(PassingChart, MutantOfTheStartOutputIsNotEquivalent) {
  scratch.write("none.jsonl", "");
  const Outcome mutated =
      shell("trawl mutate p.scxml none.jsonl --operators omit-action -o s.jsonl");
  EXPECT_THAT(text("s.jsonl"), testing::HasSubstr(R"("start_output": "hello")")) << mutated.err;
  const auto judged = json_of("trawl mutate p.scxml s.jsonl --operators omit-action");
  EXPECT_EQ(judged["killed"], 1);
  EXPECT_EQ(judged["equivalent"], 0);
}

TEST_F(PassingChart, NamingAStateThatIsOnlyPassedIsRefused) {
  scratch.write("r.txt", "R: ctl AG !alarm\n");
  shell("trawl explore p.scxml -o p.trawl");
  for (const char* command :
       {"check p.scxml --ctl 'AG !alarm'", R"-(check p.scxml --ctl "AG !{In('alarm')}")-",
        "check p.scxml --bound alarm", "check p.trawl --ctl 'AG !alarm'",
        "tests p.scxml --criterion requirements --requirements r.txt",
        "report p.scxml --requirements r.txt", "markov p.scxml --until alarm"}) {
    expect_refused(std::string("trawl ") + command, "entered(alarm)");
  }
  expect_refused("trawl check endless.scxml --ctl 'AG !glance'", "entered(glance)");
}

TEST_F(PassingChart, EarlyVerdictWaitsOnlyIfItDependsOnThePassedState) {
  EXPECT_EQ(shell("trawl check endless.scxml --ctl 'AG !(alarm | off)'").exit, 1);
  const Outcome open =
      shell("trawl check endless.scxml --ctl 'AG (off -> alarm)' --max-states 500");
  EXPECT_EQ(open.exit, 3);
  EXPECT_THAT(open.err, testing::HasSubstr("entered(alarm)"));
}

TEST_F(PassingChart, EnteredStopsAtTheFirstHitAndResumes) {
  const auto trace =
      json_of("trawl check endless.scxml --ctl 'AG !entered(alarm)'")["results"][0]["trace"];
  ASSERT_EQ(trace.size(), 4);
  EXPECT_EQ(trace[3]["state"], "idle, n=3");
  const std::string far =
      "trawl check endless.scxml --ctl 'EF (entered(alarm) & n == 40)' --checkpoint c";
  EXPECT_EQ(shell(far + " --max-states 20").exit, 3);
  EXPECT_EQ(json_of(far)["results"][0]["trace"].size(), 41);
  EXPECT_EQ(shell("trawl explore p.scxml -o p.trawl && trawl check p.trawl --ctl 'entered(boot) & "
                  "EX entered(alarm)'")
                .exit,
            0);
}

TEST_F(PassingChart, EnteredServesRequirementsAndScenarios) {
  scratch.write("p.requirements",
                "R1: state entered(alarm)\nR2: ctl EF (entered(alarm) & EX entered(alarm))\n"
                "R3: state entered(boot)\nH: ctl AG !entered(alarm)\n");
  const auto made =
      json_of("trawl tests p.scxml --criterion requirements --end initial -o s.jsonl");
  EXPECT_EQ(made["covered"], 3);
  EXPECT_EQ(made["violations"][0]["name"], "H");
  EXPECT_EQ(json_of("trawl replay p.scxml s.jsonl --criterion requirements")["covered"], 3);
  scratch.write("once.txt", "go\n");
  EXPECT_EQ(json_of("trawl replay p.scxml once.txt --criterion requirements")["missed"],
            nlohmann::json({"R2", "H"}));

  json_of("trawl tests p.scxml --criterion apco --scenario 'entered(alarm) .. off' -o s.txt");
  EXPECT_THAT(text("s.txt"), testing::HasSubstr("go stop"));
}

TEST_F(PassingChart, EnteredServesChains) {
  const auto figure = [&](const std::string& options, const char* key) {
    return json_of("trawl markov p.scxml " + options)[key].begin()->get<double>();
  };
  EXPECT_NEAR(figure("--until 'entered(alarm)'", "probability_to_reach"), 0.5, 1e-9);
  EXPECT_NEAR(figure("--probability 'entered(off)'", "probability"), 0, 1e-9);
  EXPECT_NEAR(figure("--probability 'entered(off)' --at 2", "probability"), 0.25, 1e-9);
  // A use takes two steps and a restart, and one of those steps raises the alarm.
  EXPECT_NEAR(figure("--probability 'entered(alarm)' --restart", "probability"), 1.0 / 3, 1e-9);
  EXPECT_EQ(json_of("trawl markov p.scxml --until 'entered(alarm)'")["states"], 2);

  const auto usage = json_of("trawl usage p.scxml --sink 'entered(alarm, off)'");
  EXPECT_EQ(usage["states"], 2);
  EXPECT_NEAR(usage["expected_length"].get<double>(), 1, 1e-9);
  EXPECT_NEAR(usage["occupancy"]["idle"].get<double>(), 0.75, 1e-9);
}

}  // namespace
}  // namespace trawl::test
