#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "engine/models/chart/statechart.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// One vertex `v` with a loop `e`.
std::string loop(std::string_view first, std::string_view guard, std::string_view action) {
  return fmt::format(
      R"({{"models": [{{"startElementId": "v", "actions": ["{}"], "vertices": [{{"id": "v"}}],
      "edges": [{{"name": "e", "sourceVertexId": "v", "targetVertexId": "v", "guard": "{}", "actions": ["{}"]}}]}}]}})",
      first, guard, action);
}

std::string yed(const std::vector<std::string>& nodes,
                const std::vector<std::tuple<int, int, std::string>>& edges) {
  std::string text = "<graphml><graph>";
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    text += fmt::format(
        "<node "
        "id='{}'><data><y:ShapeNode><y:NodeLabel>{}</y:NodeLabel></y:ShapeNode></data></node>",
        id, nodes[id]);
  }
  for (const auto& [source, target, label] : edges) {
    text += fmt::format(
        "<edge source='{}' target='{}'><data><y:EdgeLabel>{}</y:EdgeLabel></data></edge>", source,
        target, label);
  }
  return text + "</graph></graphml>";
}

TEST(GraphWalker, TheExampleHasGuardsRequirementsAndWeights) {
  const auto path = source_file("data/cash_machine.json");
  const ModelPtr model = load_model(path);
  EXPECT_EQ(naive_search(model), (Sizes{9, 15, 0, 5}));
  EXPECT_EQ(run(load_model(path, {{{"maxTries", "1"}}}), "e_PowerOn e_InsertCard e_WrongPin"),
            "v_Idle; v_PinPrompt; v_CardKept; v_CardKept, tries=0, maxTries=1");
  EXPECT_EQ(naive_search(make_model(*chart_of(*model))), naive_search(model));
  EXPECT_EQ(chart_of(*model)->transitions[4].arrival_actions, 1);
  const Transition& last_try = model->outline().transitions[4];
  EXPECT_EQ(last_try.name, "v_PinPrompt -e_WrongPin-> v_CardKept");
  EXPECT_EQ(last_try.requirements,
            std::vector<std::string>{"R2 too many wrong PINs keep the card"});
  EXPECT_EQ(last_try.reads, (std::vector<std::uint32_t>{2, 5, 6}));
  EXPECT_EQ(last_try.writes, (std::vector<std::uint32_t>{2, 4, 5}));

  Walker walker(model);
  take(walker, "e_PowerOn");
  take(walker, "e_InsertCard");
  for (const Step& step : steps_of(walker))
    EXPECT_NEAR(step.weight.value_or(0), step.input == "e_RightPin" ? 0.8 : 0.1, 1e-12);
}

constexpr const char* kTwoModels = R"({{"models": [
    {{"name": "A", "startElementId": "a", "actions": ["n = 1", "global.g = 0"], "vertices": [{{"id": "a", "name": "home", "sharedState": "s"}}],
      "edges": [{{"name": "up", "sourceVertexId": "a", "targetVertexId": "a", "guard": "global.g > 0", "actions": ["n = 3"]}}]}},
    {{"name": "B", "actions": ["n = 2"], "vertices": [{{"id": "a", "name": "door", "sharedState": "s", "actions": ["{}"]}}],
      "edges": [{{"name": "set", "sourceVertexId": "a", "targetVertexId": "a", "actions": ["global.g = n"]}}]}}]}})";

TEST(GraphWalker, ModelsShareStatesAndGlobalsOnly) {
  const ModelPtr model = load_text("m.json", fmt::format(kTwoModels, ""));
  EXPECT_EQ(run(model, "up set up"), "!; door; home; home, A.n=3, global.g=2, B.n=2");
  const StatePredicate holds =
      model->predicate("A.n + B.n == 3 && global.g === 0 && home && In('home')");
  EXPECT_TRUE(holds(model->initial_state()));
  EXPECT_FALSE(model->predicate("A.n > 1")(model->initial_state()));
  EXPECT_THROW(model->predicate("n +"), InputError);
  EXPECT_THROW(model->predicate("missing > 1")(model->initial_state()), InputError);
  EXPECT_EQ(run(load_text("m.json", fmt::format(kTwoModels, "n = 5")), "set home->door set"),
            "!; door; door; door, A.n=1, global.g=5, B.n=5");
}

