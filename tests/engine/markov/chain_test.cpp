#include "engine/markov/chain.hpp"

#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/markov/measures.hpp"
#include "engine/markov/usage.hpp"
#include "engine/model/simple_model.hpp"
#include "tests/support/runs.hpp"

namespace trawl::markov {
namespace {

struct Position {
  std::uint8_t at = 0;
};

// From 0, a step with a rate leads to 1, and steps with the weights 1 and 3 lead to 2 and 3.
ModelPtr mixed_model(bool rate_first) {
  const auto steps = [=](const Position& state, NextSteps<Position>& next) {
    if (state.at != 0) return;
    if (rate_first) next.add("timed", {1}, {.rate = 100});
    next.add("light", {2}, {.weight = 1});
    next.add("heavy", {3}, {.weight = 3});
    if (!rate_first) next.add("timed", {1}, {.rate = 100});
  };
  return make_model(SimpleModel<Position>{.variables = {{"at", &Position::at}},
                                          .transitions = {"timed", "light", "heavy"},
                                          .steps = steps});
}

TEST(Chain, AWeightComesBeforeARateWhateverTheOrderOfTheSteps) {
  Job job;
  for (const bool rate_first : {false, true}) {
    const Graph graph = build_graph(mixed_model(rate_first), job);
    const Chain chain = chain_of(graph, {}, job);
    const LongRun run = long_run(chain, {}, {}, job);
    EXPECT_EQ(run.time_to_settle.value, 0);
    const UsageModel usage(graph, {});
    const std::map<std::string, double> expected{{"timed", 0}, {"light", 0.25}, {"heavy", 0.75}};
    for (const EdgeId edge : graph.edges(kInitialState)) {
      const double chance = expected.at(graph.step_of(edge).input);
      EXPECT_NEAR(run.x.value[graph.target(edge)], chance, 1e-12);
      EXPECT_EQ(usage.probability(kInitialState, edge), chance);
    }
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      EXPECT_NE(test::run_after(mixed_model(rate_first), 1, seed)->last_step().input, "timed");
    }
  }
}

}  // namespace
}  // namespace trawl::markov
