#include "engine/symbolic/reduction/reduced_net.hpp"

#include <gtest/gtest.h>

#include "tests/engine/symbolic/listed_goals.hpp"

namespace trawl::test {
namespace {

using enum petri::ArcKind;
using reduction::kReductions;
using reduction::Reduction;

// Adds a place that holds the sum of some others and a little more, which may be implied by them.
void add_sum_of_places(petri::Net& net, Random& random) {
  const auto sum = static_cast<std::uint32_t>(net.places.size());
  const std::size_t first = random.below(sum), last = first + random.below(2);
  net.places.push_back({.tokens = random.below(2)});
  for (std::size_t place = first; place <= last && place < sum; ++place)
    net.places[sum].tokens += random.below(8) == 0 ? 0 : net.places[place].tokens;
  for (petri::Net::Transition& transition : net.transitions) {
    for (const petri::Net::Arc& arc : std::vector(transition.arcs)) {
      if (first <= arc.place && arc.place <= last)
        transition.arcs.push_back({sum, arc.kind, arc.weight});
    }
  }
}

// Counts the goals for which the net became smaller.
void expect_same_answers(std::span<const Reduction> reductions, unsigned nets, unsigned& reduced) {
  const Job job({.threads = 1});
  for (unsigned seed = 0; seed < nets; ++seed) {
    Random random(seed);
    petri::Net drawn = random_processes(random);
    if (random.below(3) == 0) add_sum_of_places(drawn, random);
    const PlainNet net = plain_net_of(drawn, drawn.places.size());
    const ListedMarkings listed(*net.rules);
    if (!listed.complete) continue;
    const std::vector<Formula> all_goals = random_goals(*net.rules, random, 3);
    for (std::size_t i = 0; i < all_goals.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", goal " << i);
      const auto goals = std::span(all_goals).subspan(i, i == 2 ? 2 : 1);
      const ReducedNet smaller(net, goals, job, reductions);
      if (!smaller.is_reduced()) continue;
      ++reduced;
      const ListedMarkings fewer(*smaller.net().rules);
      ASSERT_LE(fewer.found.size(), listed.found.size());
      for (std::size_t goal = 0; goal < goals.size(); ++goal) {
        const auto [value, run] = fewer.best(smaller.goals()[goal]);
        ASSERT_EQ(value, listed.best(goals[goal]).first);
        ASSERT_EQ(value_after(*net.rules, goals[goal], smaller.original_run(run, job)), value);
      }
    }
  }
}

class OneReduction : public testing::TestWithParam<std::size_t> {};

TEST_P(OneReduction, KeepsTheAnswersOfTheListedMarkings) {
  unsigned reduced = 0;
  expect_same_answers({&kReductions[GetParam()], 1}, 1000, reduced);
  EXPECT_GE(reduced, 20U);
}

INSTANTIATE_TEST_SUITE_P(ReducedNet, OneReduction,
                         testing::Range<std::size_t>(0, kReductions.size()));

TEST(ReducedNet, KeepsTheAnswersOfTheListedMarkings) {
  unsigned reduced = 0;
  expect_same_answers(kReductions, 600, reduced);
  EXPECT_GE(reduced, 1000U);
}

TEST(ReducedNet, MakesOneRuleOfALongChain) {
  constexpr std::uint32_t kLength = 1000;
  petri::Net chain = drawn_net(petri::Marking(kLength + 1), {});
  chain.places[0].tokens = 1;
  for (std::uint32_t place = 0; place < kLength; ++place)
    chain.transitions.push_back({.arcs = {{place, input}, {place + 1, output}}});
  const Formula goal = goal_of({.op = Formula::Op::bound, .sum = tokens_on({kLength})});
  const Job job({.threads = 1});
  const ReducedNet reduced(plain_net_of(chain, 1), {&goal, 1}, job);
  ASSERT_EQ(reduced.net().rules->all.size(), 1U);
  EXPECT_EQ(reduced.original_run({0}, job).size(), kLength);
}

}  // namespace
}  // namespace trawl::test
