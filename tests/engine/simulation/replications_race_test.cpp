#include <gtest/gtest.h>

#include "engine/models/coloured/model.hpp"
#include "tests/engine/simulation/queues.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/ranks.hpp"

namespace trawl::test {
namespace {

TEST(Replications, GiveTheSameBitsOnAnyThreadsAndRanks) {
  const coloured::Net net = coloured_net(R"(
    colset T = int timed; var t, u : T;
    place Jobs : T = 1`1 ++ 1`discrete (2, 9)
    place Next : T = 0
    transition Arrive
    take Next t
    give Next t + 1 @+ discrete (1, 9)
    give Jobs t
    transition Pair
    take Jobs 1`t ++ 1`u
    give Jobs (t + u) mod 5 @+ discrete (0, 20))");
  const simulation::RunPlan plan{.until_time = 60, .warm_up = 5, .rewards = {tokens_of(0)}};
  for (const ModelPtr& model : {coloured::make_model(net, {}), queue_model(1, 2, 9)}) {
    const auto figures = [&](unsigned threads, Ranks& ranks) {
      Job job({.threads = threads});
      const simulation::Summary summary = replicate(model, plan, 50, job, ranks).summary;
      std::vector<double> all;
      for (const simulation::Estimate& estimate : summary.estimates)
        all.insert(all.end(), {estimate.interval.mean, estimate.interval.low});
      return all;
    };
    Ranks alone;
    const std::vector<double> expected = figures(1, alone);
    EXPECT_LT(expected.back(), expected.end()[-2]);
    EXPECT_EQ(figures(6, alone), expected);
    on_ranks(3, [&](Ranks& ranks) { EXPECT_EQ(figures(2, ranks), expected); });
  }
}

}  // namespace
}  // namespace trawl::test
