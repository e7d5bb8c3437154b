#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// The branches that these inputs take, each without its place, joined by " | ".
std::string branches_taken(const ModelPtr& model, std::string_view inputs) {
  Walker walker(model);
  std::set<std::string> taken;
  for (const std::string_view input : words_of(inputs)) {
    const Step step = take(walker, input).value_or(Step{});
    for (const std::uint32_t branch : step.branches) {
      const std::string& name = model->outline().branches.at(branch);
      taken.insert(name.substr(name.find(": '") + 2));
    }
  }
  return fmt::format("{}", fmt::join(taken, " | "));
}

ModelPtr chart_running(std::string_view script, bool note_branches) {
  return load_text(
      "m.scxml",
      scxml(fmt::format("<script>n = 0; r = 0</script><state id='s'><transition "
                        "event='e'><script><![CDATA[{}]]></script></transition></state>",
                        script)),
      {.note_branches = note_branches});
}

TEST(ScriptBranches, AreNotedAndLeaveTheResultAsItWas) {
  struct Case {
    std::string_view script;
    std::size_t branches;
    std::string_view taken;
  };
  const Case cases[] = {
      {"if (n > 0) r = 1; else r = 2", 2, "'if (n > 0)': else"},
      {"if (n) r = 1\nelse if (!n) { r = 2 }", 4, "'if (!n)': then | 'if (n)': else"},
      {"r = n ? 1 : r ? 2 : 3", 4, "'n ?': else | 'r ?': else"},
      {"r = !n ? n ? 1 : 2 : 3", 4, "'!n ?': then | 'n ?': else"},
      {"r = true ? 4 : 5", 0, ""},
      {"r = n || n + 7 || 0", 3, "'n + 7': holds"},
      {"r = n || ''", 2, "'''': default"},
      {"r = {a: n || 1 + 1, default: [n ? 1 : 2], if: 3}", 4, "'1 + 1': holds | 'n ?': else"},
      {"r = 1\nn || r++\nr *= 2", 2, "'r++': holds"},
      {"if (!n) (n || r++)", 4, "'if (!n)': then"},
      {"while (r < 2) { r++ } (n) || n++ + 1", 2, "'n++ + 1': holds"},
      {"for (var k in n || {a: 1}) r = k", 2, "'{a: 1}': holds"},
      {"do r++; while (r < 2 || n) // || ?", 2, "'r < 2': holds"},
      {"r = '||?' + /a||b?/g.test('if (n)')", 0, ""},
      {"out: switch (n) { case n ? 1 : 0: r = 1; break out\n default: r = 2 }", 4,
       "'case n ? 1 : 0': case | 'n ?': else"},
      {"function f(x) { return(x) || -1 }\nr = f(n)", 2, "'-1': holds"},
      {"r = [1].map(function (x)\n{ if (x) return typeof\nx || n })", 4,
       "'if (x)': then | 'typeof x': holds"},
      {"try { throw n || 2 } catch (e) { r = e }", 2, "'2': default"},
      {"r = {new: 4}; r = r.new / 2 || 1 / 2", 2, "'r.new / 2': holds"},
  };
  for (const auto& [script, branches, taken] : cases) {
    const ModelPtr plain = chart_running(script, false), noting = chart_running(script, true);
    EXPECT_TRUE(plain->outline().branches.empty());
    EXPECT_EQ(noting->outline().branches.size(), branches) << script;
    EXPECT_EQ(branches_taken(noting, "e"), taken) << script;
    EXPECT_EQ(run(noting, "e e"), run(plain, "e e")) << script;
  }
}

TEST(ScriptBranches, OfAChartAreThoseOfTheTransitionsTakenAndOfItsChoices) {
  const ModelPtr model = load_text("m.scxml", scxml(R"x(
    <script>n = 0; if (n) n = 1</script>
    <state id="s">
      <onentry><if cond="n == 0"><raise event="zero"/><else/></if></onentry>
      <transition event="e" cond="(In('s') || n == 5) &amp;&amp; n == 2" target="t"/>
      <transition event="e" target="s"><assign location="n" expr="n + 1"/></transition>
    </state>
    <state id="t"/>)x"),
                                   {.note_branches = true});
  EXPECT_EQ(model->outline().branches.size(), 4U);
  EXPECT_EQ(branches_taken(model, "e e"), "'n == 0': else | 'n == 0': then");
  EXPECT_EQ(branches_taken(model, "e e e"), "'In('s')': holds | 'n == 0': else | 'n == 0': then");
}

TEST(ScriptBranches, OfAVertexCountOnceForAllItsEdges) {
  const ModelPtr model = load_text("m.json", R"({"models": [{"startElementId": "v",
    "actions": ["global.n = 0"],
    "vertices": [{"id": "v"}, {"id": "w", "actions": ["global.n = global.n ? 0 : 1"]}],
    "edges": [{"name": "a", "sourceVertexId": "v", "targetVertexId": "w"},
              {"name": "b", "sourceVertexId": "w", "targetVertexId": "w"}]}]})",
                                   {.note_branches = true});
  EXPECT_EQ(model->outline().branches.size(), 2U);
  EXPECT_EQ(branches_taken(model, "a b"), "'global.n ?': else | 'global.n ?': then");
}

}  // namespace
}  // namespace trawl::test
