#include <cmath>
#include <iostream>

#include <gtest/gtest.h>

#include "tests/engine/simulation/queues.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using MeasureKind = simulation::Measure::Kind;

// How many of 1,000 trials have the true value in their interval.
int covering_trials(const ModelPtr& model, const simulation::RunPlan& plan, std::uint64_t runs,
                    MeasureKind kind, double truth) {
  int covering = 0;
  simulation::Experiment experiment(model, plan);
  Job job({.threads = 1});
  for (std::uint64_t trial = 0; trial < 1000; ++trial) {
    simulation::Totals totals;
    for (std::uint64_t run = 0; run < runs; ++run) {
      experiment.start(simulation::seed_of_run(trial, run));
      totals.add(experiment, experiment.go_on(job));
    }
    const auto [mean, low, high] = estimate_of({experiment, {totals}}, kind).interval;
    covering += low <= truth && truth <= high ? 1 : 0;
  }
  std::cout << covering << " of 1000 intervals hold " << truth << '\n';
  return covering;
}

simulation::RunPlan::Goal jobs_reach(double count) {
  Formula condition;
  condition.add({.op = Formula::Op::equal, .sum = {{{1, {}}}, -count}});
  return {"full", condition};
}

TEST(Intervals, HoldTheTrueValueOfAQueueIn95OfAHundredTrials) {
  SKIP_UNDER_SANITIZERS("it takes millions of steps");
  // At the load 1/2 with room for 3, the shares are 8, 4, 2 and 1 in 15.
  const ModelPtr queue = queue_model(1, 2, 3);
  EXPECT_NEAR(covering_trials(queue, {.until_time = 110, .warm_up = 10, .rewards = {tokens_of(0)}},
                              20, MeasureKind::reward, 11.0 / 15),
              950, 20);
  // Going up from 0, 1 and 2 jobs takes 1, 3 and 7 on average.
  EXPECT_NEAR(
      covering_trials(queue, {.goals = {jobs_reach(3)}}, 200, MeasureKind::time_to_reach, 11), 950,
      20);
  EXPECT_NEAR(covering_trials(queue, {.until_time = 0.5, .goals = {jobs_reach(1)}}, 300,
                              MeasureKind::probability_to_reach, 1 - std::exp(-0.5)),
              950, 20);
}

TEST(Intervals, AreExactForWhatWasSeenNeverOrOnce) {
  const simulation::Interval never = simulation::probability_interval(0, 1000);
  EXPECT_EQ(never.low, 0);
  EXPECT_NEAR(std::pow(1 - never.high, 1000), 0.025, 1e-12);
  const auto [mean, low, high] = simulation::probability_interval(1, 1000);
  EXPECT_NEAR(1 - std::pow(1 - low, 1000), 0.025, 1e-12);
  EXPECT_NEAR(std::pow(1 - high, 1000) + 1000 * high * std::pow(1 - high, 999), 0.025, 1e-12);
  EXPECT_NEAR(simulation::probability_interval(1000, 1000).low, 1 - never.high, 1e-12);
}

TEST(Statistic, WeighsEachValueByTheTimeUntilTheNext) {
  Statistic statistic(true);
  statistic.observe(4, 10);
  statistic.observe(9, 12);
  statistic.observe(1, 12);
  const Moments all = statistic.until(16);
  EXPECT_EQ(all.mean(), 2);
  EXPECT_EQ(all.deviations, 2 * 4 + 4 * 1);
  EXPECT_EQ(all.count, 3);
  EXPECT_EQ(all.most, 9);
  EXPECT_EQ(statistic.begun_at(14).until(16).sum, 2);
}

}  // namespace
}  // namespace trawl::test
