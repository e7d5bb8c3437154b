#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "engine/model/walker.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/search/explore.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/naive_search.hpp"
#include "tests/support/runs.hpp"

namespace trawl::test {
namespace {

using Lines = std::vector<std::string>;

ModelPtr model_of(const std::string& lines, const coloured::Settings& settings = {}) {
  const std::string common = R"(
    colset U = unit; colset I = int; colset D = int with 1..3; colset L = list I;
    colset T = int timed; var i, j : I; var d : D; var l : L; var t : T;
  )";
  return coloured::make_model(coloured_net(common + lines), settings);
}

// "input -> state" for each edge of the initial state.
Lines first_edges(const ModelPtr& model) {
  Walker walker(model);
  const Successors& edges = walker.edges();
  Lines lines;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    lines.push_back(walker.model()->step(edges.labels()[i]).input + " -> " +
                    walker.model()->state_name(edges.state(i)));
  }
  std::ranges::sort(lines);
  return lines;
}

std::string refusal_of(const std::string& lines, const coloured::Settings& settings = {}) {
  try {
    naive_search(model_of(lines, settings));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "none";
}

std::string state_after(const ModelPtr& model, int steps, std::uint64_t seed) {
  return run_after(model, steps, seed)->state_name();
}

TEST(ColouredNets, HaveAnEdgeForEachEnabledBinding) {
  const std::pair<std::string, Lines> cases[] = {
      {"place A : I = 5`7 ++ 1`3 \n transition X \n take A i",
       {"X {i = 3} -> A=5`7", "X {i = 7} -> A=1`3++4`7"}},
      {"place A : U = () \n transition X \n both A \n guard [d > 1]",
       {"X {d = 2} -> A=1`()", "X {d = 3} -> A=1`()"}},
      {"place A : I = 1`2 ++ 1`9 \n transition X \n take A d", {"X {d = 2} -> A=1`9"}},
      {"place A : I = 4 \n transition X \n take A i \n give A j \n guard j = i * i",
       {"X {i = 4, j = 16} -> A=1`16"}},
      {"place A : L = [1,2] \n place B : I \n transition X \n take A i::l \n give B i::l",
       {"X {i = 1, l = [2]} -> B=1`1++1`2"}},
      {"place A : I = 4 \n transition X \n take A i \n give A j \n"
       "code input (i); output (j); action (i + 1)",
       {"X {i = 4} -> A=1`5"}},
      {"val n = 2 \n place A : U = 5 \n transition X \n take A n", {"X -> A=3`()"}},
      {"place A : T = 1@3 \n transition X \n take A t \n give A t@+2 \n delay @+10",
       {"X {t = 1} -> A=1`1@15, time=3"}},
      {"place A : T = 1`1@3 +++ 1`2@8 \n transition X \n take A t \n guard time() > 5",
       {"X {t = 1} -> A=1`2@8, time=8", "X {t = 2} -> A=1`1@3, time=8"}},
      // A layered pattern is a test, too, when other arcs bind its variables.
      {"place A : L = 1`[1] ++ 1`[2] \n place B : I = 2 \n place C : L = 1`[1] ++ 1`[2] \n"
       "transition X \n take A l \n take B i \n both C l as [i]",
       {"X {i = 2, l = [2]} -> A=1`[1], C=1`[1]++1`[2]"}},
      // An equation that is a whole item of the guard binds outside the colour set.
      {"place A : I = 4 \n transition X \n take A i \n give A d \n guard [d = i + 1]",
       {"X {d = 5, i = 4} -> A=1`5"}},
      {"place A : I = 4 \n transition X \n take A i \n guard i > 0 andalso d = i + 1", {}},
      {"place A : I = 9 \n transition X \n take A d \n guard d = 9", {"X {d = 9} -> empty"}},
      {"colset W = int with 1..4 \n var w : W; \n place A : U = () \n transition X \n take A \n"
       "guard [d = w + 1, w > 2]",
       {"X {d = 4, w = 3} -> empty", "X {d = 5, w = 4} -> empty"}},
      {"colset DS = list D; var ds : DS; \n place A : L = [9] \n transition X \n take A ds",
       {"X {ds = [9]} -> empty"}},
      {"colset B = bool with (no, yes); colset P = product I * B; \n"
       "place A : P = 1`(1, no) ++ 1`(2, yes) \n transition X \n take A (i, yes)",
       {"X {i = 2} -> A=1`(1,no)"}},
      {"colset TWICE = subset I with [1, 1]; var w : TWICE; \n place A : I \n transition X \n give "
       "A w",
       {"X {w = 1} -> A=1`1"}},
      {"val top = 3 \n place A : I = 4 \n transition X \n take A i \n guard l = [i, top]",
       {"X {i = 4, l = [4,3]} -> empty"}},
      // Faults in bindings that are not enabled do not count.
      {"place A : I = 0 \n place B : I = 5 \n transition X \n take A i \n take B i \n"
       "guard 1 div i = 1",
       {}},
      {"place A : L = 1`[] \n transition X \n take A l \n guard [l <> [], i = hd l]", {}},
      {"place A : I = 0 \n transition X \n take A i \n priority 1 \n"
       "transition Y \n take A i \n give A 1 div i",
       {"X {i = 0} -> empty"}},
  };
  for (const auto& [lines, edges] : cases) EXPECT_EQ(first_edges(model_of(lines)), edges) << lines;
}

TEST(ColouredNets, CountAndResetOnlyTheTokensThatAreReady) {
  const std::string go = "place Go : T = 0@2 \n transition X \n take Go 0 \n";
  const auto edges = [&](const std::string& marking, const std::string& arcs, TimeMode time) {
    return first_edges(model_of("place A : T = " + marking + '\n' + go + arcs, {.time = time}));
  };
  using enum TimeMode;
  EXPECT_EQ(edges("1@3", "inhibitor A", absolute), Lines{"X -> A=1`1@3, time=2"});
  EXPECT_EQ(edges("1@+3", "inhibitor A", relative), Lines{"X -> A=1`1@1"});
  EXPECT_EQ(edges("1@3", "inhibitor A", ignore), Lines{});
  EXPECT_EQ(edges("1@2", "inhibitor A", absolute), Lines{});
  const std::string reset = "reset A \n give A 3 \n give A 4@+1", marking = "1`1@+2 +++ 1`2@+5";
  EXPECT_EQ(edges(marking, reset, absolute), Lines{"X -> A=1`2@5++1`4@3, time=2"});
  EXPECT_EQ(edges(marking, reset, relative), Lines{"X -> A=1`2@3++1`4@1"});
  EXPECT_EQ(edges(marking, reset, ignore), Lines{"X -> empty"});
}

TEST(ColouredNets, ResetAfterTheOutputsInBothRepresentations) {
  using enum coloured::Representation;
  for (const auto representation : {pooled, unfolded}) {
    const ModelPtr model = model_of("place A : D = 1 \n transition X \n give A 2 \n reset A",
                                    {.representation = representation});
    EXPECT_EQ(first_edges(model), Lines{"X -> empty"});
    Job job({.threads = 1});
    EXPECT_EQ(explore(model, job).states, 2);
  }
}

TEST(ColouredNets, AddTheTransitionsDelayToAStatedStamp) {
  EXPECT_EQ(first_edges(model_of("place A : T \n transition X \n give A 1@5 \n delay @+3")),
            Lines{"X -> A=1`1@8, time=0"});
  EXPECT_NE(refusal_of("place A : T = 1 \n transition X \n take A 1@5").find("on an input arc"),
            std::string::npos);
}

TEST(ColouredNets, TryAClockGuardAgainWheneverATokenBecomesReadyForAnArc) {
  const auto edges = [](const std::string& arc) {
    return first_edges(
        model_of("place W : T = 1`1@4 +++ 1`2@7 \n place Never : U \n transition Late \n"
                 "guard time() >= 5 \n transition Stuck \n take Never \n" +
                 arc));
  };
  EXPECT_EQ(edges("take W t"), Lines{"Late -> W=1`1@4++1`2@7, time=7"});
  EXPECT_EQ(edges("inhibitor W"), Lines{"Late -> W=1`1@4++1`2@7, time=7"});
  EXPECT_EQ(edges("take W t@+1"), Lines{"Late -> W=1`1@4++1`2@7, time=6"});
  EXPECT_EQ(edges("give W 1"), Lines{});
}

TEST(ColouredNets, RefuseByNamingTheInscriptionAndTheCause) {
  const std::string start = "place A : I = 0 \n place B : D \n transition X \n take A i \n";
  const std::pair<std::string, std::string> cases[] = {
      {"give A j", "binds 'j', and I has more than 100 values"},
      {"give B i", "give B i: the token 0 is not in the colour set D"},
      {"guard d = i \n give B d", "give B d: the token 0 is not in the colour set D"},
      {"val top = 3 \n guard [j, top] = rev [i, i]", "lets 'top' match any value"},
      {"val top = 3 \n guard [i, top] = rev [i, i]", "lets 'top' match any value"},
      {"give A 1 div i", "give A 1 div i: "},
      {"guard 1 div i = 1", "guard 1 div i = 1: "},
      {"give B", "the arc has no inscription"},
      {"code output (i); action 1", "its output 'i' is also used"},
      {"give A floor (uniform (0.0, 9.0))", "give A floor (uniform (0.0, 9.0)): "},
      {"globref f = fn () => 0 \n code action f := (fn () => 1)",
       "code action f := (fn () => 1): it assigns 'f', whose contents cannot be compared"},
      {"val v = discrete (1, 2) \n give A v", "give A v: it uses a value that a declaration drew"},
      {"place C : I = discrete (1, 2)", "place C : I = discrete (1, 2): "},
      {"place C : I = j", "an initial marking cannot use the variable 'j'"},
      {"val broken = missing \n give A broken", "missing"},
      {"place C : U = 4294967296", "2^32 or more tokens"},
  };
  for (const auto& [lines, message] : cases) {
    const std::string refusal = refusal_of(start + lines);
    EXPECT_NE(refusal.find(message), std::string::npos) << lines << "\n" << refusal;
  }
}

TEST(ColouredNets, BranchOnSmallDrawsAndMergeEqualOutcomes) {
  Walker walker(
      model_of("place A : I = 0 \n transition X \n take A 0 \n"
               "give A if discrete (1, 10) <= 9 then 1 else 2"));
  const Successors& edges = walker.edges();
  ASSERT_EQ(edges.size(), 2);
  const Step likely = walker.model()->step(edges.labels()[0]);
  EXPECT_EQ(likely.output, "A=1`1");
  EXPECT_NEAR(likely.probability, 0.9, 1e-12);
  EXPECT_NEAR(walker.model()->step(edges.labels()[1]).probability, 0.1, 1e-12);
}

TEST(ColouredNets, BecomeFiniteWithRelativeOrIgnoredTime) {
  const std::string lines =
      "place A : T = 1`1 ++ 1`2 \n transition X \n take A t \n give A t@+(t + 1)";
  EXPECT_EQ(naive_search(model_of(lines, {.time = TimeMode::ignore})), (Sizes{1, 2, 0, 0}));
  // Periods of 2 and 3: the start, two ways to each meeting and through it, and three steps
  // between.
  EXPECT_EQ(naive_search(model_of(lines, {.time = TimeMode::relative})).states, 7);
  EXPECT_NE(refusal_of(lines + "\n guard time() < 9", {.time = TimeMode::relative})
                .find("it reads the clock"),
            std::string::npos);
}

TEST(ColouredNets, SimulateOnlyTheAssignmentsOfTheStepsTaken) {
  const ModelPtr model = model_of(R"(
    globref calls = 0
    place A : I = 0
    transition X
    take A i
    give A j
    guard d > 0
    code output (j); action (calls := !calls + 1; !calls))");
  EXPECT_EQ(state_after(model, 300, 1), "A=1`300, calls=300");
}

TEST(ColouredNets, SimulateAnArcThatGivesOtherTokensThanTheSameTextTook) {
  const ModelPtr model = model_of(
      "globref r = 0 \n place A : I = 0 \n transition X \n take A !r \n give A !r \n"
      "code action r := !r + 1");
  EXPECT_EQ(state_after(model, 3, 1), "A=1`3, r=3");
}

TEST(ColouredNets, SimulateTheSameRunForTheSameSeed) {
  const std::string lines =
      "place A : T = 0 \n transition X \n take A t \n give A t@+round (exponential 0.001)";
  const std::string first = state_after(model_of(lines), 50, 1);
  EXPECT_EQ(state_after(model_of(lines), 50, 1), first);
  EXPECT_NE(state_after(model_of(lines), 50, 2), first);
}

TEST(ColouredNets, SimulateOnAfterDroppingOldMultisets) {
  const ModelPtr model = model_of(
      "place A : I = 0 \n place Sink : I \n transition X \n take A i \n give A i + 1 \n give Sink "
      "i");
  Walker walker(model, Edges::sampled);
  const auto pool_of = [](const Model& any) {
    return &dynamic_cast<const coloured::ColouredModel&>(any).core()->pool;
  };
  std::string sink;
  for (int i = 0; i < 40'000; ++i) {
    walker.take(0);
    sink += (i == 0 ? "1`" : "++1`") + std::to_string(i);
  }
  EXPECT_EQ(walker.model()->state_name(walker.state()), "A=1`40000, Sink=" + sink);
  EXPECT_NE(pool_of(*walker.model()), pool_of(*model));
  EXPECT_EQ(walker.model()->state_name(walker.model()->initial_state()), "A=1`0");
}

// Each multiset stored whole would take 800 MB in all.
TEST(ColouredNets, ShareTheMemoryOfLongMultisets) {
  Job job({.threads = 1, .max_memory = resident_memory() + (200 << 20)});
  const Exploration found = explore(model_of(R"(
    place Stock : I = List.tabulate (10000, fn n => n)
    place Go : U = ()
    transition Choose
    take Stock i
    take Go)"),
                                    job);
  EXPECT_EQ((Sizes{found.states, found.edges, found.deadlocks, found.depth}),
            (Sizes{10'001, 10'000, 10'000, 1}));
  EXPECT_EQ(found.tokens.in_place, 1);
}

TEST(ColouredNets, TakeOverridesOfValuesAndMarkings) {
  const std::string lines = "val n = 1 \n place A : I = n \n place B : I = n";
  const ModelPtr model = model_of(lines, {.overrides = {{"n", "2 + 3"}, {"B", "n`7"}}});
  EXPECT_EQ(model->state_name(model->initial_state()), "A=1`5, B=5`7");
  EXPECT_EQ(refusal_of(lines, {.overrides = {{"other", "1"}}}),
            "LoadOptions::overrides other: the net has no `val` and no place of this name");
  EXPECT_TRUE(refusal_of("val hours=3", {.overrides = {{"huors", "1"}}})
                  .ends_with("; did you mean 'hours'?"));
}

TEST(ColouredNets, EvaluateConditionsOnPlaces) {
  const ModelPtr model = model_of("val n = 3 \n place A : I = 2`4 ++ 1`5 \n place B : L = 1`[1]");
  const auto holds = [&](const char* text) {
    return model->predicate(text)(model->initial_state());
  };
  EXPECT_TRUE(holds("size A = n andalso cf (4, A) = 2"));
  EXPECT_TRUE(holds("B == 1`[1] andalso String.size \"A\" = 1"));
  EXPECT_FALSE(holds("A == empty"));
  EXPECT_THROW(holds("i = 1"), InputError);
  EXPECT_THROW(holds("size C = 1"), InputError);
}

TEST(ColouredNets, JudgeEachStateByThePlacesAndTheTimeThatAConditionReads) {
  const ModelPtr model = model_of(R"(
    place A : D = 1
    place B : D = 1
    place Tick : T = 0
    transition Turn
    take A d
    give A d mod 3 + 1
    take B j
    give B if d = 3 then j mod 3 + 1 else j
    take Tick t
    give Tick t@+1
    guard time() < 19)");
  const StatePredicate alike = model->predicate("A == B"),
                       late = model->predicate("size A = 1 andalso time() > 9");
  Walker walker(model);
  for (int steps = 0; steps < 18; ++steps, walker.take(0)) {
    ASSERT_EQ(walker.model(), model);
    EXPECT_EQ(alike(walker.state()), steps % 3 == steps / 3 % 3) << steps;
    EXPECT_EQ(late(walker.state()), steps > 10) << steps;
  }
}

std::string why_stopped(const std::string& lines) {
  Job job({.threads = 1, .max_states = 5000});
  const Exploration found = explore(model_of(lines), job);
  return found.stopped ? found.stopped->what() : "complete";
}

TEST(ColouredNets, NameThePlacesThatGrow) {
  const std::string idle =
      "place Idle : D = 1 \n transition Y \n take Idle d \n give Idle 4 - d \n";
  EXPECT_TRUE(why_stopped(idle + "place A : I = 0 \n transition X \n take A i \n give A i + 1")
                  .ends_with("place 'A' can grow for ever"));
  EXPECT_TRUE(why_stopped(idle + "place A : I \n transition X \n give A discrete (1, 2)")
                  .ends_with("place 'A' can grow for ever"));
}

TEST(ColouredNets, OutgrowTheirPackingWithoutLosingAState) {
  // Random walks end at once, so that the search is the first to see the larger values.
  const std::string lines = R"(
    place Go : U = ()
    place A : I = 0
    place B : I = 0
    transition Stop
    take Go
    transition UpA
    guard i < 299
    both Go
    take A i
    give A i + 1
    transition UpB
    guard i < 299
    both Go
    take B i
    give B i + 1
  )";
  Job job({.threads = 2});
  const Exploration found =
      explore(model_of(lines, {.representation = coloured::Representation::pooled}), job);
  EXPECT_EQ((Sizes{found.states, found.edges, found.deadlocks, found.depth}),
            (Sizes{2 * 300 * 300, 300 * 300 + 2 * 299 * 300, 300 * 300, 2 * 299 + 1}));
}

}  // namespace
}  // namespace trawl::test
