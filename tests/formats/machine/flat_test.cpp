#include "engine/models/machine/machine.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// The initial state and the transitions' names.
std::string arcs_of(std::string_view name, std::string_view text) {
  const ModelPtr model = load_text(name, text);
  std::string arcs = model->state_name(model->initial_state());
  for (const Transition& transition : model->outline().transitions) arcs += "; " + transition.name;
  return arcs;
}

TEST(FlatMachines, DotDialects) {
  const std::pair<std::string, std::string> cases[] = {
      {R"(a -> b [label="x/1"]; __start0 -> b)", "b; a -x/1-> b"},
      {R"x(a -> b [label="GET /i / ok|(1,2)"])x", "a; a -GET /i/ok|(1,2)-> b"},
      {R"("a \"q\"" -> "b\\" [label="x" + "/1"])", R"(a "q"; a "q" -x/1-> b\)"},
      {R"(a -> a [label="x/1\ny/2"])", "a; a -x/1-> a; a -y/2-> a"},
      {R"(a -> b [label="in/out / "])", "a; a -in/out-> b"},
      {"a -> b [label=<x | y<br />1 &amp; 2>]", "a; a -x/1 & 2-> b; a -y/1 & 2-> b"},
      {"a -> b [label=<<table><tr><td>x</td><td>/</td><td>1</td></tr></table>>]", "a; a -x/1-> b"},
      {R"(node [shape=record] a [label="{a|0}"] b [label="b|1"] a -> b [label=x] b -> a [label="p/q"])",
       "a; a -x/1-> b; b -p/q/0-> a"},
      {"node [shape=plaintext] a -> b", "a; a -a->b-> b"},
      {"i [shape=point]; a -> b [label=x]; i -> b", "b; a -x-> b"},
      {"edge [label=x] a:n -> {b c b} -> d // e -> f", "a; a -x-> b; a -x-> c; b -x-> d; c -x-> d"},
      {"rankdir=LR /* c */ subgraph s {edge [label=x] 1 -> 2} 2->1", "1; 1 -x-> 2; 2 -2->1-> 1"},
      {"a -> a [label=x] a -> a [label=x]", "a; a -x-> a; a -x-> a #2"},
  };
  for (const auto& [body, arcs] : cases)
    EXPECT_EQ(arcs_of("m.dot", "DiGraph m {" + body + "\n}"), arcs);
}

TEST(FlatMachines, Kiss2CubesBecomeInputs) {
  EXPECT_EQ(
      arcs_of("m.kiss2", ".i 2\n.o 2\n.r b\n0- a b 1- # two\n00 a b -0\n11 * a 00\n10 * * --\n.e"),
      "b; a -00/10-> b; a -01/1--> b; a -11/00-> a; b -11/00-> a");
}

TEST(FlatMachines, AutSplitsOutputsOffOnlyBetweenBlanks) {
  EXPECT_EQ(arcs_of("m.aut", "des (1, 2, 2)\n(0, \"f(1/2, 3)\", 1)\n\n(1,x / y,0)"),
            "1; 0 -f(1/2, 3)-> 1; 1 -x/y-> 0");
}

TEST(FlatMachines, MfeeInAnyLetterCase) {
  EXPECT_EQ(arcs_of("m.xml",
                    R"(<mfee><States><state name="b" type="final"/><STATE NAME="a" TYPE="inicial"/>
      <STATE NAME="a" TYPE="final"/></States><TRANSITIONS>
      <TRANSITION SOURCE="a" DESTINATION="b"><INPUT>x</INPUT><OUTPUT>null</OUTPUT></TRANSITION>
      <transition source="b" destination="a"><input> y </input><output>1</output></transition>
      </TRANSITIONS></mfee>)"),
            "a; a -x-> b; b -y/1-> a");
}

TEST(FlatMachines, UnreachablePartsAreKeptAndReported) {
  const char* text = "digraph {a -> a [label=x]; b -> c [label=x]; c -> a [label=x]}";
  EXPECT_EQ(warnings_of("m.dot", text), "unreachable: 2 states (b, c) and 2 transitions");
  const ModelPtr model = load_text("m.dot", text);
  EXPECT_EQ(machine_of(*model)->arcs.size(), 3);
  EXPECT_EQ(naive_search(model), (Sizes{1, 1, 0, 0}));
}

TEST(FlatMachines, TheExampleRuns) {
  EXPECT_EQ(run(load_model(source_file("data/turnstile.dot")), "push reset coin"),
            "alarm; quiet; unlock; unlocked");
}

TEST(FlatMachines, FaultsAreNamed) {
  expect_refusals({
      {"m.dot", "", "expected 'digraph', but the file ends"},
      {"m.dot", "graph {a -- b}", "must be a digraph"},
      {"m.dot", "digraph {\na -> b [label=\"x]}", "m.dot:2: the quoted text is never closed"},
      {"m.dot", "digraph {a -> b", "the file ends"},
      {"m.dot", "digraph {}", "no states"},
      {"m.dot", "digraph {a} digraph {b}", "expected the end of the file"},
      {"m.dot", "digraph {__start0 -> a; __start0 -> b}", "both 'a' and 'b' are marked"},
      {"m.dot", "digraph " + std::string(100000, '{'), "nested more than"},
      {"m.dot", "digraph {\n\x81}", "m.dot:2: the text is not valid WINDOWS-1252"},
      {"m.dot", "digraph {a -> b;\u00A0a -> c}", "holds a no-break space"},
      {"m.aut", "des (0,2,2)\n(0,a,1)", "promises 2 transitions"},
      {"m.aut", "des (0,1,2)\n(0,a,2)", "m.aut:2: state 2 is not among"},
      {"m.aut", "des (0,0,4000000000)", "more than the limit"},
      {"m.kiss2", ".i 2\n.o 1\n0 a b 1", "m.kiss2:3: '0' is not 2 characters"},
      {"m.kiss2", ".i 1\n.o 1\n.p 2\n0 a b 1", "promises 2 rows"},
      {"m.kiss2", ".i 70\n.o 1\n" + std::string(70, '-') + " a a 1", "the limit is"},
      {"m.xml", "<MFEE><STATES><STATE NAME='a'/></STATES></MFEE>", "no STATE has the TYPE"},
  });
}

}  // namespace
}  // namespace trawl::test