TEST(GraphWalker, YedLabels) {
  const std::string text =
      yed({"Start", "v_A\nINIT: k = [4];\nREQTAG=r 1, r2", "v_B SHARED: s", "v_C BLOCKED"},
          {{0, 1, "e_Go / weight = 0; n = k[0] / 2;"},
           {1, 2, "e_On[k[0] > n]/n++;\nREQTAG:r3 weight=0.3"},
           {1, 3, "e_Off"},
           {2, 1, ""}});
  const ModelPtr model = load_text("m.graphml", text);
  EXPECT_EQ(run(model, "e_Go e_Off e_On v_B->v_A"), "v_A; !; v_B; v_A; v_A, k=[4], weight=0, n=3");
  EXPECT_EQ(model->outline().transitions[0].requirements, (std::vector<std::string>{"r 1", "r2"}));
  EXPECT_EQ(model->outline().transitions[1].requirements, std::vector<std::string>{"r3"});
  EXPECT_EQ(warnings_of("m.graphml", text),
            "no other model has the shared state s; LoadOptions::further_files adds a further file"
            "left out as blocked: v_C");
}

TEST(GraphWalker, AStartEdgeInsideTheGraphIsOneTransition) {
  const ModelPtr model =
      load_text("m.json", R"({"models": [{"startElementId": "e", "vertices": [{"id": "v"}],
      "edges": [{"id": "e", "sourceVertexId": "v", "targetVertexId": "v"}]}]})");
  EXPECT_EQ(model->outline().transitions.size(), 1);
  EXPECT_EQ(naive_search(model), (Sizes{2, 2, 0, 1}));
  EXPECT_EQ(Walker(model).model()->state_name(model->initial_state()), "Start");
}

// Two models of two vertices and one edge each, with further members for the models and the edges.
std::string two_chains(std::string_view first, std::string_view first_edge, std::string_view second,
                       std::string_view second_edge) {
  return fmt::format(R"({{"models": [
    {{"name": "A", {}, "vertices": [{{"id": "0", "name": "a"}}, {{"id": "1", "name": "same"}}],
      "edges": [{{"id": "x", "name": "x", "sourceVertexId": "0", "targetVertexId": "1"{}}}]}},
    {{"name": "B", {}, "vertices": [{{"id": "0", "name": "b"}}, {{"id": "1", "name": "same"}}],
      "edges": [{{"id": "y", "name": "y", "sourceVertexId": "0", "targetVertexId": "1"{}}}]}}]}})",
                     first, first_edge, second, second_edge);
}
constexpr const char* kStartsAt0 = R"("startElementId": "0")";

TEST(GraphWalker, EachModelWithAStartIsRun) {
  const ModelPtr both = load_text("m.json", two_chains(kStartsAt0, "", kStartsAt0, ""));
  EXPECT_EQ(both->outline().transitions.size(), 2);
  EXPECT_EQ(run(both, "x y"), "same; !; A.same");
  EXPECT_EQ(run(both, "y"), "same; B.same");
  const ModelPtr in_turn =
      load_text("m.json", two_chains(R"("startElementId": "0", "actions": ["global.on = false"])",
                                     R"(, "actions": ["global.on = true"])", kStartsAt0,
                                     R"(, "guard": "global.on")"));
  EXPECT_EQ(run(in_turn, "y x y"), "!; same; same; B.same, global.on=true");

  const std::string stale = two_chains(R"("startElementId": "y")", "", R"("startElementId": "y")",
                                       R"(, "guard": "false")");
  EXPECT_EQ(run(load_text("m.json", stale), "x y"), "!; same; B.same");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "'y' of model 'A'", warnings_of("m.json", stale));
}

TEST(GraphWalker, TheUserNamesTheStart) {
  const auto from = [](const char* start) {
    return load_text("m.json", two_chains(kStartsAt0, "", kStartsAt0, ""), {.start = start});
  };
  EXPECT_EQ(run(from("b"), "x y"), "!; same; B.same");
  EXPECT_EQ(run(from("y"), "x y"), "!; same; B.same");
  EXPECT_EQ(run(from("B.same"), "y"), "!; B.same");
  EXPECT_EQ(run(from("A.0"), "y"), "!; a");
  EXPECT_THROW(from("same"), InputError);
  EXPECT_THROW(from("z"), InputError);
}

