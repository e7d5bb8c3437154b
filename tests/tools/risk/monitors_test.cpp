#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

// Job n arrives at the time 10n and is served for 4.
class MonitoredNet : public testing::Test {
 protected:
  Outcome outcome_of(const std::string& monitors, std::vector<std::string> options) const {
    const std::string net = folder.write("net.cnet", R"(
colset T = int timed
colset L = list INT
var n : T
var l : L
globref service = 4
place Next : T = 0
place Busy : T
place Log : L = []
transition Arrive; take Next n; put Next n + 1 @+ 10; put Busy n @+ !service
transition Leave; take Busy n; take Log l; put Log n :: l
)" + monitors);
    options.insert(options.begin(), {"simulate", net, "--json"});
    return run_trawl(options);
  }

  nlohmann::json run(const std::string& monitors,
                     const std::vector<std::string>& options = {"--until-time", "30"}) const {
    const Outcome outcome = outcome_of(monitors, options);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    return outcome.json();
  }

  static std::vector<double> figures(const nlohmann::json& result, const char* name) {
    const nlohmann::json& monitor = result.at("monitors").at(name);
    return {monitor["count"], monitor["sum"], monitor["mean"], monitor["min"], monitor["max"]};
  }

  static constexpr const char* kStandard = R"(
monitor "Busy jobs" : marking_size; watch place Net Busy 1
monitor Logged : list_length; watch place Net Log 1
monitor Left : occurrences; watch transition Net Leave 1
)";
  Scratch folder;
};

TEST_F(MonitoredNet, GivesTheFiguresOfTheStandardMonitors) {
  const nlohmann::json timed = run(kStandard);
  EXPECT_EQ(timed["steps"], 6);
  EXPECT_EQ(figures(timed, "Busy jobs"), (std::vector<double>{8, 12, 0.4, 0, 1}));
  EXPECT_EQ(figures(timed, "Logged"), (std::vector<double>{5, 48, 1.6, 0, 3}));
  EXPECT_EQ(figures(timed, "Left"), (std::vector<double>{3, 3, 1, 1, 1}));
  const nlohmann::json warm = run(kStandard, {"--until-time", "30", "--warm-up", "22"});
  EXPECT_EQ(figures(warm, "Busy jobs"), (std::vector<double>{3, 2, 0.25, 0, 1}));
  EXPECT_EQ(warm["monitors"]["Left"]["count"], 1);
  EXPECT_EQ(run(kStandard, {"--time", "ignore", "--steps", "7"})["monitors"]["Logged"]["count"], 8);
}

