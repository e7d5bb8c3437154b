#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/graph/excerpt.hpp"
#include "engine/graph/reached.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/mutation/mutate.hpp"
#include "engine/ranking/rankings.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/engine/testing/examples.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {
namespace {

using GoalNames = std::vector<std::string>;

// Hides that a machine is flat, and so finite.
class Opaque final : public Wrapper {
 public:
  explicit Opaque(ModelPtr machine) : Wrapper(std::move(machine)), outline_(inner().outline()) {
    outline_.kind = Outline::Kind::chart;
  }
  const Outline& outline() const override { return outline_; }

 private:
  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<Opaque>(*this); }
  std::string legend() const override { return "opaque"; }

  Outline outline_;
};

ModelPtr net_of_lines(std::string_view lines) {
  return coloured::make_model(coloured_net(lines), {});
}

// A suite from a search of at most so many states, which must pass and cover what it claims.
struct Searched {
  Searched(const ModelPtr& model, std::string_view criterion, const TestOptions& options,
           std::uint64_t max_states, unsigned threads = 1) {
    Job job({.threads = threads, .max_states = max_states}), unlimited({.threads = 1});
    achieved = generate_tests(model, criterion, options, &suite, job).achieved;
    replayed = replay(model, suite, options.roles, unlimited, Explanations::all);
    EXPECT_TRUE(std::ranges::none_of(replayed.runs, &TestRun::failed));
    if (criterion == "usage") return;
    EXPECT_EQ(achieved.required, achieved.covered + achieved.infeasible + achieved.open);
    EXPECT_EQ(achieved.open_names.size(), achieved.open);
    EXPECT_GE(measure_coverage(model, replayed, criterion, options, unlimited).covered,
              achieved.covered);
  }

  std::vector<std::string> inputs() const {
    std::vector<std::string> all;
    for (std::size_t test = 0; test < suite.size(); ++test) {
      for (const SuiteStep& step : suite.test(test)) all.emplace_back(suite.texts_of(step).input);
    }
    return all;
  }

  Suite suite;
  Achieved achieved;
  Replayed replayed;
};

TEST(PartialSuites, ClaimNothingThatTheWholeGraphDenies) {
  Job job({.threads = 1});
  std::size_t with_open = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<Arc> arcs = small_machine(seed, 12, 8 + seed % 13);
    const ModelPtr model = std::make_shared<Opaque>(machine_of(arcs));
    std::vector<Role> roles(seed % 3 == 0 ? arcs.size() : 0);
    for (std::size_t arc = 0; arc < roles.size(); ++arc)
      roles[arc] = static_cast<Role>(arcs[arc].input[0] - 'a');
    const TestOptions options{.max_length = seed % 5 == 0 ? 3 : kUnlimited,
                              .ending = kEndings[seed / 2 % 4],
                              .roles = Roles(roles)};
    const char* criterion = seed % 7 < 3 ? "nodes" : "transitions";
    const Trial whole(model, criterion, options, job);
    const Searched part(model, criterion, options, 2 + seed / 8 % 5);
    with_open += part.achieved.open > 0 ? 1 : 0;
    for (const std::string& name : part.achieved.infeasible_names)
      EXPECT_EQ(std::ranges::count(whole.made.achieved.infeasible_names, name), 1) << name;
    EXPECT_LE(part.achieved.covered, whole.made.achieved.covered);
    for (const TestRun& run :
         options.roles.marked() ? std::vector<TestRun>() : part.replayed.runs) {
      EXPECT_LE(run.choices.size(), options.max_length);
      EXPECT_TRUE(
          may_end(whole.graph, whole.end_of(path_of(whole.graph, run.choices)), options.ending));
    }
  }
  EXPECT_GT(with_open, 50U);
}

TEST(PartialSuites, NoRunOfANetMeetsWhatItsDrawingCutsOff) {
  Job job({.threads = 1});
  std::size_t cut_in_all = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    coloured::Net net = coloured_net(random_coloured_net(seed));
    for (std::size_t place = 0; place < net.places.size(); ++place) {
      if ((seed >> place % 6 & 1) != 0) net.places[place].initial.text.clear();
    }
    const ModelPtr model = coloured::make_model(std::move(net));
    const CutOff cut = model->cut_off();
    cut_in_all += cut.transitions.size() + cut.parts.size();
    const auto is_far_enough = [rounds = 0](const auto&, const auto&) mutable {
      return ++rounds > 6;
    };
    const Graph graph = build_beginning(model, job, is_far_enough);
    EXPECT_TRUE(std::ranges::includes(unfired_transitions(graph), cut.transitions)) << seed;
    EXPECT_EQ(never_held(graph, cut.parts, job), cut.parts) << seed;
  }
  EXPECT_GT(cut_in_all, 0U);
}

