#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class Stops : public InFolder {
 protected:
  // One transition takes the token of the place A, and gives it back.
  void write_loop(const std::string& colours, const std::string& first, const std::string& given,
                  const std::string& guard = "") const {
    scratch.write("m.cpn", fmt::format(R"(<workspaceElements><cpnet>
        <globbox><ml id="d">colset C = {}; var x : C;</ml></globbox>
        <page id="g"><pageattr name="Top"/>
        <place id="p"><text>A</text><type><text>C</text></type><initmark><text>{}</text></initmark></place>
        <trans id="t"><text>T</text><cond><text>{}</text></cond></trans>
        <arc id="a" orientation="PtoT"><transend idref="t"/><placeend idref="p"/><annot><text>x</text></annot></arc>
        <arc id="b" orientation="TtoP"><transend idref="t"/><placeend idref="p"/><annot><text>{}</text></annot></arc>
        </page><instances><instance id="i" page="g"/></instances></cpnet></workspaceElements>)",
                                       colours, first, guard, given));
  }

  void write_chart(const std::string& first, const std::string& script) const {
    scratch.write("m.scxml", fmt::format(R"(<scxml datamodel="ecmascript">
        <datamodel><data id="v" expr="{}"/></datamodel><state id="s">
        <transition event="e"><script>{}</script></transition></state></scxml>)",
                                         first, script));
  }

  // Two sources fill a place each. A third transition ends the run, and a fourth cannot fire.
  void write_sources(const std::string& name = "left") const {
    scratch.write("m.pnml", fmt::format(R"(<pnml><net id="n"><page id="g">
        <place id="on"><initialMarking><text>1</text></initialMarking></place>
        <place id="l"><name><text>{}</text></name></place><place id="right"/><place id="none"/>
        <transition id="a"/><transition id="b"/><transition id="halt"/><transition id="never"/>
        <arc id="1" source="on" target="a"/><arc id="2" source="a" target="on"/>
        <arc id="3" source="on" target="b"/><arc id="4" source="b" target="on"/>
        <arc id="5" source="a" target="l"/><arc id="6" source="b" target="right"/>
        <arc id="7" source="on" target="halt"/><arc id="8" source="none" target="never"/>
        </page></net></pnml>)",
                                        name));
  }

  // Pastes each line that the stop offers after the command, which must then finish.
  std::vector<std::string> working_remedies(const std::string& command) const {
    const Outcome stop = shell(command + " --json");
    EXPECT_EQ(stop.exit, 3) << command << stop.err;
    const nlohmann::json json = stop.json();
    std::vector<std::string> offered;
    for (const auto& remedy : json.value("remedies", nlohmann::json::array())) {
      const std::string options = remedy["options"];
      const std::size_t at = stop.err.find("\n  " + options);
      EXPECT_NE(at, std::string::npos) << stop.err;
      const std::string line = stop.err.substr(at + 1, stop.err.find('\n', at + 1) - at);
      const Outcome again = shell(fmt::format("{} --json{}", command, line));
      EXPECT_LE(again.exit, 1) << command << line << again.err;
      if (again.exit == 0 && command.starts_with("trawl explore") && !remedy["states"].is_null()) {
        EXPECT_EQ(again.json()["states"], remedy["states"]) << line;
      }
      offered.push_back(options);
    }
    return offered;
  }
};

TEST_F(Stops, OfferOptionsThatEndTheSearchOfANet) {
  struct Case {
    std::string colours, first, given, remedy;
  };
  const Case cases[] = {
      {"int", "0", "x + 1", "--constraint '{List.all (fn v => v <= 10) A}'"},
      {"int", "0", "x - 1", "--constraint '{List.all (fn v => v >= ~10) A}'"},
      {"int", "70", "x + 1", "--constraint '{List.all (fn v => v <= 71) A}'"},
      {"int", "0", "2`x", "--constraint 'A <= 2'"},
      {"int timed", "0", "x @+ 7", "--time relative"},
      {"int timed", "0", "x @+ 7", "--horizon 100"},
      {"int timed", "0", "x + 1 @+ 7",
       "--time relative --constraint '{List.all (fn v => v <= 10) A}'"},
  };
  for (const auto& [colours, first, given, remedy] : cases) {
    write_loop(colours, first, given);
    EXPECT_THAT(working_remedies("trawl explore m.cpn"), testing::Contains(remedy)) << given;
  }
}

