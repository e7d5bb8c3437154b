#include <gtest/gtest.h>

#include "engine/logic/check.hpp"
#include "engine/logic/ctl.hpp"
#include "tests/support/graphs.hpp"

namespace trawl::test {
namespace {

Formula::NodeId counter_is(Formula& formula, std::uint32_t counter, int value) {
  const Sum tokens{{{1, {Quantity::Kind::tokens_of_value, counter, std::to_string(value)}}}};
  return formula.compare(tokens, Relation::greater, {});
}

Question reach(int first, int second) {
  Formula formula;
  const auto a = counter_is(formula, 0, first), b = counter_is(formula, 3, second);
  formula.finally(Paths::some, formula.all_of({a, b}));
  return {"reach", formula};
}

TEST(Check, StopsEarlyWithTheSameShortestTraceOnAnyThreads) {
  std::vector<std::vector<Answer>> answers;
  for (const unsigned threads : {1, 8}) {
    Job job({.threads = threads});
    answers.push_back(check(counters(4, 1'000'000), {reach(9, 8), reach(1, 2)}, job).list);
  }
  EXPECT_TRUE(answers[0] == answers[1]);
  const Trace trace = answers[1][0].trace.value_or(Trace{});
  ASSERT_EQ(trace.moves.size(), 17);
  EXPECT_EQ(trace.moves[0].input, "up0 {n = 0}");
  EXPECT_EQ(trace.moves[0].changes, std::vector<std::string>{"c0: -1`0 +1`1"});
  EXPECT_EQ(trace.moves[16].state, "c0=1`9, c1=1`0, c2=1`0, c3=1`8");
}

// Both questions outlast the states after which a quicker search looks ahead.
TEST(Check, TellsADistantGoalFromOneThatIsNeverMet) {
  Job job({.threads = 8});
  Formula farthest;
  std::vector<Formula::NodeId> all_high;
  for (std::uint32_t counter = 0; counter < 4; ++counter) {
    all_high.push_back(counter_is(farthest, counter, 13));
  }
  farthest.finally(Paths::some, farthest.all_of(all_high));
  const Answers both = check(counters(4, 14), {{"far", farthest}, reach(14, 0)}, job);
  EXPECT_EQ(both.list[0].trace.value_or(Trace{}).moves.size(), 4 * 13);
  EXPECT_EQ(both.list[1].holds, false);
  EXPECT_EQ(check(counters(4, 14), {reach(14, 0)}, job).list[0].holds, false);

  Job limited({.threads = 8, .max_states = 30'000});
  EXPECT_FALSE(check(counters(4, 14), {reach(14, 0)}, limited).list[0].known());
}

TEST(Check, KeepsTheAnswersThatCameBeforeALimit) {
  Job job({.threads = 8, .max_states = 500});
  const Answers answers = check(counters(4, 1000), {reach(900, 0), reach(1, 1)}, job);
  EXPECT_TRUE(answers.stopped);
  EXPECT_FALSE(answers.list[0].known());
  EXPECT_EQ(answers.list[1].holds, true);
}

TEST(Check, LabelsALargeGraphOnManyThreads) {
  Job job({.threads = 8});
  Formula formula;
  formula.next(Paths::some, formula.add({.op = Formula::Op::predicate, .text = "3"}));
  const Labelling labelling = CtlChecker(graph_of(counters(4, 11), 8), job).check(formula);
  EXPECT_EQ(labelling.states().members().size(), 2 * 11 * 11 * 11);
}

}  // namespace
}  // namespace trawl::test
