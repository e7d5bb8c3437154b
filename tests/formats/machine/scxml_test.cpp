#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/machine/scxml_corrections.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

struct ChartRun {
  std::string body, inputs, result;
};

void expect_runs(const std::vector<ChartRun>& runs, const LoadOptions& options = {}) {
  for (const auto& [body, inputs, result] : runs) {
    const std::string text = body.starts_with("<scxml") ? body : scxml(body);
    EXPECT_EQ(run(load_text("m.scxml", text, options), inputs), result) << body;
  }
}

// A chart whose input `e` runs the content, and which gives each error as an output.
std::string on_input(std::string_view content, std::string_view data = "") {
  return fmt::format(R"(<scxml datamodel="ecmascript" name="oven"><datamodel>{}</datamodel>
      <state id="a"><transition event="e">{}</transition>
      <transition event="error.execution"><send event="execution"/></transition>
      <transition event="error.communication"><send event="communication"/></transition>
      </state></scxml>)",
                     data, content);
}

std::vector<std::string> warnings_of_search(std::string_view text) {
  std::vector<std::string> warnings;
  naive_search(load_text("m.scxml", text,
                         {.warn = [&](const std::string& line) { warnings.push_back(line); }}));
  return warnings;
}

TEST(Scxml, EntersAndLeavesByTheRecommendation) {
  expect_runs({
      // A transition between regions leaves the parallel state.
      {R"(<parallel id="p"><onexit><send event="left"/></onexit>
          <state id="l"><transition event="e" target="l"/></state><state id="r"/></parallel>)",
       "e", "left; p, l, r"},
      // The content of a history's default runs once, after that of the parent's <initial>.
      {R"(<state id="a"><transition event="e" target="p"/></state>
          <state id="p"><onentry><send event="1"/></onentry>
          <initial><transition target="h"><send event="2"/></transition></initial>
          <history id="h"><transition target="b"><send event="3"/></transition></history>
          <state id="b"><onentry><send event="4"/></onentry><transition target="c"/></state>
          <state id="c"/></state>)",
       "e", "1, 2, 3, 4; p, c"},
      {R"(<script>n = 0</script><state id="p" initial="h">
          <history id="h"><transition target="a"><script>n++</script></transition></history>
          <state id="a"><transition target="b"/></state><state id="b"/></state>)",
       "", "p, b, n=1"},
      {R"(<state id="p"><history id="h" type="DEEP"/><transition event="e" target="x"/>
          <state id="q"><state id="a"/></state></state><state id="x"/>)",
       "e", R"(h="a", x)"},
      // A state's late data gets its value on the first entry only.
      {R"(<scxml binding="late"><state id="a"><transition event="e" target="b">
          <send event="was" namelist="n"/></transition></state>
          <state id="b"><datamodel><data id="n" expr="1"/></datamodel>
          <onentry><script>n++</script></onentry><transition event="e" target="a"/></state></scxml>)",
       "e e e", "was {n:undefined}; was {n:2}; b, n=3, bound.b=true"},
      // An event that no transition takes still becomes `_event`.
      {R"(<state id="a"><transition event="e" target="b"><raise event="x"/></transition></state>
          <state id="b"><transition cond="_event.name == 'x'" target="c"/></state><state id="c"/>)",
       "e", "c"},
      {R"x(<scxml datamodel="null"><state id="a"><transition event="e" cond="In(a)" target="b">
          <log expr="plain text"/><send event="on"/></transition></state><state id="b"/></scxml>)x",
       "e", "on; b"},
  });
}

TEST(Scxml, EventsHaveAllTheirFields) {
  const auto seen = [](std::string_view content) {
    return fmt::format(R"(<state id="p"><transition event="x error.execution done.state">
        <send event="got"><content expr="[_event.type, _event.sendid, _event.origin, _event.data]"/></send>
        </transition><state id="a"><transition event="e">{}</transition><transition event="f" target="z"/>
        </state><final id="z"><donedata><param name="a" expr="1"/><param name="b" expr="null.x"/>
        <param name="c" expr="3"/></donedata></final></state>)",
                       content);
  };
  expect_runs({
      {seen("<raise event='x'/>"), "e", R"(got ["internal",undefined,undefined,undefined]; p, a)"},
      {seen("<send event='x' id='i' targetexpr=\"'#_scxml_' + "
            "_sessionid\"><content>7</content></send>"),
       "e", R"(got ["external","i","#_scxml_trawl",7]; p, a)"},
      {seen("<send event='x' id='i' target='nowhere'/>"), "e",
       R"(got ["platform","i",undefined,undefined]; p, a)"},
      {seen(""), "f",
       R"(got ["platform",undefined,undefined,undefined], got ["platform",undefined,undefined,{a:1,c:3}]; p, z)"},
      {on_input(
           "<send eventexpr='_name' targetexpr='_event.origin' typeexpr='_event.origintype'/>"),
       "e", "oven; a"},
  });
}

