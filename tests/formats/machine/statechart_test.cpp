#include <fmt/core.h>

#include "engine/models/machine/machine.hpp"
#include "formats/machine/unreachable.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

TEST(Scxml, FollowsTheAlgorithm) {
  const struct {
    const char *body, *inputs, *result;
  } cases[] = {
      // Exits run inside out, then the transition, then entries outside in.
      {R"(<state id="p"><onexit><send event="2"/></onexit><state id="a"><onexit><send event="1"/></onexit>
          <transition event="e" target="q"><send event="3"/></transition></state></state>
          <state id="q"><onentry><send event="4"/></onentry><initial><transition target="b"><send event="5"/>
          </transition></initial><state id="b"><onentry><send event="6"/></onentry></state></state>)",
       "e e", "1, 2, 3, 4, 5, 6; !; q, b"},
      // The inner transition wins, and a descriptor takes longer names.
      {R"(<state id="p"><transition event="e.*" target="x"/><state id="a"><transition event="e.in" target="b"/>
          </state><state id="b"/></state><state id="x"/>)",
       "e.in", "p, b"},
      {R"(<state id="p"><transition event="e.*" target="x"/><state id="a"><transition event="e.in" target="b"/>
          </state><state id="b"/></state><state id="x"/>)",
       "e.in e.in", "x"},
      // An internal transition does not leave its source.
      {R"(<state id="p"><onexit><send event="left"/></onexit><transition event="i" type="internal" target="a"/>
          <transition event="x" target="a"/><state id="a"/></state>)",
       "i x", "left; p, a"},
      // Eventless transitions come first, then raised events, then those sent to the chart itself.
      {R"(<state id="a"><transition event="e" target="b"><send event="s"/><raise event="r"/></transition></state>
          <state id="b"><transition event="r s" target="a"/><transition target="c"/></state>
          <state id="c"><transition event="r" target="d"/></state>
          <state id="d"><transition event="s" target="z"/></state><state id="z"/>)",
       "r e", "!; z"},
      // Histories inside parallel regions.
      {R"(<parallel id="p"><transition event="out" target="x"/><history id="h" type="deep"/>
          <state id="l"><state id="l1"><transition event="l" target="l2"/></state><state id="l2"/></state>
          <state id="r"><history id="s"/><state id="r1"><transition event="r" target="r22"/></state>
          <state id="r2"><state id="r21"/><state id="r22"/></state></state></parallel>
          <state id="x"><transition event="deep" target="h"/><transition event="shallow" target="s"/></state>)",
       "l r out deep out shallow", R"(p, h="l2 r22", l, l1, r, s="r2", r2, r21)"},
      // A parallel state is done when all its regions are, and a final state at the top halts.
      {R"(<parallel id="p"><transition event="done.state.p" target="end"/>
          <state id="l"><state id="a"><transition event="l" target="b"/></state><final id="b"/></state>
          <state id="r"><state id="c"><transition event="r" target="d"/></state><final id="d"/></state></parallel>
          <final id="end"><onexit><send event="bye"/></onexit></final>)",
       "l r l", "bye; !; end"},
      // A delayed event is an input only while it is pending.
      {R"(<state id="a"><transition event="go" target="b"/><transition event="t" target="b"/></state>
          <state id="b"><onentry><send id="i" event="t" delay="1s"/></onentry><onexit><cancel sendid="i"/></onexit>
          <transition event="t back" target="a"/></state>)",
       "t go t go back t go", "!; !; b, pending.t=true, timers.due=\"t <= 1s\""},
      // Data goes with events, both inside and out.
      {R"x(<datamodel><data id="n">[1, 2]</data></datamodel><script>function twice(k) { var r = 2 * k; return r; }</script>
          <state id="a"><transition event="e"><script>let sum = 0</script>
          <foreach array="n" item="k"><if cond="k == 1"><assign location="sum" expr="sum + 10"/><else/>
          <assign location="sum" expr="sum + k"/></if></foreach>
          <send event="in"><param name="v" expr="sum"/></send></transition>
          <transition event="in"><send eventexpr="'got.' + _event.name"><content expr="twice(_event.data.v)"/></send>
          </transition></state>)x",
       "e", "got.in 24; a, n=[1,2], sum=12, k=2"},
      // A chart that listens for errors gets them, and the rest of the block is dropped.
      {R"x(<state id="a"><transition event="e"><script>nothing.here</script><send event="no"/></transition>
          <transition event="error.execution" target="b"/></state><state id="b"/>)x",
       "e", "b"},
  };
  for (const auto& [body, inputs, result] : cases)
    EXPECT_EQ(run(load_text("m.scxml", scxml(body)), inputs), result);
}