TEST_F(MonitoredNet, GivesCodeItsBindingMarksAndTheOthersStatistics) {
  const nlohmann::json result = run(R"(
monitor Last : collector; watch transition Net Arrive 1
  function Predicate fun pred _ = false
  function Observer fun obs _ = 0.0
  function Stop fun stop () = SOME (Half_stamp.sum () + real (Half_stamp.count ()))
monitor "Half stamp" : collector; watch transition Net Leave 1; watch place Net Next 1; watch place Net Log 1
  function Predicate fun pred (Net'Leave (1, {l, n}), Net'Log_1_mark, Net'Next_1_mark) = n > 0 andalso Net'Log_1_mark = [n :: l]
  function Observer fun obs (_, Net'Log_1_mark, Net'Next_1_mark) = case Net'Next_1_mark of [_ @ t] => ModelTime.toReal t / 4.0
)");
  EXPECT_EQ(figures(result, "Half stamp"), (std::vector<double>{2, 12.5, 6.25, 5, 7.5}));
  EXPECT_EQ(result["monitors"]["Last"]["mean"], 14.5);
}

TEST_F(MonitoredNet, StopsAtEachKindOfBreakpoint) {
  const std::pair<const char*, std::pair<int, int>> cases[] = {
      {"breakpoint\n function Predicate fun pred () = step () = 3", {3, 10}},
      {"place_breakpoint; watch place Net Busy 1; option \"If is empty\" true", {2, 4}},
      {"place_breakpoint; watch place Net Busy 1; option \"If is empty\" false", {1, 0}},
      {"transition_breakpoint; watch transition Net Leave 1", {1, 4}},
      {"user_defined\n function Predicate fun pred () = time () > 10\n function Observer fun obs "
       "() "
       "= \"M\"\n function Action val action = CPN'Sim.stop_simulator",
       {4, 14}}};
  for (const auto& [kind, end] : cases) {
    const std::string monitor = std::string("monitor M : ") + kind;
    const nlohmann::json result = run(monitor);
    EXPECT_EQ(std::pair(result["steps"].get<int>(), result["time"].get<int>()), end) << kind;
    EXPECT_EQ(result["breakpoint"], "M");
    EXPECT_EQ(run(monitor, {"--no-breakpoints", "--last"})["steps"], 100);
  }
}

TEST_F(MonitoredNet, NamesTheMonitorsThatItCannotRun) {
  const nlohmann::json result = run(std::string(kStandard) + R"(
monitor Typo : collector
  function Predicate fun pred () = tru
  function Observer fun obs () = 1
monitor Late : collector
  function Predicate fun pred () = true
  function Observer fun obs () = 1 div (2 - Left.count ())
)");
  EXPECT_EQ(result["monitors"].size(), 3);
  EXPECT_THAT(result["monitors_not_run"]["Typo"], HasSubstr("tru is not declared"));
  EXPECT_THAT(result["monitors_not_run"]["Late"], HasSubstr("Div"));
  EXPECT_EQ(run(kStandard, {"--max-depth", "4"})["monitors_not_run"].size(), 3);
}

TEST_F(MonitoredNet, LetsAMonitorSteerEachRunFromTheSameStart) {
  const std::string monitors = std::string(kStandard) + R"(
monitor Slower : user_defined; watch transition Net Leave 1
  function Predicate fun pred _ = true
  function Observer fun obs _ = 1
  function Action fun action more = service := !service + more
)";
  const nlohmann::json result = run(monitors, {"--until-time", "30", "--replications", "4"});
  EXPECT_EQ(result["monitors"]["Busy jobs"]["sum"], 4 + 5 + 6);
  EXPECT_EQ(outcome_of(monitors, {"--max-depth", "4"}).exit, 2);
  EXPECT_EQ(run_trawl({"explore", folder.path("net.cnet")}).exit, 2);
}

TEST_F(MonitoredNet, RunsAMonitorWhoseAssignmentsAnotherOrAConditionReads) {
  const std::string counter = R"(
globref seen = 0
monitor Counter : user_defined; watch transition Net Leave 1
  function Predicate fun pred _ = true
  function Observer fun obs _ = ()
  function Action fun action () = inc seen
)";
  EXPECT_EQ(run(counter, {"--until", "{!seen = 2}", "--steps", "9"})["steps"], 4);
  EXPECT_EQ(
      run(counter + "monitor B : breakpoint\n function Predicate fun pred () = !seen = 2")["steps"],
      4);
}

TEST_F(MonitoredNet, WritesItsFiguresWithNamesAsText) {
  run("monitor \"=<b>\" : marking_size; watch place Net Busy 1",
      {"--replications", "30", "--until-time", "30", "--until", "Busy > 1", "-o",
       folder.path("a.csv"), "-o", folder.path("a.html"), "-o", folder.path("a.json")});
  EXPECT_THAT(contents_of(folder.path("a.csv")), HasSubstr("monitor_sum,'=<b>,,12,0,12,12,30,\n"));
  const std::string page = contents_of(folder.path("a.html"));
  EXPECT_THAT(page, HasSubstr("=&lt;b&gt;"));
  EXPECT_THAT(page, HasSubstr("<polyline"));
  const auto chance =
      nlohmann::json::parse(contents_of(folder.path("a.json")))["probability_to_reach"]["Busy > 1"];
  EXPECT_EQ(chance["mean"], 0);
  EXPECT_NEAR(chance["half_width"], 0.1157, 1e-4);
}

TEST_F(MonitoredNet, EndsItsStreamedJsonAtAFault) {
  const Outcome outcome = outcome_of("", {"--until", "{10 div (2 - length (hd Log))} < 0"});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_EQ(outcome.json()["trace"].size(), 4);
  EXPECT_EQ(outcome.json()["complete"], false);
}

TEST(LongRuns, TakeNoMoreMemoryThanShortOnes) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  const Scratch folder;
  const std::string net = folder.write("net.cnet", R"(
colset T = string timed
var s : T
place P : T = "0"
transition X; take P s; put P Int.toString (discrete (0, 100000000)) @+ 1
)");
  const auto peak = [&](const char* steps) {
    return run_trawl({"simulate", net, "--last", "--steps", steps}).peak_memory;
  };
  EXPECT_LT(peak("1000000"), peak("1000") + (8 << 20));
}

}  // namespace
}  // namespace trawl::test
