#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

// `make` fills `store` for ever, and `stop` leads to a dead state.
constexpr std::string_view kEndlessNet = R"(<pnml><net id="n">
  <place id="on"><initialMarking><text>1</text></initialMarking></place><place id="store"/>
  <transition id="make"/><transition id="stop"/>
  <arc source="on" target="make"/><arc source="make" target="on"/><arc source="make" target="store"/>
  <arc source="on" target="stop"/>
  <arc source="store" target="stop"><inscription><text>3000</text></inscription></arc>
</net></pnml>)";

nlohmann::json first_result(const Outcome& outcome) { return outcome.json()["results"][0]; }

TEST(GraphCommands, ASavedGraphAnswersAsItsModelDoes) {
  const Scratch scratch;
  const std::string saved = scratch.path("graph.trawl");
  std::string finite(kEndlessNet);
  finite.replace(finite.find("make\" target=\"on"), 4, "stop");
  std::vector<std::string> models{scratch.write("finite.pnml", finite)};
  for (const std::string name : {"microwave.scxml", "cash_machine.json", "turnstile.dot",
                                 "repair_shop.pcml", "ecg-monitor.cpn"}) {
    models.push_back(source_file("data/" + name));
  }
  for (const std::string& model : models) {
    SCOPED_TRACE(model);
    EXPECT_EQ(run_trawl({"explore", model, "-o", saved}).out, run_trawl({"explore", model}).out);
    for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
             {"explore"}, {"report"}, {"check", "--deadlock", "--ctl", "AG EF initial()"}}) {
      command.insert(command.end(), {"--json", model});
      const Outcome expected = run_trawl(command);
      command.back() = saved;
      EXPECT_LE(expected.exit, 1) << expected.err;
      EXPECT_EQ(run_trawl(command).json(), expected.json());
    }
  }
}

TEST(GraphCommands, ReportHasTheFixedKeys) {
  const Scratch scratch;
  const std::string model =
      scratch.write("m.dot", "digraph { a -> b [label=x]; b -> b [label=y]; c -> a [label=z] }");
  EXPECT_EQ(run_trawl({"report", model, "--json"}).json(), nlohmann::json::parse(R"({
    "states": 2, "edges": 2, "deadlocks": 0, "cut": 0, "depth": 1, "complete": true,
    "scc_nodes": 2, "scc_edges": 1, "home_states": 1,
    "dead_transitions": ["c -z-> a"], "live_transitions": ["b -y-> b"],
    "bounds": {"a": {"lower": 0, "upper": 1}, "b": {"lower": 0, "upper": 1}, "c": {"lower": 0, "upper": 0}},
    "fairness": {"a -x-> b": "fair", "b -y-> b": "impartial", "c -z-> a": "fair"}})"));
  EXPECT_THAT(run_trawl({"report", model}).out, testing::HasSubstr("Unreachable states: 1\n  c\n"));
}

TEST(GraphCommands, AnInfiniteModelHasNoGraphButCanBeChecked) {
  const Scratch scratch;
  const std::string model = scratch.write("endless.pnml", kEndlessNet);
  for (const Outcome& outcome :
       {run_trawl({"explore", model, "--json", "-o", scratch.path("g.trawl")}),
        run_trawl({"report", model, "--json"}),
        run_trawl({"check", model, "--json", "--bound", "store"})}) {
    EXPECT_EQ(outcome.exit, 3);
    EXPECT_EQ(outcome.json()["complete"], false);
    EXPECT_THAT(outcome.err, testing::HasSubstr("place 'store' can grow for ever"));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch.path("g.trawl")));

  const std::string suite = scratch.path("trace.jsonl");
  const Outcome dead = run_trawl({"check", model, "--deadlock", "--json", "-o", suite});
  EXPECT_EQ(dead.exit, 1);
  EXPECT_EQ(first_result(dead)["verdict"], false);
  EXPECT_EQ(first_result(dead)["trace"].size(), 3001);
  EXPECT_EQ(run_trawl({"replay", model, suite}).exit, 0);
  EXPECT_EQ(run_trawl({"check", model, "--ctl", "EF store >= 5000"}).exit, 0);
  const Outcome proved = run_trawl({"check", model, "--json", "--ctl", "AG on <= 1"});
  EXPECT_EQ(proved.exit, 0);
  EXPECT_EQ(first_result(proved)["exact"], true);
  const Outcome open =
      run_trawl({"check", model, "--json", "--ctl", "AG store < 100000", "--max-states", "9000"});
  EXPECT_EQ(open.exit, 3);
  EXPECT_TRUE(first_result(open)["verdict"].is_null());
}

