#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/formats/logic/asked.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

using ProperEnds = std::vector<ProperEnd>;

ProperEnds ends_of(std::string_view name, const std::string& text) {
  return load_text(name, text)->outline().proper_ends;
}

std::string workflow(const std::string& label, const std::string& markings) {
  return R"(<pnml><net id="n"><page id="g">
    <place id="in"><initialMarking><text>2</text></initialMarking></place>
    <place id="out">)" +
         label + R"(</place><transition id="t"/>
    <arc id="a" source="in" target="t"/><arc id="b" source="t" target="out"/></page>
    <finalmarkings>)" +
         markings + "</finalmarkings></net></pnml>";
}

TEST(ProperEnd, OfANetIsExactlyAFinalMarking) {
  const std::string one = R"(<marking><place idref="in"><text>0</text></place>
                             <place idref="out"><text>1</text></place></marking>)";
  const std::string two = R"(<marking><place idref="out"><text>2</text></place></marking>)";
  EXPECT_EQ(ends_of("m.pnml", workflow("", one + two)), (ProperEnds{{{1, 1}}, {{1, 2}}}));
  EXPECT_EQ(ends_of("m.pnml", workflow("<finalMarking><text>2</text></finalMarking>", "")),
            (ProperEnds{{{1, 2}}}));
  EXPECT_EQ(answer_to(load_text("m.pnml", workflow("", one)), "EF final").holds, false);
  EXPECT_EQ(answer_to(load_text("m.pnml", workflow("", two)), "AG (deadlock <-> final)").holds,
            true);
}

TEST(ProperEnd, ThatIsFaultyGetsAWarning) {
  const std::string net =
      workflow("", R"(<marking><place idref="t"><text>1</text></place></marking>)");
  EXPECT_THAT(warnings_of("m.pnml", net), testing::HasSubstr("'t' is no place"));
  EXPECT_EQ(ends_of("m.pnml", net), ProperEnds());
}

TEST(ProperEnd, OfAChartIsAFinalStateAtTheTop) {
  const ModelPtr model = load_text("m.scxml", scxml(R"(
    <state id="s"><transition event="quit" target="end"/>
      <state id="a"><transition event="x" target="inner"/></state><final id="inner"/></state>
    <final id="end"/>)"));
  EXPECT_EQ(answer_to(model, "AG (final <-> end) & EF final & EF inner").holds, true);
}

TEST(ProperEnd, OfAMachineIsAFinalOrAcceptingState) {
  EXPECT_EQ(ends_of("m.mfee", R"(<MFEE><STATES><STATE NAME="a" TYPE="inicial"/>
              <STATE NAME="b" TYPE="normal"/><STATE NAME="a" TYPE="final"/></STATES>
              <TRANSITIONS><TRANSITION SOURCE="a" DESTINATION="b"/></TRANSITIONS></MFEE>)"),
            (ProperEnds{{{0, 1}}}));
  const ModelPtr acceptor =
      load_text("m.dot", "digraph { __start0 -> a; a -> b [label=x]; b [shape=doublecircle] }");
  EXPECT_EQ(answer_to(acceptor, "AG (final <-> b)").holds, true);
  EXPECT_EQ(ends_of("m.dot", R"(digraph { a [shape=doublecircle]; a -> b [label="x/y"] })"),
            ProperEnds());
}

}  // namespace
}  // namespace trawl::test