TEST(Scxml, TheExampleRunsAndTakesSettings) {
  const auto path = source_file("data/microwave.scxml");
  EXPECT_EQ(run(load_model(path), "add start toggle open start close start minute"),
            "magnetron.on; magnetron.off; !; magnetron.on; magnetron.off, beep; "
            "microwave, oven, idle, power=\"low\", door, closed, longest=3, minutes=0");
  EXPECT_EQ(naive_search(load_model(path, {{{"longest", "0"}}})), (Sizes{2, 2, 0, 1}));
  EXPECT_EQ(naive_search(load_model(path, {{{"_inputs", "add"}}})), (Sizes{4, 3, 1, 3}));
  EXPECT_THROW(load_model(path, {{{"shortest", "0"}}}), InputError);
}

TEST(Scxml, UnreachableStatesAreReported) {
  EXPECT_EQ(warnings_of("m.scxml", scxml(R"(<state id="a"><transition event="e" target="c"/></state>
      <state id="p"><state id="b"><transition event="e" target="a"/></state><state id="c"/></state>)")),
            "unreachable: 1 state (b) and 1 transition");
}

TEST(Scxml, ASearchShowsWhatGuardsAndPrioritiesRuleOut) {
  const ModelPtr model =
      load_text("m.scxml", scxml(R"(<state id="first"><transition target="a"/></state>
      <state id="a"><transition event="e" cond="false" target="b"/><transition event="e" target="first"/>
      <transition event="e" target="a"/></state><state id="b"/><state id="island"/>)"));
  naive_search(model);
  std::vector<std::string> warnings;
  warn_of_unvisited(*model, [&](const std::string& text) { warnings.push_back(text); });
  EXPECT_EQ(warnings, (std::vector<std::string>{
                          "unreachable, since never entered: 1 state (b)",
                          "unreachable, since never taken: 2 transitions (a -e-> b, a -e-> a)"}));
}

TEST(Scxml, FaultsAreNamed) {
  const auto in_state = [](std::string_view body) {
    return scxml(fmt::format("<state id='a'>{}</state>", body));
  };
  expect_refusals({
      {"m.scxml", scxml(""), "no states"},
      {"m.scxml", in_state("\n<invoke/>"), "m.scxml:2: <invoke>: an invoked child chart"},
      {"m.scxml", in_state("<onentry><beep/></onentry>"), "<beep>"},
      {"m.scxml", in_state("<state id='a'/>"), "another state has this id"},
      {"m.scxml", in_state("<transition target='b'/>"), "there is no state 'b'"},
      {"m.scxml", in_state("<transition target='a'/>"), "does not come to rest"},
      {"m.scxml", in_state("<transition event='e' target='b c'/><state id='b'/><state id='c'/>"),
       "different regions"},
      {"m.scxml", in_state("<history id='h'><transition target='h'/></history><state id='b'/>"),
       "history of the same"},
      {"m.scxml", in_state("<state id='b' initial='a'/>"), "not inside"},
      {"m.scxml", in_state("<transition cond=\"In('z')\"/>"), "there is no state 'z'"},
      {"m.scxml", scxml("<script src='other.js'/><state/>"), "cannot read 'other.js'"},
      {"m.xml", "<scxml datamodel='xpath'><state><transition cond='1'/></state></scxml>",
       "datamodel 'xpath'"},
  });
}

std::string pcml(std::string_view states, std::string_view rest) {
  return fmt::format("<PcML><States>{}</States>{}</PcML>", states, rest);
}

constexpr const char* kTwoStates =
    "<Root Name='M' Type='XOR' Default='1'><State Name='1' Type='BASIC'/><State Name='2' "
    "Type='BASIC'/></Root>";

TEST(Pcml, AFlatChartIsAFlatMachineWithRates) {
  const ModelPtr model =
      load_text("m.pcml", pcml(kTwoStates, R"(<Outputs><Output Name="O" Value="7"/></Outputs>
      <Actions><OutputTriggerAction Name="o" Output="O"/></Actions><Events><Stochastic Name="a" Value="4"/></Events>
      <Transitions><Transition Source="1" Event="a" Destination="2" Action="o" Probability="0.25"/>
      <Transition Source="1" Event="a" Destination="1" Probability="0.75"/></Transitions>)"));
  ASSERT_NE(machine_of(*model), nullptr);
  EXPECT_EQ(machine_of(*model)->rates, (std::vector<double>{1, 3}));
  EXPECT_EQ(run(model, "a"), "7; 2");
}

TEST(Pcml, ConditionsAndInternalEventsActAtOnce) {
  const ModelPtr model = load_model(source_file("data/repair_shop.pcml"));
  EXPECT_EQ(run(model, "leave fail return"), "Shop, Press, Broken, Mechanic, Repairing");
  EXPECT_EQ(naive_search(model), (Sizes{4, 6, 0, 2}));
  Walker walker(model);
  const Step fail = take(walker, "fail").value();
  EXPECT_EQ(fail,
            (Step{.input = "fail", .transitions = {0, 2}, .rate = 0.1, .entered = fail.entered}));
  std::string entered;
  for (const std::uint32_t part : fail.entered) entered += model->outline().parts[part].name + ' ';
  EXPECT_EQ(entered, "Broken Repairing ");
}

TEST(Pcml, GuardsHistoryAndChoices) {
  const ModelPtr model = load_text("m.pcml", pcml(R"(<Root Name="M" Type="XOR" Default="on">
      <State Name="on" Type="XOR" Default="1" History="shallow"><State Name="1" Type="BASIC"/>
      <State Name="2" Type="BASIC"/></State><State Name="off" Type="BASIC"/></Root>)",
                                                  R"(
      <Conditions><InState Name="first" State="1"/><NotCondition Name="later" Condition="first"/></Conditions>
      <Events><Stochastic Name="a" Value="4"/><Stochastic Name="b" Value="1"/>
      <Conditioned Name="c" Event="b" Condition="later"/></Events>
      <Transitions><Transition Source="1" Event="a" Destination="2" Probability="0.25"/>
      <Transition Source="1" Event="a" Destination="1" Probability="0.75"/>
      <Transition Source="on" Event="c" Destination="off"/><Transition Source="off" Event="b" Destination="on"/>
      </Transitions>)"));
  EXPECT_EQ(run(model, "b a b b"), "!; M, on, 2, on.history=\"2\"");
  Walker walker(model);
  const auto part = [&](std::string_view name) -> std::uint32_t {
    const std::vector<Part>& parts = model->outline().parts;
    return std::ranges::find(parts, name, &Part::name) - parts.begin();
  };
  EXPECT_EQ(
      steps_of(walker),
      (std::vector<Step>{{.input = "a", .transitions = {0}, .rate = 1, .entered = {part("2")}},
                         {.input = "a", .transitions = {1}, .rate = 3, .entered = {part("1")}}}));
}

TEST(Pcml, FaultsAreNamed) {
  expect_refusals({
      {"m.pcml", pcml(kTwoStates, "<Events><Timed Name='a'/></Events>"),
       "<Timed>: this element is not supported"},
      {"m.pcml", pcml(kTwoStates, "<Clocks/>"), "<Clocks>"},
      {"m.pcml", pcml(kTwoStates, "<Events><Stochastic Name='a' Value='1' Law='x'/></Events>"),
       "'Law'"},
      {"m.pcml", pcml(kTwoStates, "<Events><Stochastic Name='a' Value='1,5'/></Events>"),
       "not a positive number"},
      {"m.pcml",
       pcml(kTwoStates, "<Conditions><NotCondition Name='c' Condition='c'/></Conditions>"),
       "on itself"},
      {"m.pcml",
       pcml(kTwoStates,
            "<Transitions><Transition Source='1' Event='e' Destination='2'/></Transitions>"),
       "neither declared nor raised"},
  });
}

}  // namespace
}  // namespace trawl::test