TEST(GraphWalker, AStartEdgeIsGuardedOnlyLater) {
  const ModelPtr model =
      load_text("m.json", R"({"models": [{"startElementId": "e", "vertices": [{"id": "v"}],
      "edges": [{"id": "e", "name": "e", "guard": "false", "sourceVertexId": "v", "targetVertexId": "v"}]}]})");
  EXPECT_EQ(run(model, "e e"), "!; v");
}

TEST(GraphWalker, TheVertexOfASharedStateIsDrawnBeforeItsEdge) {
  Walker walker(load_text("m.json", R"({"models": [
    {"startElementId": "v", "vertices": [{"id": "v", "sharedState": "s"}], "edges": [
      {"name": "a", "weight": 0.75, "sourceVertexId": "v", "targetVertexId": "v"},
      {"name": "b", "weight": 0.25, "sourceVertexId": "v", "targetVertexId": "v"}]},
    {"vertices": [{"id": "v", "sharedState": "s"}], "edges": [{"name": "c", "sourceVertexId": "v", "targetVertexId": "v"}]},
    {"vertices": [{"id": "v", "sharedState": "s"}], "edges": [{"guard": "false", "sourceVertexId": "v", "targetVertexId": "v"}]}]})"));
  std::vector<double> weights;
  for (const Step& step : steps_of(walker)) {
    weights.push_back(step.weight.value_or(0));
    EXPECT_EQ(step.entered, (std::vector<std::uint32_t>{0, 1, 2}));
  }
  EXPECT_EQ(weights, (std::vector{0.375, 0.125, 0.5}));
}

TEST(GraphWalker, AScriptThatMentionsGlobalHasOnlyGlobals) {
  const std::string text = loop(R"(n = 0", "global.g = 0; m = 1)", "n == 0", "global.g = m; n = 5");
  EXPECT_EQ(run(load_text("m.json", text), "e e"), "v, n=0, global.g=1, global.m=1, global.n=5");
}

TEST(GraphWalker, FaultsAreNamed) {
  expect_refusals({
      {"m.graphml", yed({"Start", "v / n++;"}, {{0, 1, "e"}}),
       "no action after '/' on a yEd vertex"},
      {"m.graphml", yed({"Start", "v"}, {{0, 1, "e INIT: n = 1;"}}), "INIT: belongs on a vertex"},
      {"m.graphml",
       "<graphml><graph><node id='v'><data key='name'>v</data></node></graph></graphml>",
       "lacks the graphics"},
      {"m.json", two_chains(R"("id": "A")", "", R"("id": "B")", ""), "such as A.a, B.b"},
      {"m.json", "[1]", "the key 'models'"},
      {"m.json", "{\"models\":\n[", "line 2"},
      {"m.json", R"({"models": [{"vertices": 3}]})", "'vertices' must be a list"},
      {"m.json", R"({"models": [{"edges": [{"name": "e", "targetVertexId": "x"}]}]})",
       "no vertex with the id 'x'"},
      {"m.graphml", yed({"Start", "v"}, {{0, 1, "e [n"}}), "never closed"},
      {"m.graphml", yed({"two names"}, {}), "cannot understand 'names'"},
  });
}

TEST(Scripts, ValuesSurviveBetweenSteps) {
  const std::pair<const char*, const char*> cases[] = {
      {"x = -0; y = 0.1 + 0.2; z = NaN; u = undefined",
       "x=-0, y=0.30000000000000004, z=NaN, u=undefined"},
      {"var x = {a: [1, 'b']}, y = '1'", R"(x={a:[1,"b"]}, y="1")"},
      {"f = function (k) { var t = k; y = t; }; f(3); x = /=/.test('=')", "y=3, x=true"},
      {"x = typeof Buffer + typeof Duktape + typeof require", R"(x="undefinedundefinedundefined")"},
  };
  for (const auto& [first, state] : cases) {
    EXPECT_EQ(run(load_text("m.json", loop(first, "this", "")), "e"), std::string("v, ") + state);
  }
}

