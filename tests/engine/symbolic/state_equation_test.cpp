#include "engine/symbolic/equation/state_equation.hpp"

#include <atomic>

#include <gtest/gtest.h>

#include "tests/engine/symbolic/listed_goals.hpp"

namespace trawl::test {
namespace {

using enum petri::ArcKind;
using Op = Formula::Op;

constexpr Work kAmple = 1'000'000'000;

Formula tokens_are(const std::vector<std::uint32_t>& places, Relation relation, double count) {
  Formula formula;
  formula.compare(tokens_on(places), relation, {.constant = count});
  return formula;
}

NetProof proof_of(const petri::Net& net, const Formula& goal) {
  Job job({.threads = 1});
  const petri::Rules rules = rules_of(net);
  NetProof proof;
  EXPECT_FALSE(StateEquation(rules).prove({&goal, 1}, {&proof, 1}, kAmple, job));
  return proof;
}

TEST(StateEquation, NeverContradictsTheListedMarkings) {
  Job job({.threads = 1});
  unsigned goals_seen = 0, settled = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    Random random(seed);
    // Any places may count as the colours of one, since merging places is always sound.
    const petri::Net drawn = random_processes(random);
    const PlainNet net = plain_net_of(drawn, 1 + random.below(drawn.places.size()));
    const std::vector<Formula> goals = random_goals(*net.rules, random, 6);
    std::vector<NetProof> proofs(goals.size());
    StateEquation(net).prove(goals, proofs, kAmple / 10, job);
    const ListedMarkings listed(*net.rules);
    for (std::size_t i = 0; i < goals.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", goal " << i);
      const auto& [ceiling, run, method, is_reached] = proofs[i];
      const double best = listed.best(goals[i]).first;
      ASSERT_GE(ceiling.value_or(best), best);
      const std::optional<double> reached = run ? value_after(*net.rules, goals[i], *run) : kUnmet;
      ASSERT_TRUE(reached);
      ASSERT_TRUE(!run || reached != kUnmet);
      ASSERT_GE(ceiling.value_or(*reached), *reached);
      ++goals_seen;
      settled += ceiling == reached || (run && !goals[i].asks_for_bound()) ? 1 : 0;
    }
  }
  EXPECT_GE(settled, goals_seen * 9 / 10);
}

TEST(StateEquation, ProvesAnInvariantOfAnInfiniteNet) {
  const petri::Net net = drawn_net(
      {0, 1, 0}, {{{0, output}}, {{0, input}, {1, input}, {2, output}}, {{2, input}, {1, output}}});
  EXPECT_EQ(proof_of(net, tokens_are({2}, Relation::at_least, 2)).ceiling, kUnmet);
  EXPECT_EQ(proof_of(net, goal_of({Op::deadlock})).ceiling, kUnmet);
  EXPECT_EQ(proof_of(net, goal_of({.op = Op::bound, .sum = tokens_on({0})})).ceiling, std::nullopt);
}

TEST(StateEquation, CountsFiringsInWholeNumbers) {
  const petri::Net net = drawn_net({0}, {{{0, output, 6}}, {{0, input, 4}}});
  EXPECT_EQ(proof_of(net, tokens_are({0}, Relation::equal, 7)).ceiling, kUnmet);
  EXPECT_TRUE(proof_of(net, tokens_are({0}, Relation::equal, 8)).run);
}

TEST(StateEquation, ProvesMutualExclusionByATrap) {
  // Each process enters, at place 1 or 3, only while it reads that the other is idle.
  const petri::Net net = drawn_net({1, 0, 1, 0}, {{{0, input}, {2, read}, {1, output}},
                                                  {{1, input}, {0, output}},
                                                  {{2, input}, {0, read}, {3, output}},
                                                  {{3, input}, {2, output}}});
  EXPECT_EQ(proof_of(net, tokens_are({1, 3}, Relation::at_least, 2)).ceiling, kUnmet);
}

TEST(StateEquation, KnowsThatAReadArcNeedsAToken) {
  // The one token goes to place 1 or to place 2 for good, and place 3 fills only by reading
  // place 2.
  const petri::Net net =
      drawn_net({1, 0, 0, 0},
                {{{0, input}, {1, output}}, {{0, input}, {2, output}}, {{2, read}, {3, output}}});
  Formula both = tokens_are({1}, Relation::at_least, 1);
  both.all_of({both.root(), both.include(tokens_are({3}, Relation::at_least, 1))});
  EXPECT_EQ(proof_of(net, both).ceiling, kUnmet);
}

TEST(StateEquation, FindsTheLongRunThatABoundNeeds) {
  const petri::Net net = drawn_net({30'001, 1, 0, 0}, {{{0, input, 3}, {1, input}, {2, output}},
                                                       {{2, input}, {1, output}, {3, output, 2}},
                                                       {{0, input}}});
  const Formula goal = goal_of({.op = Op::bound, .sum = tokens_on({3})});
  const NetProof proof = proof_of(net, goal);
  EXPECT_EQ(proof.ceiling, 20'000);
  ASSERT_TRUE(proof.run);
  EXPECT_EQ(value_after(rules_of(net), goal, *proof.run), 20'000);
}

TEST(StateEquation, StandsAsideForNumbersThatAreNotExact) {
  const petri::Net huge = drawn_net({petri::kUnlimited - 1, 0}, {{{0, input}, {1, output}}});
  EXPECT_FALSE(proof_of(huge, tokens_are({1}, Relation::less, 0)).ceiling);

  Formula tenth;
  tenth.compare({.terms = {{0.1, {.part = 0}}}}, Relation::greater, {.constant = 5});
  const NetProof proof = proof_of(drawn_net({1}, {{{0, input}}}), tenth);
  EXPECT_FALSE(proof.ceiling);
  EXPECT_FALSE(proof.run);
}

// No deadlock, because one more pigeon than holes cannot all sit down. That is hard to prove.
petri::Net pigeons(std::uint32_t holes) {
  petri::Net net = drawn_net(petri::Marking(2 * holes + 1, 1), {});
  for (std::uint32_t pigeon = 0; pigeon <= holes; ++pigeon) {
    net.transitions.push_back({.arcs = {{pigeon, read}}});
    for (std::uint32_t hole = holes + 1; hole <= 2 * holes; ++hole) {
      const auto seat = static_cast<std::uint32_t>(net.places.size());
      net.places.emplace_back();
      net.transitions.push_back({.arcs = {{pigeon, input}, {hole, input}, {seat, output}}});
    }
  }
  return net;
}

TEST(StateEquation, GoesOnWithMoreWork) {
  Job job({.threads = 1});
  const petri::Rules rules = rules_of(pigeons(40));
  const Formula goal = goal_of({Op::deadlock});
  StateEquation equation(rules);
  NetProof proof;
  unsigned calls = 1;
  while (equation.prove({&goal, 1}, {&proof, 1}, 1'000'000, job)) ASSERT_LT(++calls, 10'000U);
  EXPECT_GT(calls, 1U);
  EXPECT_EQ(proof.ceiling, kUnmet);
}

TEST(StateEquation, StopsWithItsJob) {
  const std::atomic<bool> interrupt = true;
  Job job({.threads = 1, .interrupt = &interrupt});
  const petri::Rules rules = rules_of(pigeons(200));
  const Formula goal = goal_of({Op::deadlock});
  NetProof proof;
  EXPECT_THROW(StateEquation(rules).prove({&goal, 1}, {&proof, 1}, 1000 * kAmple, job),
               LimitReached);
}

}  // namespace
}  // namespace trawl::test
