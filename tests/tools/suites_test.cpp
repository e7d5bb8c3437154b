#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

using Words = std::vector<std::string>;

const Words kCoverageCriteria{"states",
                              "nodes",
                              "edges",
                              "transitions",
                              "requirements",
                              "switch",
                              "ordered-state-pairs",
                              "ordered-transition-pairs"};

Outcome run_json(const Words& command, const Words& more = {}) {
  Words words = command;
  words.insert(words.end(), more.begin(), more.end());
  words.emplace_back("--json");
  return run_trawl(words);
}

nlohmann::json suite_figures(const std::string& model, const std::string& criterion,
                             const Words& more = {}) {
  const Outcome outcome = run_json({"tests", model, "--criterion", criterion}, more);
  EXPECT_EQ(outcome.exit, 0) << model << " " << criterion << ": " << outcome.err;
  return outcome.json();
}

std::string pump_model() { return source_file("data/insulin-pump.cpn"); }

TEST(Suites, ReplayConfirmsTheCoverageOfEveryKindOfModel) {
  const Scratch scratch;
  const std::string suite = scratch.path("suite.jsonl");
  for (const char* name : {"turnstile.dot", "microwave.scxml", "repair_shop.pcml",
                           "cash_machine.json", "ecg-monitor.cpn"}) {
    const std::string model = source_file("data") / name;
    for (const std::string& criterion : kCoverageCriteria) {
      SCOPED_TRACE(testing::Message() << name << " " << criterion);
      const auto made = suite_figures(model, criterion, {"-o", suite});
      const Outcome replayed = run_json({"replay", model, suite, "--criterion", criterion});
      // A model without requirements gets an empty suite, which tests nothing.
      ASSERT_EQ(replayed.exit, made["required"] == 0 ? 2 : 0) << replayed.err;
      if (replayed.exit != 0) continue;
      for (const char* key : {"tests", "steps", "required", "covered"})
        EXPECT_EQ(replayed.json()[key], made[key]) << key;
    }
  }
}

TEST(Suites, EveryReadableFormatReplaysAndNoneDependsOnTheThreads) {
  const Scratch scratch;
  for (const char* name : {"cash_machine.json", "turnstile.dot"}) {
    const std::string model = source_file("data") / name;
    for (const char* file : {"s.jsonl", "s.txt", "s.csv", "s.xml", "s.gw"}) {
      const auto made = suite_figures(model, "edges", {"-o", scratch.path(file)});
      const auto replayed =
          run_json({"replay", model, scratch.path(file), "--criterion", "edges"}).json();
      EXPECT_EQ(replayed["covered"], made["required"]) << name << " " << file;
    }
  }
  for (const char* criterion : {"states", "apco"}) {
    suite_figures(pump_model(), criterion, {"-o", scratch.path("1.txt"), "--threads", "1"});
    suite_figures(pump_model(), criterion, {"-o", scratch.path("4.txt"), "--threads", "4"});
    EXPECT_TRUE(contents_of(scratch.path("1.txt")) == contents_of(scratch.path("4.txt")))
        << criterion;
  }
}

TEST(Suites, ThePumpsRequirementsAreAllCovered) {
  const Scratch scratch;
  const auto made = suite_figures(pump_model(), "requirements", {"-o", scratch.path("s.jsonl")});
  EXPECT_EQ(made["required"], 12);
  EXPECT_EQ(made["covered"], 12);
  EXPECT_EQ(
      run_json({"replay", pump_model(), scratch.path("s.jsonl"), "--criterion", "requirements"})
          .json()["covered"],
      12);
}