TEST(Scripts, WhatAStateCannotRecordIsRefused) {
  const auto acting = [](const char* action, const char* cause) {
    return Refusal{"m.json", loop("x = 0", "", action), cause};
  };
  expect_refusals({
      acting("x = (", "edge 'e' of model 'model1': SyntaxError"),
      acting("x = y", "identifier 'y' undefined"),
      acting("for (;;) try { while (true); } catch (e) {}", "does not end within"),
      acting("/^(a+)+$/.test('a'.repeat(60) + 'b')", "does not end within"),
      acting("x = 'a'; for (;;) x += x", "MB"),
      acting("function f() { f(); f(); } f()", "limit"),
      acting("try { x = Math.random() } catch (e) {}", "Math.random and Date are not available"),
      acting("x = Date.now()", "not available"),
      acting("x = new Date()", "not available"),
      acting("x = []; y = eval('x')", "also held elsewhere"),
      acting("Math.seen = 1", "changes a built-in object"),
      acting("x = [function () {}]", "holds a function"),
      acting("x = /a/", "neither a plain object"),
      acting("this['z'] = 1", "creates 'z'"),
      acting("[].pop['constructor']('x++')()", "the constructor of a function hides"),
      acting("eval('In(1)')", "In() must stand in the script itself"),
      {"m.json", loop("x = 0", "x++ < 3", ""), "only an action may change the variable 'x'"},
  });
}

TEST(Scripts, AWideningStateKeepsItsCount) {
  std::string first = "n = 0";
  for (int i = 0; i < 40; ++i) first += fmt::format("; v{} = false", i);
  EXPECT_EQ(naive_search(load_text("m.json", loop(first, "n < 300", "n++; v7 = n"))),
            (Sizes{301, 300, 1, 300}));
}

TEST(Scripts, CodeInAStringSeesEveryFunction) {
  EXPECT_EQ(naive_search(load_text(
                "m.json", loop("n = 0; function low() { return n < 3; }", "eval('low()')", "n++"))),
            (Sizes{4, 3, 1, 3}));
}

TEST(Scripts, DataThatCanFailAllowsNoProofOfGrowth) {
  for (const auto& [data, proven] :
       {std::pair("n + 1", true), std::pair("n > 5000 ? missing : n", false)}) {
    const ModelPtr model =
        load_text("m.scxml", fmt::format(R"(<scxml><datamodel><data id="n" expr="0"/></datamodel>
        <state id="a"><transition event="error.execution" target="b"/>
        <transition event="e"><script>n++</script>
        <send event="out" target="#_internal"><param name="p" expr="{}"/></send></transition></state>
        <final id="b"/></scxml>)",
                                         data));
    EXPECT_EQ(model->growth({.states = model->initial_state().data(), .size = 1}, 300).proven,
              proven)
        << data;
  }
}

TEST(Scripts, GrowthIsProvenOnlyWhereItIsCertain) {
  const struct {
    const char *guard, *action;
    bool named, proven;
  } cases[] = {
      {"", "n++", true, true},
      {"n > 0 && m == 1", "n = n + 2;", true, true},
      {"n < 0", "n -= 1", false, false},
      {"n < 100000", "n++", true, false},
      {"n != -100000", "n--", true, false},
      {"n < m * 100000", "n++", true, false},
      {"", "n = (n + 1) % 100000", true, false},
      {"", "if (++n > 100000) n = 0", true, false},
      {"", "n += 'a'", true, true},
      {"", "n += m * 2", true, true},
      {"", "n = n + m > 100000 ? 0 : n + m", true, false},
      {"", "n += (n < 100000)", true, false},
      {"n < 100000", "n += m", true, false},
      {"", "list.push(m)", true, true},
      {"list.length < 1000", "list.push(m)", true, false},
      {"", "n = 3 - n", false, false},
      {"new Function('return n < 100000')()", "n++", true, false},
      {"eval('n < 100000')", "n++", true, false},
      {"this['n'] < 100000", "n++", true, false},
      {"__proto__['ev' + 'al']('n < 100000')", "n++", true, false},
      {"\\\\u006e < 100000", "n++", true, false},
      {"", "with ({}) { n++ }", true, false},
      {"", "({get x() { n++; }}).x", true, false},
  };
  for (const auto& [guard, action, named, proven] : cases) {
    const ModelPtr model = load_text("m.json", loop("m = 1; n = 1; list = []", guard, action));
    const Growth growth = model->growth({.states = model->initial_state().data(), .size = 1}, 300);
    const std::uint32_t part = action[0] == 'l' ? 3 : 2;
    EXPECT_EQ(growth.parts, std::vector<std::uint32_t>(named ? 1 : 0, part)) << action;
    EXPECT_EQ(growth.proven, proven) << action;
  }
}

}  // namespace
}  // namespace trawl::test
