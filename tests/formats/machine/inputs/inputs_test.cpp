#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "formats/online/protocol.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// Such as "key, key 7 / data key": the inputs, and then the guesses.
std::string inputs_of(const std::string& body, const LoadOptions& options = {}) {
  const ModelPtr model = load_text("m.scxml", scxml(body), options);
  std::string text = fmt::to_string(fmt::join(model->outline().inputs, ", "));
  for (const Guess& guess : model->outline().guesses) {
    const char* kind = guess.kind == Guess::Kind::data ? "data" : "name";
    text += fmt::format(" / {} {}", guess.kind == Guess::Kind::withheld ? "withheld" : kind,
                        guess.event);
  }
  return text;
}

std::string taking(std::string_view events, std::string_view actions) {
  return fmt::format(
      "<state id='a'><transition event='go'>{}</transition><transition event='{}'/></state>",
      actions, events);
}

std::string guarded(std::string_view condition, std::string_view script = "",
                    std::string_view event = "k") {
  return fmt::format(R"(<datamodel><data id="limit" expr="4"/><data id="x"/></datamodel>
      <script>{}</script><state id="a"><transition event="{}" cond="{}"/></state>)",
                     script, event, condition);
}

TEST(ChartInputs, AreTheEventsThatTheChartDoesNotMake) {
  EXPECT_EQ(inputs_of(taking("error done error.sensor", "")), "go, error, done, error.sensor");
  EXPECT_EQ(inputs_of(taking("error.execution error.communication done.state.b done.state.*", "")),
            "go");
  EXPECT_EQ(inputs_of(taking("key key.a", "<raise event='key.a'/>")), "go, key / withheld key.a");
  EXPECT_EQ(inputs_of(taking("s", "<send event='s'/>")), "go / withheld s");
  EXPECT_EQ(inputs_of(taking("s", "<send event='s' delay='1s'/>")), "s, go");
  EXPECT_EQ(inputs_of(taking("s", "<raise event='s'/>"), {{{"_inputs", "s"}}}), "s");
}

TEST(ChartInputs, ComputedEventsAreTheChartsOwn) {
  const auto sending = [](std::string_view expression) {
    return inputs_of(R"(<script>var next = 'p'; function f() { return 'q'; }</script>)" +
                     taking("p q r.x", fmt::format(R"(<send eventexpr="{}"/>)", expression)));
  };
  EXPECT_EQ(sending("next == 'p' ? 'q' : ('r.x')"), "go, p / withheld q / withheld r.x");
  EXPECT_EQ(sending("next"), "go, q, r.x / withheld p");
  EXPECT_EQ(sending("f()"), "go, p, r.x / withheld q");
  EXPECT_EQ(sending("'r.' + next"), "go, p, q / withheld r.x");
}

TEST(ChartInputs, ComparisonsSuggestData) {
  const std::vector<std::vector<std::string>> cases{
      {"_event.data == 7", "", "k, k 7, k 8"},
      {"-2 >= _event['data']", "", "k, k -3, k -2, k -1"},
      {"_event.data > limit + 1", "", "k, k 4, k 5, k 6"},
      {"parseInt(_event.data) === 9", "", "k, k 9, k 10"},
      {"_event.data == 'on'", "", R"(k, k "on", k "")"},
      {"!_event.data", "", "k, k false, k true"},
      {"_event.data.code > 3", "", "k {code:2}, k {code:3}, k {code:4}"},
      {"_event.data.a.b == 1 &amp;&amp; _event.data.c", "",
       "k {a:{b:1},c:false}, k {a:{b:2},c:false}, k {a:{b:1},c:true}, k {a:{b:2},c:true}"},
      {"_event.data.length == 2", "", R"(k "", k "a", k "aa", k "aaa")"},
      {"[5, 6].indexOf(_event.data) >= 0", "", "k, k 5, k 6, k 7"},
      {"above(_event.data, 20)", "function above(v, least) { return v > least; }",
       "k, k 19, k 20, k 21"},
      {"of(_event) == 3", "function of(e) { var same = e; return same.data || 0; }", "k, k 3, k 4"},
      {"f()", "function f() { switch (_event.data) { case 1: case 5: return true; } }",
       "k, k 1, k 5, k 6"},
  };
  for (const auto& one : cases)
    EXPECT_EQ(inputs_of(guarded(one[0], one[1])), one[2] + " / data k") << one[0];
  EXPECT_EQ(
      inputs_of(R"(<state id="a"><transition event="k"><assign location="x" expr="_event.data"/>
      </transition><transition event="go" cond="x == 12"/><datamodel><data id="x"/></datamodel></state>)"),
      "k, k 12, k 13, go / data k");
}

TEST(ChartInputs, ComparisonsSuggestNames) {
  EXPECT_EQ(inputs_of(guarded("_event.name == 'stop'", "", "*")), "*, stop / name *");
  EXPECT_EQ(inputs_of(guarded("_event.name == 'k.up' || _event.name == 'other'")),
            "k, k.up / name k");
  EXPECT_EQ(inputs_of(guarded("_event.name == 'k.up'"), {{{"_inputs", "k.up"}}}), "k.up");
  EXPECT_EQ(inputs_of(guarded("JSON.stringify(_event) != ''")), "k, k 0, k 1 / name k / data k");
}

