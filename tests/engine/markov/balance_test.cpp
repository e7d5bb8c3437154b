#include "engine/markov/balance.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "tests/support/chains.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::markov {
namespace {

using test::Queue;

Estimate balanced(const RateGraph& graph, Method method) {
  Job job({.threads = 1});
  return solve_balance(graph, {StateWeights(graph.state_count(), 1)}, {.method = method}, job);
}

// A result that claims to have converged is right, and its error figure covers its error.
void expect_honest(const Estimate& found, const std::vector<double>& exact) {
  if (!found.quality.converged) return;
  double error = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) error += std::abs(found.value[i] - exact[i]);
  const double claimed = std::accumulate(found.error.begin(), found.error.end(), 0.0);
  EXPECT_LE(error, claimed) << name_of(found.quality.method);
  EXPECT_LE(claimed, 1e-9);
}

// The oracle: removes the states from the last to the first, in a full matrix.
std::vector<double> dense_balance(const RateGraph& graph) {
  const StateId states = graph.state_count();
  std::vector<std::vector<long double>> rate(states, std::vector<long double>(states));
  for (StateId from = 0; from < states; ++from) {
    for (const EdgeId edge : graph.edges(from)) rate[from][graph.target(edge)] += graph.rate(edge);
  }
  for (StateId last = states - 1; last > 0; --last) {
    const long double exit = std::accumulate(&rate[last][0], &rate[last][last], 0.0L);
    for (StateId from = 0; from < last; ++from) {
      rate[from][last] /= exit;
      for (StateId to = 0; to < last; ++to) rate[from][to] += rate[from][last] * rate[last][to];
    }
  }
  std::vector<long double> x(states);
  x[0] = 1;
  for (StateId to = 1; to < states; ++to) {
    for (StateId from = 0; from < to; ++from) x[to] += x[from] * rate[from][to];
  }
  const long double total = std::accumulate(x.begin(), x.end(), 0.0L);
  for (long double& share : x) share /= total;
  return {x.begin(), x.end()};
}

// A cycle through all states, and further edges, with rates that span up to `decades`.
RateGraph random_irreducible(std::mt19937& random, StateId states, unsigned decades) {
  RateGraphBuilder builder;
  std::vector<double> rates;
  const StateId stride = random() % 2 == 0 ? 1 : states - 1;
  for (StateId state = 0; state < states; ++state) {
    for (unsigned edge = 0, more = random() % 4; edge <= more; ++edge) {
      builder.add((edge == 0 ? state + stride : random()) % states, rates.size());
      rates.push_back((1.0 + random() % 9) / std::pow(10, random() % (decades + 1)));
    }
    builder.end_state();
  }
  return std::move(builder).finish(RateGraph::table_of(rates));
}

TEST(Balance, EveryMethodAgreesWithTheOracleOnRandomStiffChains) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < test::scaled(300); ++round) {
    SCOPED_TRACE(round);
    const RateGraph graph = random_irreducible(random, 2 + random() % 120, round % 5 * 6);
    const std::vector<double> exact = dense_balance(graph);
    for (const Method method : {Method::elimination, Method::gauss_seidel, Method::aggregation}) {
      const Estimate found = balanced(graph, method);
      EXPECT_TRUE(found.quality.converged || method == Method::gauss_seidel);
      expect_honest(found, exact);
    }
  }
}

TEST(Balance, SolvesLargeChainsWithAClosedForm) {
  constexpr StateId kLong = test::kSanitized ? 24 : 50;
  const std::vector<std::vector<Queue>> cases{
      {{kLong, 1, 1.1}, {kLong, 2, 2.5}, {kLong, 1e-9, 1.2e-9}},
      {{10, 1e-9, 3e-9}, {10, 1, 2}, {10, 1, 1.5}, {10, 3, 2}, {10, 1, 1}},
      {{30, 1, 2}, {30, 1, 1.5}, {121, 1, 3, 58}},  // two wells, with no weak edge between
      {{kLong, 1, 1, kNoState, true},
       {kLong, 2, 1, kNoState, true},
       {40, 1e-15, 2e-15}},  // periodic
      {{200'000, 1, 1.0001}},
  };
  for (const std::vector<Queue>& queues : cases) {
    SCOPED_TRACE(&queues - cases.data());
    const Estimate found = balanced(test::product_of(queues), Method::automatic);
    EXPECT_TRUE(found.quality.converged);
    expect_honest(found, test::long_run_of(queues));
  }
}

TEST(Balance, SweepsAreNotHeldBackWhileTheFlowDrifts) {
  const std::vector<Queue> queues(5, {10, 2, 3});
  const Estimate found = balanced(test::product_of(queues), Method::gauss_seidel);
  EXPECT_TRUE(found.quality.converged);
  expect_honest(found, test::long_run_of(queues));
}

TEST(Balance, SweepsDoNotTakeASmallStepForASmallError) {
  const RateGraph graph = test::product_of({{10, 1, 2}, {10, 2, 3}, {4, 1e-13, 2e-13}});
  EXPECT_FALSE(balanced(graph, Method::gauss_seidel).quality.converged);
}

TEST(Balance, FindsAWellBehindABarrierThatDoublesCannotHold) {
  const std::vector<Queue> wells{{3, 1, 2}, {1601, 1, 4, 799}}, slope{{3, 1, 2}, {800, 1, 4}};
  for (const std::vector<Queue>& queues : {wells, slope}) {
    for (const Method method : {Method::automatic, Method::gauss_seidel, Method::aggregation}) {
      const Estimate found = balanced(test::product_of(queues), method);
      EXPECT_TRUE(found.quality.converged || method != Method::automatic);
      expect_honest(found, test::long_run_of(queues));
    }
  }
  EXPECT_TRUE(balanced(test::product_of(slope), Method::aggregation).quality.converged);
}

}  // namespace
}  // namespace trawl::markov
