#include <atomic>

#include <gtest/gtest.h>

#include "engine/logic/check.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/model/simple_model.hpp"
#include "tests/engine/search/examples.hpp"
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

TEST(Check, ScoutsFindTheSameLassosOnAnyThreads) {
  std::vector<Question> questions;
  for (int value = 0; value < 3; ++value) {
    Formula formula;
    formula.on_all_paths(
        formula.globally(Paths::one, formula.finally(Paths::one, counter_is(formula, 0, value))));
    questions.push_back({"recurs", formula});
  }
  std::vector<std::vector<Answer>> answers;
  for (const unsigned threads : {1, 8}) {
    Job job({.threads = threads});
    answers.push_back(check(counters(20, 3), questions, job).list);
  }
  EXPECT_TRUE(answers[0] == answers[1]);
  for (const Answer& answer : answers[1]) EXPECT_EQ(answer.holds, false);
}

TEST(Check, TellsADistantGoalFromOneThatIsNeverMet) {
  Job job({.threads = 8});
  Formula farthest;
  std::vector<Formula::NodeId> all_high;
  all_high.reserve(4);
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

Question needing_the_graph() {
  Question question{"EX deadlock"};
  question.formula.next(Paths::some, question.formula.add({Formula::Op::deadlock}));
  return question;
}

// Goals that read edges and goals that do not, so that the search changes its kind of edges.
std::vector<Question> goals_in(const Outline& outline) {
  std::vector<Question> questions{deadlock_question()};
  for (std::uint32_t i = 0; i < std::min<std::size_t>(outline.transitions.size(), 3); ++i) {
    Formula& formula = questions.emplace_back().formula;
    formula.finally(Paths::some, formula.add({.op = Formula::Op::enabled, .transitions = {i}}));
  }
  for (std::uint32_t part = 0; part < 3; ++part) {
    const Sum tokens{{{1, {Quantity::Kind::tokens, part}}}};
    Formula& formula = questions.emplace_back().formula;
    formula.globally(Paths::all, formula.compare(tokens, Relation::less, {.constant = 4}));
  }
  return questions;
}

TEST(Check, GivesTheFirstShortestPathOfTheGraphForEveryKindOfModel) {
  Job job({.threads = 8});
  for (const auto& [name, make] : examples()) {
    SCOPED_TRACE(name);
    const Graph graph = graph_of(make());
    std::vector<Question> questions = goals_in(graph.outline());
    std::vector<Answer> expected;
    CtlChecker checker(graph, job);
    for (const Question& question : questions) {
      const Labelling labelling = checker.check(question.formula);
      Answer& answer = expected.emplace_back(Answer{.holds = labelling.holds()});
      if (labelling.holds()) answer.unmet_premises.emplace();
      if (const auto witness = checker.witness(labelling)) {
        answer.trace = trace_of(graph, *witness, job);
      }
    }
    EXPECT_TRUE(check(make(), questions, job).list == expected);

    questions.push_back(needing_the_graph());
    std::vector<Answer> mixed = check(make(), questions, job).list;
    mixed.pop_back();
    EXPECT_TRUE(mixed == expected);
  }
}

TEST(Check, ExpandsEachStateOnceWhereNoTraceIsNeeded) {
  struct Point {
    std::int32_t x = 0, y = 0;
  };
  constexpr int kSide = 200;
  std::atomic<int> expansions{0};
  const auto steps = [&](Point at, auto& next) {
    ++expansions;
    next.add("right", {(at.x + 1) % kSide, at.y});
    next.add("up", {at.x, (at.y + 1) % kSide});
  };
  const ModelPtr model = make_model<Point>({.variables = {{"x", &Point::x}, {"y", &Point::y}},
                                            .transitions = {"right", "up"},
                                            .steps = steps});
  Question invariant;
  const Sum x{{{1, {Quantity::Kind::number, 0}}}};
  invariant.formula.globally(Paths::all,
                             invariant.formula.compare(x, Relation::less, {.constant = kSide}));
  Job job({.threads = 8});
  for (const Question& other : {deadlock_question(), needing_the_graph()}) {
    expansions = 0;
    EXPECT_EQ(check(model, {invariant, other}, job).list[0].holds, true);
    // The spot checks expand a few states twice.
    EXPECT_LT(expansions, kSide * kSide * 3 / 2);
  }
}

TEST(Check, FindsACounterexampleWhereTheGraphCannotBeFinished) {
  Job limited({.threads = 8, .max_states = 500});
  const Answers cut = check(counters(4, 1000), {reach(1, 1), needing_the_graph()}, limited);
  EXPECT_TRUE(cut.stopped);
  EXPECT_EQ(cut.list[0].holds, true);

  // The net is proved infinite long before the goal is met.
  petri::Net net;
  net.places.push_back({"heap", "", 0});
  net.transitions.push_back({"add", "", {{0, petri::ArcKind::output}}});
  Question far;
  const Sum heap{{{1, {Quantity::Kind::tokens, 0}}}};
  far.formula.finally(Paths::some, far.formula.compare(heap, Relation::equal, {.constant = 9000}));
  Job job({.threads = 8, .engine = Engine::explicit_states});
  const Answers answers = check(petri::make_model(net), {far, needing_the_graph()}, job);
  EXPECT_EQ(answers.list[0].trace.value_or(Trace{}).moves.size(), 9000);
  EXPECT_TRUE(answers.stopped && answers.stopped->limit() == Limit::unbounded);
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
