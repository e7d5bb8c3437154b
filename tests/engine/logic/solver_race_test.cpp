#include <algorithm>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "engine/logic/replay.hpp"
#include "engine/logic/solver/model_game.hpp"
#include "engine/symbolic/walks/net_game.hpp"
#include "engine/symbolic/walks/random_walks.hpp"
#include "tests/engine/mutation/random_models.hpp"
#include "tests/support/graphs.hpp"

namespace trawl::test {
namespace {

Sum random_sum(const petri::Net& net, std::mt19937& random) {
  Sum sum;
  for (unsigned terms = 1 + random() % 3; terms > 0; --terms) {
    const auto place = static_cast<std::uint32_t>(random() % net.places.size());
    sum.terms.push_back({random() % 4 == 0 ? -1.0 : 1.0, {.part = place}});
  }
  return sum;
}

Formula::NodeId add_condition(const petri::Net& net, int depth, std::mt19937& random,
                              Formula& out) {
  const auto transition = [&] {
    return static_cast<std::uint32_t>(random() % net.transitions.size());
  };
  switch (random() % (depth == 0 ? 5 : 9)) {
    case 0:
      return out.add({Formula::Op::deadlock});
    case 1:
      return out.add({.op = Formula::Op::enabled, .transitions = {transition(), transition()}});
    case 2:
    case 3:
    case 4:
      return out.compare(random_sum(net, random), static_cast<Relation>(random() % 6),
                         {.constant = static_cast<double>(random() % 4)});
    case 5:
      return out.negation(add_condition(net, depth - 1, random, out));
    default:
      const auto op = random() % 3 == 0 ? Formula::Op::disjunction : Formula::Op::conjunction;
      return out.add({op,
                      {add_condition(net, depth - 1, random, out),
                       add_condition(net, depth - 1, random, out)}});
  }
}

// The last is a bound.
std::vector<Formula> random_goals(const petri::Net& net, std::mt19937& random) {
  std::vector<Formula> goals(5);
  for (Formula& goal : std::span(goals).first(4)) add_condition(net, 3, random, goal);
  goals.back().add({.op = Formula::Op::bound, .sum = random_sum(net, random)});
  return goals;
}

TEST(Walks, ANetsGameScoresEachStateAsTheModelDoes) {
  Job job({.threads = 1});
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const petri::Net drawn = random_bounded_net(random);
    const ModelPtr model = petri::make_model(drawn);
    const auto net = model->plain_net(job);
    const std::vector<Formula> goals = random_goals(drawn, random);
    std::vector<Formula> translated;
    translated.reserve(goals.size());
    for (const Formula& goal : goals)
      translated.push_back(NetTranslator(*model, *net).translate(goal).value_or(Formula()));
    NetGame game(*net->rules, translated);
    ModelGame oracle(model, goals, 1);
    std::vector<double> told(goals.size());
    for (RuleRun run; random() % 30 != 0;) {
      oracle.restart();
      for (const std::uint32_t edge : choices_of(model, *net, run, job))
        oracle.make(oracle.moves()[edge]);
      ASSERT_EQ(game.moves().size(), oracle.moves().size());
      for (const std::uint32_t goal : game.news()) told[goal] = game.score(goal);
      for (std::size_t goal = 0; goal + 1 < goals.size(); ++goal)
        ASSERT_EQ(told[goal] == 0, oracle.score(goal) == 0) << goal;
      ASSERT_EQ(game.score(goals.size() - 1), oracle.score(goals.size() - 1));
      if (game.moves().empty()) {
        game.restart();
        run.clear();
        continue;
      }
      game.make(game.moves()[0]);
      game.take_back();
      game.make(run.emplace_back(game.moves()[random() % game.moves().size()]));
    }
  }
}

TEST(Solver, GivesTheAnswersOfTheExplicitSearchOnRandomNets) {
  int without_listing = 0;
  Job listing({.threads = 1, .engine = Engine::explicit_states});
  Job symbolic({.threads = 3, .engine = Engine::symbolic});
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const petri::Net net = random_bounded_net(random);
    std::vector<Question> questions;
    for (Formula& goal : random_goals(net, random)) {
      if (!goal.asks_for_bound()) goal.finally(Paths::some, goal.root());
      questions.push_back({"", goal});
    }
    const ModelPtr model = petri::make_model(net);
    const std::vector<Answer> expected = check(model, questions, listing).list;
    const std::vector<Answer> found = check(model, questions, symbolic).list;
    for (std::size_t i = 0; i < questions.size(); ++i) {
      EXPECT_EQ(found[i].holds, expected[i].holds) << i;
      EXPECT_EQ(found[i].bound, expected[i].bound) << i;
      EXPECT_EQ(found[i].trace.has_value(), expected[i].trace.has_value()) << i;
      without_listing += found[i].method.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(without_listing, 40);
}

// The goal is 8 steps deep among 3^30 states.
TEST(Solver, WalksToAGoalInAnyModelAndShortensTheRunAlikeOnAnyThreads) {
  Formula goal;
  std::vector<Formula::NodeId> all;
  for (std::uint32_t counter = 0; counter < 4; ++counter) {
    const Sum high{{{1, {Quantity::Kind::tokens_of_value, counter, "2"}}}};
    all.push_back(goal.compare(high, Relation::greater, {}));
  }
  goal.all_of(all);
  const ModelPtr model = counters(30, 3);
  Job job({.threads = 1});
  RandomWalks walks(std::make_unique<ModelGame>(model, std::span(&goal, 1), 1), {&goal, 1}, 1);
  walks.walk_for(100'000'000, job);
  ASSERT_EQ(walks.best(0).score, 0);
  EXPECT_EQ(shorter_run(walks.game(), walks.best(0).run, 0, 0, job).size(), 8);

  goal.finally(Paths::some, goal.root());
  goal.wants_trace = false;
  Job many({.threads = 8});
  const Answer answer = check(model, {{"", goal}}, many).list[0];
  EXPECT_EQ(answer.holds, true);
  EXPECT_EQ(answer.method, kFoundByWalk);
  EXPECT_EQ(check(model, {{"", goal}}, job).list[0], answer);
}

}  // namespace
}  // namespace trawl::test