TEST(Suites, ARequirementsFileNamesTransitionsStatesAndRuns) {
  const Scratch scratch;
  const std::string model = source_file("data/turnstile.dot");
  const Words file{"--requirements", scratch.write("r.txt", R"(# the turnstile
refund: transition * -coin/refund-> *
alarm: STATE alarmed
recovers: ctl EF (alarmed & EF unlocked)
stays: ctl EF EG unlocked
never: state locked & alarmed
)")};
  EXPECT_EQ(suite_figures(model, "requirements", file)["infeasible_list"], Words{"never"});
  const auto missed = [&](const std::string& tests) {
    return run_json({"replay", model, scratch.write("s.txt", tests), "--criterion", "requirements"},
                    file)
        .json()["missed"];
  };
  EXPECT_EQ(missed("coin push push"), (Words{"refund", "recovers", "stays", "never"}));
  EXPECT_EQ(missed("push reset coin\ncoin coin"), Words{"never"});

  scratch.write("r.txt", "\nx: transition nothing");
  const Outcome refused = run_json({"tests", model, "--criterion", "requirements"}, file);
  EXPECT_EQ(refused.exit, 2);
  EXPECT_NE(refused.err.find("r.txt:2: no transition matches 'nothing'"), std::string::npos)
      << refused.err;
}

TEST(Suites, ARequirementGetsAnotherWitnessWhenTheShortestCannotEnd) {
  // The shortest witness, x y, leads into a trap. The one that can return is z z x y.
  const Scratch scratch;
  const std::string model = scratch.write("m.dot", R"(digraph {
      s -> a1 [label=x]; a1 -> b1 [label=y]; b1 -> b1 [label=y];
      s -> t [label=z]; t -> u [label=z]; u -> a2 [label=x]; a2 -> b2 [label=y]; b2 -> s [label=z];
  })");
  const std::string file = scratch.write("r.txt", "r: ctl EF ((a1 | a2) & EF (b1 | b2))");
  const auto made = [&](const char* length) {
    return suite_figures(model, "requirements",
                         {"--requirements", file, "--end", "initial", "--max-length", length});
  };
  EXPECT_EQ(made("5")["covered"], 1);
  EXPECT_EQ(made("5")["steps"], 5);
  EXPECT_EQ(made("4")["infeasible"], 1);
}

TEST(Suites, ThePumpsPathsAreCountedGroupedAndObserved) {
  const Scratch scratch;
  EXPECT_EQ(suite_figures(pump_model(), "all-paths", {"--count"})["tests"], "2265120");
  const Outcome refused =
      run_json({"tests", pump_model(), "--criterion", "all-paths", "-o", scratch.path("all.txt")});
  EXPECT_EQ(refused.exit, 3);
  EXPECT_NE(refused.err.find("2,265,120 tests"), std::string::npos) << refused.err;
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));

  EXPECT_EQ(suite_figures(pump_model(), "scenarios")["tests"], 7411);
  EXPECT_EQ(suite_figures(pump_model(), "scenarios", {"--outcome", "Stopped"})["tests"], 5);

  const Words marks{"--inputs", "*Meal*,Measure_Glucose", "--outputs", "Halt|Finish"};
  const std::string suite = scratch.path("s.jsonl");
  for (Words more : {Words{"-o", suite}, Words{"-o", suite, "--simulate", "50"}}) {
    more.insert(more.end(), marks.begin(), marks.end());
    const auto made = suite_figures(pump_model(), "io-traces", more);
    EXPECT_GT(made["tests"], 10);
    EXPECT_EQ(run_json({"replay", pump_model(), suite}, marks).json()["passed"], made["tests"]);
  }
}

TEST(Suites, ApcoJoinsTheUsersScenarios) {
  const Scratch scratch;
  const std::string model = scratch.write("m.dot", R"(digraph {
    p -> q [label="a"] p -> q [label="b"] p -> q [label="c"] q -> r [label="x"] q -> r [label="y"]
    r -> s [label="d"] r -> s [label="e"] s -> t [label="z"] })");
  const auto made = suite_figures(
      model, "apco", {"--scenario", "p .. q", "--scenario", "r .. s", "-o", scratch.path("s.txt")});
  EXPECT_EQ(made["required"], 5);
  EXPECT_EQ(made["tests"], 3);
  EXPECT_EQ(made["steps"], 12);
}