TEST(GraphCommands, CheckSpeaksOfVariablesAndTokens) {
  const Scratch scratch;
  const std::string chart = scratch.write("m.scxml", R"(<scxml initial="on" datamodel="ecmascript">
    <datamodel><data id="n" expr="0"/><data id="mode" expr="'a b'"/><data id="hot" expr="false"/></datamodel>
    <state id="on"><transition event="up" cond="n &lt; 1"><assign location="n" expr="n + 0.5"/>
      <assign location="mode" expr="'c'"/><assign location="hot" expr="true"/></transition></state></scxml>)");
  for (const char* formula :
       {"EF n == 0.5", "mode == 'a b' & AX mode != \"a b\"", "!hot & AX hot == true",
        "AG (enabled(up) <-> n < 1)", "EF {n * n == 0.25}"}) {
    const Outcome outcome = run_trawl({"check", chart, "--ctl", formula});
    EXPECT_EQ(outcome.exit, 0) << formula << outcome.err;
  }
  const auto bound = first_result(run_trawl({"check", chart, "--bound", "3 * n", "--json"}));
  EXPECT_EQ(bound["verdict"], 3);
  EXPECT_EQ(bound["trace"][1]["changes"], nlohmann::json({"n: 0.5 -> 1"}));
}

TEST(GraphCommands, CheckRefusesAMistypedInput) {
  for (const auto& [model, input] :
       {std::pair{"data/cash_machine.json", "e_Withdraw"}, {"data/turnstile.dot", "coin"}}) {
    const auto never = [file = source_file(model)](const std::string& name) {
      return run_trawl({"check", file, "--ctl", "AG !enabled(" + name + ")"}).exit;
    };
    EXPECT_EQ(never(input), 1) << model;
    EXPECT_EQ(never(input + 1), 2) << model;
  }
}

TEST(GraphCommands, CheckReadsTheContestsFormulas) {
  const Scratch scratch;
  const auto check = [&](const std::string& formula) {
    return run_trawl(
        {"check", source_file("data/kanban.pnml"), "--mcc",
         scratch.write("f.xml", "<property-set><property><id>f</id><formula>\n" + formula +
                                    "</formula></property></property-set>")});
  };
  const Outcome dead = check("<all-paths><globally><deadlock/></globally></all-paths>");
  EXPECT_EQ(dead.out, "FORMULA f FALSE\n");
  EXPECT_EQ(dead.exit, 0);
  EXPECT_EQ(check("<all-paths><next><next><true/></next></next></all-paths>").out,
            "FORMULA f TRUE\n");
  EXPECT_THAT(check("<exists-path><next><next><true/></next></next></exists-path>").err,
              testing::HasSubstr("neither CTL"));
  EXPECT_THAT(check("<conjunction/>").err, testing::HasSubstr("no operand"));
  EXPECT_THAT(check("<all-paths><until><before><true/></before><reach><false/></reach>"
                    "<strength>weak</strength></until></all-paths>")
                  .err,
              testing::HasSubstr("not supported in <until>"));
  EXPECT_THAT(check("<place-bound><place>nowhere</place></place-bound>").err,
              testing::ContainsRegex("f.xml:2: .*no place is called 'nowhere'"));
}

TEST(GraphCommands, CheckGivesTheContestsVerdicts) {
  SKIP_WITHOUT_CORPUS();
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus() / "pnml")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".xml") continue;
    const Outcome outcome =
        run_trawl({"check", path.parent_path().string() + ".pnml", "--mcc", path});
    EXPECT_EQ(outcome.out, contents_of(path.replace_extension(".expected"))) << path;
    ++files;
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace trawl::test
