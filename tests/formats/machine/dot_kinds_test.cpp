#include <fmt/core.h>

#include "engine/models/machine/machine.hpp"
#include "formats/corrections.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// The start with its output, and each transition with its odds.
std::string reading_of(const std::string& body, const LoadOptions& options = {}) {
  const ModelPtr model = load_text("m.dot", "digraph {" + body + "\n}", options);
  const Outline& outline = model->outline();
  std::string text = model->state_name(model->initial_state());
  if (!outline.start.output.empty()) text += "/" + outline.start.output;
  for (StepId id = 0; id < outline.transitions.size(); ++id) {
    const Step step = model->step(id);
    text += "; " + outline.transitions[id].name;
    if (step.weight) text += fmt::format(" w{:.3}", *step.weight);
    if (step.probability != 1) text += fmt::format(" p{:.3}", step.probability);
  }
  return text;
}

void expect_readings(const std::vector<std::pair<std::string, std::string>>& cases,
                     const LoadOptions& options = {}) {
  for (const auto& [body, reading] : cases) EXPECT_EQ(reading_of(body, options), reading) << body;
}

TEST(DotKinds, MooreMachines) {
  expect_readings({
      {R"(a [label="0 / off"] b [label="1 / on"] a -> b [label=x] b -> a [label="p/q"])",
       "a/off; a -x/on-> b; b -p/q/off-> a"},
      {R"(a [label="0 / "] b [label="1 / on"] a -> b [label="GET /b"] b -> a [label="GET /a"])",
       "a; a -GET /b/on-> b; b -GET /a-> a"},
      {R"(a [label="A/0"] b [label="B/1"] a -> b [label=0.5] a -> a [label=2])",
       "a/0; a -0.5/1-> b; a -2/0-> a"},
      {R"(a [shape=record label="a|0"] b [shape=doublecircle label="{ b | 1 }"] a -> b [label=x])",
       "a/0; a -x/1-> b"},
      {"a [label=N] b [label=A] c [label=A] __start0 -> a a -> b -> c [label=x]",
       "a/N; a -x/A-> b; b -x/A-> c"},
      {R"(0 [shape=box label="idle / off"] 0 -> 0 [label=x])", "0/off; 0 -x/off-> 0"},
      // These labels are names, and a Mealy machine's states have no outputs.
      {R"(a [label="I/O"] b [label=Done] __start0 -> a a -> b [label=x])", "a; a -x-> b"},
      {R"(a [label="A / 0"] b [label="B / 1"] a -> b [label="x / y"])", "a; a -x/y-> b"},
      {R"(__start0 [shape=point] 0 [shape=box label="q = 1 / 2"] 0 -> 0 [label=x])", "0; 0 -x-> 0"},
  });
}

TEST(DotKinds, Acceptors) {
  expect_readings({
      {"a b [shape=circle] b [shape=doublecircle] a -> a [label=0] a -> b [label=1]",
       "a/false; a -0/false-> a; a -1/true-> b"},
      {R"x(a [shape=doublecircle] a -> a [label="0, 1"] a -> b [label="/"] b -> b [label="f(a,b)"])x",
       "a/true; a -0/true-> a; a -1/true-> a; a -//false-> b; b -f(a,b)/false-> b"},
      {"i [shape=point] i -> a b [peripheries=2] a -> b [label=x]", "a/false; a -x/true-> b"},
      {"start [color=white] b [shape=doublecircle] start -> a a -> b [label=x]",
       "a/false; a -x/true-> b"},
      {R"(a -> b [label="x/y"] b -> a [label=z] b [shape=doublecircle])",
       "a; a -x/y-> b; b -z-> a"},
  });
}

TEST(DotKinds, TestsFollowTheSetsOfANondeterministicAcceptor) {
  const std::string body =
      "a -> a [label=x] a -> b [label=x] b -> c [label=ε] c [shape=doublecircle] b -> a [label=y]";
  EXPECT_EQ(reading_of(body), "a; a -x-> a; a -x-> b; b -ε-> c; b -y-> a");
  EXPECT_EQ(reading_of(body, {.for_tests = true}),
            "{a}/false; {a} -x/true-> {a, b, c}; {a, b, c} -x/true-> {a, b, c}; "
            "{a, b, c} -y/false-> {a}");
}