// Three counters make the state space wide, and a reset keeps a plain walk near the start.
constexpr const char* kDeepGoal = R"(
  colset N = int; var n : N;
  place A : N = 0
  place B : N = 0
  place C : N = 0
  place Empty : N
  place Done : N
  transition UpA
  take A n
  give A n + 1
  transition UpB
  take B n
  give B n + 1
  transition UpC
  take C n
  give C n + 1
  transition Reset
  take A n
  give A 0
  transition Deep
  both A 60
  give Done 1
  transition Stranded
  take Empty n
)";

TEST(PartialSuites, FindAndShortenAGoalBeyondTheBeginning) {
  const ModelPtr model = net_of_lines(kDeepGoal);
  const Searched one(model, "transitions", {}, 15000);
  EXPECT_EQ(one.achieved.covered, 5U);
  EXPECT_EQ(one.achieved.infeasible_names, GoalNames{"Stranded"});
  EXPECT_LE(one.suite.steps(), 64U);
  EXPECT_EQ(Searched(model, "transitions", {}, 15000, 4).inputs(), one.inputs());

  const Searched nodes(model, "nodes", {}, 15000);
  EXPECT_EQ(nodes.achieved.covered, 4U);
  EXPECT_EQ(nodes.achieved.infeasible_names, GoalNames{"Empty"});
  EXPECT_EQ(Searched(model, "transitions", {}, 50).achieved.open_names, GoalNames{"Deep"});
}

TEST(PartialSuites, JudgeOnlyTheFormulasThatARunSettles) {
  const ModelPtr model = net_of_lines(kDeepGoal);
  const auto formula = [](std::uint32_t place, const auto& wrap) {
    Formula made;
    wrap(made, made.compare({.terms = {{1, {.part = place}}}}, Relation::greater, {}));
    return std::vector{made};
  };
  const auto never = [](Formula& made, auto marked) {
    made.globally(Paths::all, made.negation(marked));
  };
  const auto enabled_later = [](Formula& made, auto) {
    made.next(Paths::some,
              made.next(Paths::some, made.add({.op = Formula::Op::enabled, .transitions = {0}})));
  };
  const auto dies = [](Formula& made, auto) {
    made.finally(Paths::some, made.add({Formula::Op::deadlock}));
  };
  const TestOptions options{.requirements = {{"done", {}, formula(4, [](Formula&, auto) {})},
                                             {"never done", {}, formula(4, never)},
                                             {"stays empty", {}, formula(3, never)},
                                             {"goes on", {}, formula(0, enabled_later)},
                                             {"dies", {}, formula(0, dies)}}};
  Job job({.threads = 1, .max_states = 15000});
  const Generated made = generate_tests(model, "requirements", options, nullptr, job);
  EXPECT_EQ(made.achieved.covered, 3U);  // "stays empty" is proved
  EXPECT_EQ(made.achieved.infeasible_names, GoalNames{"never done"});
  EXPECT_EQ(made.achieved.open_names, GoalNames{"dies"});
  ASSERT_EQ(made.violations.size(), 1U);
  EXPECT_EQ(made.violations[0].counterexample.moves.size(), 61U);
}

TEST(PartialSuites, AMarkedTestTakesTheOutputsOfItsLastInput) {
  const ModelPtr model = net_of_lines(R"(
    colset N = int; var n : N;
    place Idle : N = 0
    place Busy : N
    transition Ask
    take Idle n
    give Busy n
    transition Tell
    take Busy n
    give Idle n + 1
  )");
  const TestOptions options{.roles = Roles({Role::input, Role::output}),
                            .requirements = {{"asks", {0}}}};
  const Searched made(model, "requirements", options, 1);
  ASSERT_EQ(made.suite.steps(), 1U);
  EXPECT_EQ(made.suite.texts_of(made.suite.test(0)[0]).output, "Tell {n = 0}");
}

TEST(PartialSuites, UsesOfAnInfiniteModelFollowTheWeights) {
  const TestOptions options{
      .max_length = 50, .uses = 20, .weights = {{"UpA", 0}, {"UpB", 9}, {"Reset", 0}}};
  const Searched made(net_of_lines(kDeepGoal), "usage", options, 100);
  EXPECT_EQ(made.suite.steps(), 1000U);
  EXPECT_EQ(made.achieved.covered, 2U);
  const auto is_likelier = [](const std::string& input) { return input.starts_with("UpB"); };
  EXPECT_NEAR(std::ranges::count_if(made.inputs(), is_likelier), 900, 40);
}