TEST(Scxml, ErrorsAreEventsAndEndTheirBlock) {
  for (const auto& [content, error] : {
           std::pair("<send event='x' target='nowhere'/>", "execution"),
           {"<send event='x' type='pigeon'/>", "execution"},
           {"<send event='x' target='#_scxml_other'/>", "communication"},
           {"<send event='x' targetexpr=\"'#_other'\"/>", "communication"},
           {"<assign location='undeclared' expr='1'/>", "execution"},
           {"<assign location='_name' expr='1'/>", "execution"},
           {"<log expr='null.x'/>", "execution"},
           {"<foreach array='7' item='1'/>", "execution"},
           {"<cancel sendidexpr='null.x'/>", "execution"},
       }) {
    expect_runs({{on_input(content + std::string("<send event='rest'/>")), "e",
                  error + std::string("; a")}});
  }
  // Each active leaf asks the guard of its ancestor.
  expect_runs(
      {{R"(<parallel id="p"><transition event="e" cond="null.x"/><state id="l"/><state id="r"/>
      <transition event="error.execution"><send event="oops"/></transition></parallel>)",
        "e", "oops, oops; p, l, r"}});
}

TEST(Scxml, SlipsGiveOneWarning) {
  using testing::ElementsAre;
  using testing::HasSubstr;
  const std::string failing = R"(<state id="a"><transition event="e f" target="a">
      <script>null.x</script></transition></state>)";
  EXPECT_THAT(warnings_of_search(scxml(failing)), ElementsAre(HasSubstr("m.scxml:2: <script>")));
  EXPECT_THAT(warnings_of_search(on_input("<script>null.x</script>")), ElementsAre());
  EXPECT_THAT(
      warnings_of_search(on_input("<send event='x' target='bus'/>")),
      ElementsAre(HasSubstr("was an output until now, and is one with LoadOptions::host 'bus'")));
  EXPECT_THAT(warnings_of_search(scxml("<state id='a' colour='red'/>")),
              ElementsAre(HasSubstr("ignoring attributes that SCXML lacks: colour")));
  EXPECT_THROW(load_text("m.scxml", on_input("", "<data id='n'/>"), {{{"n", "null.x"}}}),
               InputError);
}

TEST(Scxml, LoopsHoldAnyContent) {
  expect_runs({
      {on_input("<foreach array='list' item='x' index='i'><send event='out' namelist='x i'/>"
                "<assign location='list' expr='[]'/></foreach>",
                "<data id='list'>[-1, \"a,]\"]</data>"),
       "e", R"(out {x:-1,i:0}, out {x:"a,]",i:1}; a, list=[], x="a,]", i=1)"},
      {on_input("<foreach array='[{n: 1}, {n: 2}]' item='x'><send event='out' "
                "namelist='x.n'/></foreach>"),
       "e", R"(out {"x.n":1}, out {"x.n":2}; a, x={n:2})"},
  });
}