TEST(DotKinds, Probabilities) {
  expect_readings({
      {"a [label=up] b [label=down] a -> a [label=0.9] a -> b [label=0.1] b -> a [label=1]",
       "a/up; a -a->a/up-> a w0.9; a -a->b/down-> b w0.1; b -b->a/up-> a w1"},
      {R"(a -> {a b c} [label=0.33] a -> d [label="0.0"] b -> c [label="1e0"])",
       "a; a -a->a-> a w0.333; a -a->b-> b w0.333; a -a->c-> c w0.333; b -b->c-> c w1"},
      {R"(a [label=N] b [label=A] a -> a [label="x:0.9"] a -> a [label="p/q:1"] a -> b [label="x:.1"])",
       "a/N; a -x/A-> b p0.1; a -x/N-> a p0.9; a -p/q/N-> a"},
      {R"(a [label=a] a -> a [label="x/k:v:0.75\nx/no:0.25"])",
       "a; a -x/no-> a p0.25; a -x/k:v-> a p0.75"},
      {R"(a -> a [label="x/y:1.0"])", "a; a -x/y-> a"},
      // These numbers are no probabilities.
      {"a -> a [label=0] a -> b [label=1]", "a; a -0-> a; a -1-> b"},
      {R"(a -> a [label="x/bit:0"] a -> a [label="y/bit:1"])", "a; a -x/bit:0-> a; a -y/bit:1-> a"},
      {R"(a -> a [label="set:0.5"] a -> a [label=reset])", "a; a -set:0.5-> a; a -reset-> a"},
      {R"(a -> a [label="read / 0.5"])", "a; a -read/0.5-> a"},
      {"trawl_probabilities=false a -> a [label=0.5]", "a; a -0.5-> a"},
  });
}

TEST(DotKinds, LayoutIsNoTransitionAndArrowsPointAsDrawn) {
  expect_readings({
      {R"(a -> b [label=x] b -> a [style="bold,invis" label=y])", "a; a -x-> b"},
      {"a -> b [label=x] {edge [style=invis] b -> a; b -> b [style=solid label=y]} a -> a "
       "[label=z]",
       "a; a -x-> b; b -y-> b; a -z-> a"},
      {"gap [style=invis] gap -> a [style=invis] a -> gap [style=invis] a -> a [label=x]",
       "a; a -x-> a"},
      {"a -> b [label=x] __start0 -> b [style=invis]", "b; a -x-> b"},
      {"i [style=invis] a -> b [label=x] i -> b [label=start]", "b; a -x-> b"},
      {"a -> b [label=x] a -> b [label=y dir=back]", "a; a -x-> b; b -y-> a"},
      {"edge [dir=both label=x] a -> b a -> a b -> c [arrowtail=dot]",
       "a; a -x-> b; b -x-> a; a -x-> a; b -x-> c"},
  });
}

TEST(DotKinds, AnEdgeThatShowsNeitherLineNorLabelIsLayout) {
  expect_readings({
      {"a -> b [label=x] b -> a [color=transparent] {edge [color=none] a -> a}", "a; a -x-> b"},
      {"a -> b [label=x color=transparent] b -> a [color=red]", "a; a -x-> b; b -b->a-> a"},
  });
}

TEST(DotKinds, ALabelAtAnEndCountsIfItIsTheOnlyOne) {
  expect_readings({
      {R"(a -> b [taillabel="x/1"] b -> a [label="" headlabel=y])", "a; a -x/1-> b; b -y-> a"},
      {"a -> b [taillabel=1 xlabel=x] b -> a [headlabel=1 taillabel=2 label=y]",
       "a; a -x-> b; b -y-> a"},
  });
  EXPECT_THROW(reading_of("a -> b [headlabel=x taillabel=y]"), InputError);
}