TEST_F(Stops, OfferNoRelativeTimeToANetThatReadsTheClock) {
  write_loop("int timed", "0", "x @+ 7", "[time () >= 0]");
  const Outcome stop = shell("trawl explore m.cpn --max-states 50");
  EXPECT_THAT(stop.err, HasSubstr("still growing: variable 'time'"));
  EXPECT_THAT(stop.err, HasSubstr("--horizon 100"));
  EXPECT_THAT(stop.err, testing::Not(HasSubstr("relative")));
}

TEST_F(Stops, OfferOptionsThatEndTheSearchOfAChart) {
  write_chart("0", "v++");
  EXPECT_THAT(working_remedies("trawl explore m.scxml"),
              testing::Contains("--constraint 'v <= 10'"));
  write_chart("[]", "v.push(1)");
  EXPECT_THAT(working_remedies("trawl explore m.scxml"),
              testing::Contains("--constraint '{v.length <= 3}'"));
}

TEST_F(Stops, BoundEveryPlaceThatGrowsInEachCommand) {
  write_sources();
  for (const char* command :
       {"explore m.pnml", "report m.pnml", "check m.pnml --ctl 'AG EF on' --engine explicit"}) {
    EXPECT_THAT(
        working_remedies(std::string("trawl ") + command),
        testing::Contains(testing::AllOf(HasSubstr("'left <= 2'"), HasSubstr("'right <= 2'"))));
  }
}

TEST_F(Stops, QuoteAnyNameForTheShell) {
  write_sources("it'$HOME");
  EXPECT_THAT(working_remedies("trawl explore m.pnml"), testing::Contains(HasSubstr("$HOME <= 2")));
}

TEST_F(Stops, OfferALargerLimitOnlyIfTheModelMayBeFinite) {
  write_loop("int", "0", "x + 1", "[x &lt; 300]");
  const Outcome finite = shell("trawl explore m.cpn --max-states 50");
  EXPECT_THAT(finite.err, testing::Not(HasSubstr("grow")));
  EXPECT_THAT(working_remedies("trawl explore m.cpn --max-states 50"),
              testing::Contains("--max-states 500"));
  write_sources();
  EXPECT_THAT(shell("trawl explore m.pnml --max-states 50").err,
              testing::Not(HasSubstr("--max-states")));
}

TEST_F(Stops, ShowTheCycleThatPumps) {
  write_sources();
  const Outcome stop = shell("trawl explore m.pnml --disable a --json");
  EXPECT_THAT(stop.err, HasSubstr("and on from step 1, for ever"));
  const nlohmann::json pump = stop.json()["pump"];
  EXPECT_EQ(pump["parts"], nlohmann::json{"right"});
  EXPECT_EQ(pump["loop_start"], 0);
  ASSERT_EQ(pump["trace"].size(), 1);
  EXPECT_EQ(pump["trace"][0]["input"], "b");
}

TEST_F(Stops, LeaveAPartialReport) {
  write_sources();
  // Level n has n + 1 states that run, and n that have halted. So 16 states end at level 3.
  for (const char* page : {"", " -o m.html"}) {
    const Outcome stop = shell(std::string("trawl report m.pnml --max-states 16 --json") + page);
    EXPECT_EQ(stop.exit, 3);
    const nlohmann::json json = stop.json();
    EXPECT_EQ(json["partial"], true);
    EXPECT_EQ(json["bounded_states"], 16);
    EXPECT_EQ(json["bounds"]["left"], (nlohmann::json{{"lower", 0}, {"upper", 3}}));
    EXPECT_EQ(json["deadlocks"], 6);
    EXPECT_EQ(json["unfired_transitions"], nlohmann::json{"never"});
    for (const char* key : {"home_states", "live_transitions", "dead_transitions", "scc_nodes"})
      EXPECT_FALSE(json.contains(key)) << key;
  }
  EXPECT_THAT(text("m.html"), HasSubstr("This section is partial."));
  EXPECT_THAT(text("m.html"), HasSubstr("A cycle that makes the model infinite"));
  EXPECT_THAT(shell("trawl report m.pnml").out,
              HasSubstr("Transitions that have not fired so far: 1\n  never"));
}

TEST_F(Stops, CountNoStateAsDeadThatWasCutOrNotExpanded) {
  write_sources();
  const nlohmann::json json = shell(
                                  "trawl report m.pnml --disable halt --constraint 'left + right "
                                  "<= 3' --max-states 9 --json")
                                  .json();
  EXPECT_EQ(json["partial"], true);
  EXPECT_EQ(json["deadlocks"], 0);
}

}  // namespace
}  // namespace trawl::test
