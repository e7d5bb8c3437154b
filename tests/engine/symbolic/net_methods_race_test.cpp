#include <gtest/gtest.h>

#include "engine/search/census.hpp"
#include "engine/symbolic/net_methods.hpp"
#include "tests/engine/symbolic/listed_goals.hpp"

namespace trawl::test {
namespace {

// The round is long enough for every reduction and for teams of single goals.
TEST(NetMethods, SettleEveryGoalOfASmallNetAlikeOnAnyThreads) {
  Job one({.threads = 1}), many({.threads = 8});
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const petri::Net drawn = random_processes(random);
    const auto net = std::make_shared<PlainNet>(plain_net_of(drawn, drawn.places.size()));
    const ListedMarkings listed(*net->rules);
    std::vector<Formula> goals = random_goals(*net->rules, random, 3);
    std::erase_if(goals, [](const Formula& goal) { return goal.has(Formula::Op::initial); });
    if (!listed.complete) continue;
    NetMethods alone(net, goals, one), together(net, goals, many);
    alone.run_round(64'000'000);
    together.run_round(64'000'000);
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
      const NetProof& proof = together.proof(goal);
      const double best = listed.best(goals[goal]).first;
      EXPECT_EQ(proof.ceiling.value_or(1), best);
      EXPECT_EQ(proof.run ? value_after(*net->rules, goals[goal], *proof.run) : kUnmet, best);
      EXPECT_EQ(proof.run, alone.proof(goal).run);
      EXPECT_EQ(proof.method, alone.proof(goal).method);
    }
  }
}

// Neighbours in the ring share a fork, so the states are counted by the Lucas numbers.
TEST(Census, CountsARingOfPhilosophersWhileItsSearchRunsOnManyThreads) {
  using enum petri::ArcKind;
  constexpr std::uint32_t kSeats = 100;
  petri::Net ring = drawn_net(petri::Marking(2 * std::size_t{kSeats}), {});
  for (std::uint32_t seat = 0; seat < kSeats; ++seat) {
    const std::uint32_t next = (seat + 1) % kSeats, eats = kSeats + seat;
    ring.places[seat].tokens = 1;
    ring.transitions.push_back({.arcs = {{seat, input}, {next, input}, {eats, output}}});
    ring.transitions.push_back({.arcs = {{seat, output}, {next, output}, {eats, input}}});
  }
  Job job({.threads = 8});
  const Census census = take_census(petri::make_model(ring), job);
  EXPECT_EQ(census.states, "792070839848372253127");
  EXPECT_EQ(census.most_per_marking, "100");
  EXPECT_FALSE(census.depth || census.stopped);
}

}  // namespace
}  // namespace trawl::test