TEST(DotKinds, CommasPartTransitionsUnlessTheyAreInAnOutput) {
  expect_readings({
      {R"(a -> b [label="0/1, 1/0"])", "a; a -0/1-> b; a -1/0-> b"},
      {R"(a -> b [label="on / x, off / y"] b -> a [label="off / z"])",
       "a; a -on/x-> b; a -off/y-> b; b -off/z-> a"},
      {R"(a -> b [label="get / ok, n/a"])", "a; a -get/ok, n/a-> b"},
      {R"(a -> b [label="0/1, 2"])", "a; a -0/1, 2-> b"},
  });
}

TEST(DotKinds, OnlyAFileThatWasMisreadStartsItsCheckpointAfresh) {
  const auto corrections = [](const std::string& attributes) {
    const test::Scratch scratch;
    const auto path = scratch.write("m.dot", "digraph { a -> b [" + attributes + "] }");
    return corrections_of({*load_model(path), path, {}, {}}).size();
  };
  EXPECT_EQ(corrections(R"(label="0/1, 2" color=red)"), 0);
  for (const char* misread :
       {"style=invis", "color=\"transparent\"", "taillabel=x", R"(label="0/1, 1/0")"}) {
    EXPECT_EQ(corrections(misread), 1) << misread;
  }
}

TEST(DotKinds, APlainStartNeedsNoMarker) {
  for (const char* body : {
           "a; b; b -> a [label=x]; a -> b [label=x]",
           "node [shape=doublecircle]; a; node [shape=circle]; a -> b [label=x]; b -> a [label=x]",
           "a [color=red]; b -> c [label=x]; a -> b [label=x]",
           "a [label=Idle]; a -> b [label=x]; c -> a [label=x]",
       }) {
    EXPECT_EQ(reading_of(body)[0], 'a') << body;
  }
}

TEST(DotKinds, AStartInDoubtIsAskedFor) {
  for (const std::string body : {
           "node [shape=doublecircle]; a; node [shape=circle]; b -> a [label=x]; a -> b [label=x]",
           "a [shape=doublecircle]; b; b -> a [label=x]; a -> b [label=x]",
           "a [shape=doublecircle]; a -> a [label=x]; b -> a [label=x]",
           "{rank=same a c} b -> a -> c -> b [label=x]",
           "a -> b [dir=back label=x]",
           "a; b [peripheries=2]; b -> a [label=x]; a -> b [label=x]",
           "__start0 -> a; __start1 -> b",
       }) {
    expect_refusals({{"m.dot", "digraph {" + body + "}", "name the start with"}});
    EXPECT_EQ(reading_of(body, {.start = "b"})[0], 'b') << body;
  }
}

TEST(DotKinds, WhatCannotBeHonouredIsRefused) {
  const auto refusal = [](const std::string& body, const std::string& cause) {
    return Refusal{"m.dot", "digraph {" + body + "}", cause};
  };
  expect_refusals({
      refusal("a -> a [label=0.5] a -> b [label=0.4]", "of its edges add up to 0.9,"),
      refusal("a -> a [label=0.99] a -> b [label=0.02]", "add up to 1.01,"),
      refusal(R"(a -> a [label="x/y:0.9"] a -> a [label="z/y:0.1"])", "of 'x' add up to 0.9,"),
      refusal(R"(a -> a [label="x:1.1"] a -> b [label="x:-0.1"])", "is negative"),
      refusal(R"(a -> {a b} [label="x:0.5"] b -> a [label=y])", "has no probability"),
      refusal("a -> b [dir=none]", "dir=none"),
      refusal("a -> b [label=x] b -> p; p [style=invis]", "this invisible node"),
      refusal("a -> b [label=x modality=MAY]", "modal transition system"),
      refusal(R"x(a [shape=doublecircle] a -> a [label="( / push(x)"])x", "pushdown"),
      refusal(R"(a [label="0 / x"] a -> a [label="i / y"])", "subsequential"),
  });
}

}  // namespace
}  // namespace trawl::test