TEST(Suites, AnInfiniteModelIsSimulatedAndReplayed) {
  const Scratch scratch;
  const std::string model =
      scratch.write("m.pnml", R"(<pnml><net id="n"><page id="g"><place id="p"/>
    <transition id="put"/><transition id="get"/><arc id="a" source="put" target="p"/>
    <arc id="b" source="p" target="get"/></page></net></pnml>)");
  const auto made =
      suite_figures(model, "io-traces",
                    {"--simulate", "5", "--max-length", "2000", "-o", scratch.path("s.jsonl")});
  EXPECT_EQ(made["steps"], 10000);
  const auto replayed =
      run_json({"replay", model, scratch.path("s.jsonl"), "--criterion", "transitions"}).json();
  EXPECT_EQ(replayed["passed"], 5);
  EXPECT_EQ(replayed["covered"], 2);

  EXPECT_EQ(suite_figures(model, "transitions")["steps"], 2);
  EXPECT_EQ(run_json({"tests", model, "--criterion", "edges"}).exit, 3);

  const Outcome failed = run_json({"replay", model, scratch.write("s.txt", "put get get")});
  EXPECT_EQ(failed.exit, 1);
  EXPECT_EQ(failed.json()["results"][0]["verdict"], "INVALID_EVENT");
  EXPECT_EQ(failed.json()["results"][0]["path"], (Words{"empty", "p=1", "empty"}));
}

// Only the history leads to `first`, which is the default of the state that it restores.
TEST(Suites, WhatOnlyGuardsKeepFromAnInfiniteChartIsOpen) {
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.scxml",
      R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
    <datamodel><data id="n" expr="0"/></datamodel>
    <state id="idle">
      <transition event="add"><assign location="n" expr="n + 1"/></transition>
      <transition event="in" cond="0 > n" target="second"/><transition event="resume" cond="0 > n" target="last"/>
    </state>
    <state id="work" initial="other">
      <history id="last"><transition target="other"/></history><state id="other"/>
      <state id="task"><state id="first"/><state id="second"><transition event="out" target="idle"/></state></state>
    </state>
    <state id="orphan"/></scxml>)");
  const std::string suite = scratch.path("s.jsonl");
  const Outcome made =
      run_json({"tests", model, "--criterion", "nodes", "--max-states", "200", "-o", suite});
  EXPECT_EQ(made.exit, 3);
  EXPECT_EQ(made.json()["required"], 7);
  EXPECT_EQ(made.json()["infeasible_list"], Words{"orphan"});
  EXPECT_EQ(made.json()["open_list"], (Words{"work", "other", "task", "first", "second"}));
  EXPECT_EQ(run_json({"replay", model, suite, "--criterion", "nodes"}).json()["covered"], 1);
}

TEST(Suites, FaultCompleteSuitesReplayWithTheirRefusals) {
  const Scratch scratch;
  const std::string model = source_file("data/cash_machine.json");
  for (const char* criterion : {"uio", "ds", "w", "wp", "hsi", "complete"}) {
    const auto made = suite_figures(model, criterion, {"-o", scratch.path("s.txt")});
    EXPECT_EQ(run_json({"replay", model, scratch.path("s.txt")}).json()["passed"], made["tests"])
        << criterion;
  }
}

TEST(Suites, UsageDrawsAsManyTestsAsAsked) {
  EXPECT_EQ(suite_figures(pump_model(), "usage", {"--tests", "7"})["tests"], 7);
}

TEST(Suites, KammradtsSwitchCoverTakes14StepsNot241) {
  const Scratch scratch;
  const std::string model = scratch.write("m.dot", R"(digraph {
    1 -> 2 [label="a"] 2 -> 1 [label="b"] 2 -> 3 [label="c"] 3 -> 3 [label="d+e"]
    3 -> 4 [label="f"] 4 -> 4 [label="d+e"] 4 -> 2 [label="g"] })");
  EXPECT_EQ(suite_figures(model, "switch")["steps"], 14);
}

TEST(Suites, CostsAreTheLeastPossibleOnTheCorpus) {
  SKIP_WITHOUT_CORPUS();
  const std::filesystem::path folder = corpus() / "machines";
  for (const Row& row : read_table(folder / "expected.tsv")) {
    for (const std::string criterion : {"edges", "switch"}) {
      const std::string& cost = row.at(criterion + "_cost");
      if (cost.empty()) continue;
      EXPECT_EQ(suite_figures(folder / row.at("file"), criterion)["cost"], std::stoull(cost))
          << row.at("file");
    }
  }
  EXPECT_EQ(suite_figures(folder / "published/ecg.aut", "all-paths")["tests"], 146);
}

}  // namespace
}  // namespace trawl::test