TEST(ChartInputs, OnlyTheInputsThatAreLookedAtAreGuessed) {
  EXPECT_EQ(inputs_of(guarded("_event &amp;&amp; _event.type == 'external'")), "k");
  EXPECT_EQ(inputs_of(taking("x", R"x(<log expr="'got ' + _event.name + _event.data"/>
      <script>console.log(_event)</script>)x")),
            "go, x");
  const std::string reader = R"(<onentry><if cond="_event.data == 1"/></onentry>)";
  const auto entering = [&](std::string_view way) {
    return inputs_of(fmt::format(R"(<state id="a"><transition event="other"/>{}</state>
        <state id="via"><transition target="b"/></state><state id="b"><state id="c">{}</state></state>)",
                                 way, reader));
  };
  EXPECT_EQ(entering(R"(<transition event="k" target="via"/>)"), "other, k, k 1, k 2 / data k");
  EXPECT_EQ(entering(R"(<transition event="k"><send event="t" delay="1s"/></transition>
                        <transition event="t" target="b"/>)"),
            "t, other, k");
  EXPECT_EQ(entering(R"(<transition event="k"><raise event="r"/></transition>
                        <transition event="r" target="b"/>)"),
            "other, k / withheld r");
}

TEST(ChartInputs, NoWayToTheEventIsOverlooked) {
  const std::vector<std::vector<std::string>> cases{
      {"o.f()", "var o = {f: function () { return _event.data == 7; }};"},
      {"o.h()", "function g() { return _event.data == 7; } var o = {h: g};"},
      {"f()", "var f; f = function () {}; f = function () { return _event.data == 7; };"},
      {"this._event.data == 7", ""},
      {"eval('_ev' + 'ent.data') == 7", ""},
      {"this['_ev' + 'ent'].data == 7", ""},
  };
  for (const auto& one : cases)
    EXPECT_THAT(inputs_of(guarded(one[0], one[1])), testing::EndsWith("/ data k")) << one[0];
  EXPECT_EQ(inputs_of(guarded("new P().n", "function P() { this.n = 1; }")), "k");
}

TEST(ChartInputs, AnEventlessGuardSeesEventsThatNoTransitionTakes) {
  const auto watching = [](std::string_view test, const LoadOptions& options = {}) {
    return inputs_of(fmt::format(R"(<state id="a"><transition target="b"
        cond="_event &amp;&amp; _event.{}"/></state><state id="b"/>)",
                                 test),
                     options);
  };
  EXPECT_EQ(watching("name == 'x'"), "*, x / name *");
  EXPECT_EQ(watching("name == 'x'", {{{"_inputs", "x"}}}), "x");
  EXPECT_EQ(watching("data == 4"), "*, * 4, * 5 / data *");
}

TEST(ChartInputs, GivenDataIsNoGuess) {
  const auto with = [](const std::string& event, const std::string& values) {
    return inputs_of(guarded("_event.data == 7"), {.data = {{event, values}}});
  };
  EXPECT_EQ(with("k", "[1 + 2, 'a b', {x: [1, 2]}, undefined, 3]"),
            R"(k 3, k "a b", k {x:[1,2]}, k)");
  for (const char* values : {"3", "[]", "[1,", "[unknown]"})
    EXPECT_THROW(with("k", values), InputError) << values;
  EXPECT_THROW(with("j", "[1]"), InputError);
}

TEST(ChartInputs, ASuiteMayNameFurtherSamples) {
  const ModelPtr model = load_text("m.scxml", scxml(R"(<state id="a">
      <transition event="k" cond="_event.data % 10 == 7" target="b"><raise event="r"/></transition>
      <transition event="r" target="b"/></state><state id="b"/>)"));
  const ModelPtr wider = with_samples(model, {"k 27", "k (", "r", "j 1"});
  EXPECT_EQ(wider->outline().inputs.size(), model->outline().inputs.size() + 1);
  Walker walker(wider);
  EXPECT_TRUE(take(walker, "k 27"));
}

TEST(ChartInputs, AnAdapterGetsTheDataAsJson) {
  const auto request = [](std::string_view input) {
    return online::input_request(input, online::InputForm::event_and_data);
  };
  EXPECT_EQ(request("go"), "{\"input\": \"go\", \"event\": \"go\"}\n");
  const auto sent =
      nlohmann::json::parse(request(R"(k {a:[-1.5e-7,undefined,-Infinity],"b c":"\xe9\""})"));
  EXPECT_EQ(sent["event"], "k");
  EXPECT_EQ(sent["data"], nlohmann::json::parse(R"({"a":[-1.5e-7,null,null],"b c":"\u00e9\""})"));
}

}  // namespace
}  // namespace trawl::test
