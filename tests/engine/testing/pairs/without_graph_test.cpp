#include <algorithm>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/generate.hpp"
#include "tests/formats/machine/local_charts.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {
namespace {

constexpr std::string_view kStatePairs = "ordered-state-pairs",
                           kTransitionPairs = "ordered-transition-pairs";

// A suite that must pass, and cover what it claims. Under the symbolic engine, the graph measures
// that.
struct CheckedSuite {
  CheckedSuite(const ModelPtr& model, std::string_view criterion, Engine engine,
               const TestOptions& options = {}, unsigned threads = 1) {
    Job job({.threads = threads, .engine = engine}), plain({.threads = 1});
    achieved = generate_tests(model, criterion, options, &suite, job).achieved;
    EXPECT_EQ(achieved.required, achieved.covered + achieved.infeasible + achieved.open);
    const Replayed replayed = replay(model, suite, options.roles, plain, Explanations::all);
    EXPECT_TRUE(std::ranges::none_of(replayed.runs, &TestRun::failed));
    measured = measure_coverage(model, replayed, criterion, options, plain);
    EXPECT_GE(measured.covered, achieved.covered);
  }

  Suite suite;
  Achieved achieved;
  Measured measured;
};

// Returns whether the model is small, and has a plain net.
bool compare_with_graph(const ModelPtr& model) {
  try {
    Job job({.threads = 1, .max_states = 3000});
    if (build_graph(model, job).state_count() < 4 || !model->plain_net(job)) return false;
  } catch (const LimitReached&) {
    return false;
  }
  for (const std::string_view criterion :
       {kStatePairs, kTransitionPairs, std::string_view("transitions"),
        std::string_view("nodes")}) {
    SCOPED_TRACE(criterion);
    const Achieved listed = CheckedSuite(model, criterion, Engine::explicit_states).achieved;
    const Achieved found = CheckedSuite(model, criterion, Engine::symbolic).achieved;
    EXPECT_EQ(found.required, listed.required);
    EXPECT_EQ(found.covered, listed.covered);
    EXPECT_EQ(found.infeasible_names, listed.infeasible_names);
    EXPECT_EQ(found.open, 0);
  }
  return true;
}

TEST(SuitesWithoutGraph, CoverWhatThoseOfTheGraphDoInRandomNets) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    const std::string lines = random_coloured_net(seed);
    SCOPED_TRACE(lines);
    const ModelPtr model = coloured::make_model(coloured_net(lines), {.time = TimeMode::ignore});
    compared += compare_with_graph(model) ? 1 : 0;
  }
  EXPECT_GT(compared, 5);
}

TEST(SuitesWithoutGraph, CoverWhatThoseOfTheGraphDoInRandomCharts) {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(random_scxml(seed, ChartFeatures::timeless));
    try {
      compared += compare_with_graph(random_local_chart(seed)) ? 1 : 0;
    } catch (const InputError& error) {
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "does not come to rest", error.what());
    }
  }
  EXPECT_GT(compared, 3);
}

TEST(SuitesWithoutGraph, TakeTwoRoundsThroughManyCyclicRegions) {
  constexpr std::uint64_t kTransitions = 3 * 24;
  const CheckedSuite found(load_text("m.scxml", regions_scxml(24, true)), kTransitionPairs,
                           Engine::automatic);
  EXPECT_EQ(found.achieved.covered, kTransitions * kTransitions);
  EXPECT_EQ(found.measured.required, found.achieved.required);
  EXPECT_LE(found.suite.steps(), 2 * kTransitions);
}

TEST(SuitesWithoutGraph, RequireNoPairThatGoesBackInARegion) {
  constexpr std::uint64_t kRegions = 24, kTransitions = 2 * kRegions;
  const ModelPtr model = load_text("m.scxml", regions_scxml(kRegions, false));
  const CheckedSuite found(model, kTransitionPairs, Engine::automatic);
  EXPECT_EQ(found.achieved.required, kTransitions * kTransitions - kRegions);
  EXPECT_EQ(found.achieved.open, 0);
  EXPECT_EQ(found.measured.required, found.achieved.required);
  EXPECT_EQ(CheckedSuite(model, kTransitionPairs, Engine::automatic, {}, 3).suite.cost(),
            found.suite.cost());
}

TEST(SuitesWithoutGraph, KeepToTheLengthAndTheEnding) {
  const ModelPtr model = load_text("m.scxml", regions_scxml(3, true));
  const CheckedSuite found(model, kStatePairs, Engine::symbolic,
                           {.max_length = 9, .ending = Ending::initial});
  EXPECT_EQ(found.achieved.covered, found.measured.required);
  for (std::size_t test = 0; test < found.suite.size(); ++test) {
    const auto steps = found.suite.test(test);
    EXPECT_LE(steps.size(), 9);
    EXPECT_EQ(found.suite.texts_of(steps.back()).state, model->state_name(model->initial_state()));
  }
}

TEST(SuitesWithoutGraph, LeaveOpenWhatNoTestWithinTheLengthCovers) {
  const CheckedSuite found(load_text("m.scxml", regions_scxml(1, true)), kTransitionPairs,
                           Engine::symbolic, {.max_length = 3});
  EXPECT_EQ(found.achieved.covered, 6);
  EXPECT_EQ(found.achieved.open, 3);
}

TEST(SuitesWithoutGraph, CoverThePairsOfAnInfiniteNet) {
  const ModelPtr model = coloured::make_model(coloured_net(R"(
    colset U = unit;
    place Off : U = 1`()
    place On : U
    place Made : U
    transition Start
    take Off ()
    give On ()
    transition Make
    both On ()
    give Made ())"));
  const CheckedSuite found(model, kTransitionPairs, Engine::automatic);
  EXPECT_EQ(found.achieved.covered, 3);
  EXPECT_EQ(found.achieved.open, 0);
}

}  // namespace
}  // namespace trawl::test