TEST(Scxml, GeneratedIdsAreDistinctYetFew) {
  const std::string data = "<data id='one'/><data id='two'/>";
  expect_runs(
      {{on_input("<send event='x' idlocation='one'/><send event='y' namelist='one'/>"
                 "<assign location='two' expr='one'/>",
                 data),
        "e e e",
        R"(x, y {one:"send#1.1"}; x, y {one:"send#1.2"}; x, y {one:"send#1.1"}; a, one="send#1.1", two="send#1.1")"}});
  const std::string restart =
      "<cancel sendidexpr='one'/><send event='x' idlocation='one' delay='1s'/>";
  EXPECT_EQ(naive_search(load_text("m.scxml", on_input(restart, data))).states, 3);
}

TEST(Scxml, TheHostGetsOutputs) {
  expect_runs({
      {on_input("<my:beep xmlns:my='urn:my' pitch='high'/><flash xmlns='urn:my'>twice</flash>"
                "<s:send xmlns:s='http://www.w3.org/2005/07/scxml' event='up' target='#_parent'/>"),
       "e", R"(beep {pitch:"high"}, flash {content:"twice"}, up; a)"},
      {on_input("<send event='say' target='#_parent'><content><b>hi</b></content></send>"), "e",
       R"(say "<b>hi</b>"; a)"},
  });
  expect_runs(
      {
          {on_input("<send event='x' target='bus'/><send event='y' type='mqtt' target='topic'/>"),
           "e", "x, y; a"},
          {on_input("<script>n = 1; pump.set(n, 'ml')\nn++\npump.stop()</script>",
                    "<data id='n'/>"),
           "e", R"(pump.set [1,"ml"], pump.stop; a, n=2)"},
      },
      {.host = {"bus", "mqtt", "pump"}});
  for (const char* code : {"if (false)\npump.stop()", "n = pump.level"}) {
    EXPECT_THROW(load_text("m.scxml", on_input(fmt::format("<script>{}</script>", code)),
                           {.host = {"pump"}}),
                 InputError);
  }
}

TEST(Scxml, AServiceRunsWhileItsStateIsActive) {
  const auto chart = [](std::string_view attributes, std::string_view inside) {
    return fmt::format(R"(<datamodel><data id="n" expr="0"/></datamodel>
        <state id="a"><transition event="go" target="b"/><transition event="by" target="c"/></state>
        <state id="b"><invoke type="http" src="dose" {}>{}</invoke>
        <transition event="stop error.platform" target="a"/>
        <transition event="ask"><send event="more" target="#_s"/></transition>
        <transition event="error.communication"><send event="gone"/></transition></state>
        <state id="c"><invoke type="http" id="never"/><transition target="a"/></state>)",
                       attributes, inside);
  };
  const std::string started = R"(invoke.s {type:"http",src:"dose"}; )";
  const std::string plain = chart("id='s'", "");
  expect_runs({
      {plain, "done.invoke.s by", "!; a, n=0"},
      {plain, "go ask stop", started + "more; cancel.invoke.s; a, n=0"},
      {plain, "go error.platform.s", started + "cancel.invoke.s; a, n=0"},
      {plain, "go done.invoke.s done.invoke.s error.platform.s ask stop",
       started + "!; !; gone; a, n=0"},
      {chart("id='s' autoforward='true'", ""), "go by",
       started + R"(forward.s.by; b, n=0, invoked.s="s")"},
      {chart("id='s'", "<finalize><assign location='n' expr='(n + 1) % 5'/></finalize>"),
       "go by by@s done.invoke.s", started + "!; b, n=2"},
      {chart("idlocation='n'", "<finalize><assign location='n' expr='_event.name'/></finalize>"),
       "go done.invoke.b.1", R"(invoke.b.1 {type:"http",src:"dose"}; b, n="done.invoke.b.1.1")"},
  });
}

TEST(Scxml, ReadsFilesBesideTheChart) {
  const Scratch scratch;
  scratch.write("code.js", "function twice(k) { return 2 * k; }");
  scratch.write("n.json", "[4]");
  std::vector<std::string> read;
  const ModelPtr model = load_model(
      scratch.write("m.scxml", on_input("<script src='code.js'/><send eventexpr='twice(n[0])'/>",
                                        "<data id='n' src='file:n.json'/>")),
      {.on_further_file = [&](const auto& path) { read.push_back(path.filename()); }});
  EXPECT_EQ(run(model, "e"), "8; a, n=[4]");
  EXPECT_THAT(read, testing::ElementsAre("n.json", "code.js"));
}

TEST(Scxml, OnlyACorrectedChartLosesItsCheckpoints) {
  const Scratch scratch;
  const auto corrections = [&](std::string_view target) {
    const std::string text = scxml(fmt::format(
        R"(<parallel><state id="l"><state id="a"><transition event="e" target="{}"/></state></state>
        <state id="r"/></parallel>)",
        target));
    return corrections_of_scxml(scratch.write("m.scxml", text), {}).size();
  };
  EXPECT_EQ(corrections("a"), 0);
  EXPECT_EQ(corrections("r"), 1);
}

TEST(Scxml, WhatItCannotHonourIsRefused) {
  expect_refusals({
      {"m.scxml", on_input("<script src='../code.js'/>"), "outside the model's folder"},
      {"m.scxml", on_input("", "<data id='n'><book/></data>"), "XML as a value"},
      {"m.scxml", on_input("<send event='x' eventexpr='y'/>"), "both 'event' and 'eventexpr'"},
      {"m.scxml", on_input("<send event='x' taget='y'/>"), "did you mean 'target'?"},
      {"m.scxml", scxml("<state src='more.scxml'/>"), "no attribute 'src'"},
      {"m.scxml", scxml("<state><transition type='local'/></state>"),
       "must be external or internal"},
      {"m.scxml", scxml("<state><include xmlns='http://www.w3.org/2001/XInclude'/></state>"),
       "XInclude"},
      {"m.scxml", scxml("<state><invoke typeexpr='\"scxml\"'/></state>"), "child chart"},
      {"m.scxml", scxml("<state><transition cond='null.x'/></state>"), "the last error: "},
      {"m.scxml", "<scxml datamodel='null'><state><transition cond='1'/></state></scxml>",
       "datamodel 'null'"},
  });
}

}  // namespace
}  // namespace trawl::test