TEST(PartialSuites, AModelThatCanOnlyBeSimulatedReplaysWithItsSeed) {
  const ModelPtr model = net_of_lines(R"(
    colset N = int; var n : N;
    place Drawn : N = 0
    transition Draw
    take Drawn n
    give Drawn discrete(0, 99999)
    transition Rare
    guard n > 98000
    both Drawn n
  )");
  const Searched made(model, "transitions", {}, kUnlimited);
  EXPECT_EQ(made.achieved.covered, 2U);
  EXPECT_EQ(Searched(model, "usage", {.max_length = 5, .uses = 3}, kUnlimited).suite.steps(), 15U);
  Job other({.threads = 1, .seed = 2});
  EXPECT_THROW(replay(model, made.suite, {}, other), NotExplorable);
}

TEST(PartialSuites, AModelThatForgetsItsDrawsShowsARareOutcome) {
  const ModelPtr model = net_of_lines(R"(
    colset N = int; colset U = unit; var n : N;
    place Ready : U = ()
    place Drawn : N
    transition Draw
    take Ready ()
    give Drawn discrete(0, 99999)
    transition Rare
    guard n > 99500
    take Drawn n
    transition Again
    take Drawn n
    give Ready ()
  )");
  EXPECT_EQ(Searched(model, "transitions", {}, kUnlimited).achieved.covered, 3U);
}

// No test sees the place Idle, though it is a part of the states from which the draws are seeded.
TEST(PartialSuites, OtherDrawsKillNoMutantOfAModelThatCanOnlyBeSimulated) {
  const ModelPtr model = net_of_lines(R"(
    colset N = int; var n, m : N;
    place Idle : N = 7
    place First : N = 0
    place Second : N = 0
    transition Early
    guard n >= 0
    take First n
    give First discrete(0, 99999)
    transition Late
    take Second m
    give Second discrete(0, 99999)
  )");
  for (const Roles& roles : {Roles(), Roles({Role::input, Role::input})}) {
    const Searched made(model, "usage",
                        {.max_length = roles.marked() ? 2U : 6U, .roles = roles, .uses = 5},
                        kUnlimited);
    Job job({.threads = 1, .max_states = 80});
    const auto score = mutation::mutate(model, made.suite, {.roles = roles, .listed = 1000}, job);
    EXPECT_EQ(score.by_operator.at("omit-transition")[mutation::Fate::killed], 2U);
    EXPECT_EQ(score.by_operator.at("drop-guard")[mutation::Fate::killed], 0U);
    EXPECT_EQ(score.total[mutation::Fate::equivalent], 0U);
    const auto is_of_idle = [](const auto& one) { return one.change.starts_with("Idle"); };
    EXPECT_GE(std::ranges::count_if(score.survivors, is_of_idle), 3);
    ranking::Ranker ranker(model, made.suite, {.roles = roles}, job);
    for (const char* by : {"coverage", "likelihood", "mutation"})
      EXPECT_EQ(ranker.rank(by).order.size(), made.suite.size()) << by;
  }
}

TEST(PartialSuites, WhatTheProverRulesOutIsSettled) {
  const ModelPtr model = net_of_lines(R"(
    colset N = int; colset U = unit; var n : N;
    place Mode : N = 0
    place Pile : U
    place Alarm : U
    transition Turn
    take Mode n
    give Mode 1 - n
    give Pile ()
    transition Fail
    guard n = 2
    both Mode n
    take Pile ()
    give Alarm ()
  )");
  EXPECT_EQ(Searched(model, "transitions", {}, 2000).achieved.infeasible_names, GoalNames{"Fail"});
  EXPECT_EQ(Searched(model, "nodes", {}, 2000).achieved.infeasible_names, GoalNames{"Alarm"});

  Vocabulary vocabulary(model->outline());
  TestOptions options;
  for (const char* text : {"AG Alarm = 0", "EF Alarm > 0", "AG AF Alarm = 0"})
    options.requirements.push_back({.id = text, .formulas = {parse_formula(text, vocabulary)}});
  Job job({.threads = 1, .max_states = 2000});
  const Achieved achieved = generate_tests(model, "requirements", options, nullptr, job).achieved;
  EXPECT_EQ(achieved.covered, 1U);
  EXPECT_EQ(achieved.infeasible_names, GoalNames{"EF Alarm > 0"});
  EXPECT_EQ(achieved.open_names, GoalNames{"AG AF Alarm = 0"});
}

}  // namespace
}  // namespace trawl::test
