#include <optional>
#include <string>

#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/graph/report/diagram_report.hpp"
#include "engine/graph/report/report.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/early/local_search.hpp"
#include "engine/logic/early/simplify.hpp"
#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/symbolic/queries/diagram_goals.hpp"
#include "tests/engine/symbolic/listed_goals.hpp"

namespace trawl::test {
namespace {

// Calls `test` with each of some random nets that is small, its graph, and further draws.
template <class Test>
void for_finite_nets(unsigned count, const Test& test) {
  Job job({.threads = 1});
  unsigned finite = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const petri::Net drawn = random_processes(random);
    if (!ListedMarkings(*plain_net_of(drawn, 1).rules).complete) continue;
    const ModelPtr model = petri::make_model(drawn);
    test(model, build_graph(model, job), random, job);
    ++finite;
  }
  EXPECT_GT(finite, count / 2);
}

Formula::NodeId add_random_ctl(Formula& formula, const Outline& outline, Random& random,
                               unsigned depth) {
  const auto operand = [&] { return add_random_ctl(formula, outline, random, depth - 1); };
  const auto one_of = [&](const auto& list) -> std::uint32_t { return random.below(list.size()); };
  const Paths paths = random.below(2) == 0 ? Paths::some : Paths::all;
  const std::size_t kind = random.below(depth == 0 ? 6 : 20);
  if (kind >= 18) return formula.next(paths, operand());
  if (kind >= 15) return formula.finally(paths, operand());
  if (kind >= 12) return formula.globally(paths, operand());
  if (kind >= 10) return formula.negation(operand());
  if (kind >= 6) {
    const Formula::NodeId first = operand(), second = operand();
    return kind == 6   ? formula.all_of({first, second})
           : kind == 7 ? formula.any_of({first, second})
                       : formula.until(paths, first, second);
  }
  if (kind == 0) return formula.add({Formula::Op::deadlock});
  if (kind == 1 && !outline.transitions.empty())
    return formula.add({.op = Formula::Op::enabled, .transitions = {one_of(outline.transitions)}});
  return formula.compare(tokens_on({one_of(outline.parts)}), static_cast<Relation>(random.below(6)),
                         {.constant = 1});
}

Formula random_ctl(const Model& model, Random& random) {
  Formula formula;
  add_random_ctl(formula, model.outline(), random, 3);
  return formula;
}

TEST(Diagrams, CountWhatTheSearchLists) {
  for_finite_nets(400, [](const ModelPtr& model, const Graph& /*graph*/, Random&, Job& job) {
    const Census listed(explore(model, job)), counted = count_on_diagrams(*model, job);
    EXPECT_EQ(counted.states, listed.states);
    EXPECT_EQ(counted.edges, listed.edges);
    EXPECT_EQ(counted.deadlocks, listed.deadlocks);
    EXPECT_EQ(counted.most_in_place, listed.most_in_place);
    EXPECT_EQ(counted.most_per_marking, listed.most_per_marking);
  });
}

TEST(Diagrams, GiveTheReportOfTheGraph) {
  for_finite_nets(150, [](const ModelPtr& model, const Graph& graph, Random&, Job& job) {
    const Report listed = make_report(graph, job);
    const DiagramReport drawn = make_diagram_report(*model, count_on_diagrams(*model, job), job);
    EXPECT_EQ(drawn.home_states, std::to_string(listed.home_states.size()));
    EXPECT_EQ(drawn.dead_transitions, listed.dead_transitions);
    EXPECT_EQ(drawn.live_transitions, listed.live_transitions);
    for (std::size_t part = 0; part < listed.bounds.size(); ++part) {
      const TokenRange range = drawn.bounds ? (*drawn.bounds)[part].tokens : TokenRange{1, 0};
      EXPECT_EQ(range.lower, listed.bounds[part].tokens.lower);
      EXPECT_EQ(range.upper, listed.bounds[part].tokens.upper);
    }
  });
}

// The small budgets break every operation off many times.
TEST(Diagrams, DecideGoalsAndCtlAsTheGraphDoes) {
  for_finite_nets(150, [](const ModelPtr& model, const Graph& graph, Random& random, Job& job) {
    const auto net = model->plain_net(job);
    diagrams::ReachableSet reachable(*net);
    while (!reachable.advance(100'000, job)) ASSERT_FALSE(reachable.given_up());
    diagrams::DiagramQueries queries(*net->rules, reachable.diagram());

    const ListedMarkings listed(*net->rules);
    for (const Formula& goal : random_goals(*net->rules, random, 2)) {
      diagrams::DiagramGoal asked(queries, goal);
      NetProof proof;
      for (Work work = 500; asked.advance(proof, work, job);) work += proof.is_reached ? work : 0;
      if (proof.method.empty()) continue;  // a factor is no whole number
      const double best = listed.best(goal).first;
      EXPECT_EQ(proof.ceiling.value_or(1), best);
      EXPECT_EQ(proof.run ? value_after(*net->rules, goal, *proof.run) : kUnmet, best);
    }

    CtlChecker checker(graph, job);
    for (int i = 0; i < 6; ++i) {
      const Formula formula = random_ctl(*model, random);
      diagrams::DiagramCheck check(
          queries, NetTranslator(*model, *net).translate(formula).value_or(Formula()));
      bool holds = false;
      std::optional<diagrams::RuleWitness> witness;
      for (Work work = 500;
           !check.forest().run(work, job, [&] { holds = check.holds_initially(); });)
        work += work / 8;
      check.forest().run(diagrams::kAllWork, job, [&] { witness = check.witness(); });
      const Labelling labelling = checker.check(formula);
      EXPECT_EQ(holds, labelling.holds());
      EXPECT_TRUE(!witness ||
                  value_after(*net->rules, goal_of({Formula::Op::deadlock}), witness->run));
    }
  });
}

TEST(OnTheFly, ALocalSearchAndASimplerFormulaGiveTheGraphsVerdict) {
  for_finite_nets(120, [](const ModelPtr& model, const Graph& graph, Random& random, Job& job) {
    CtlChecker checker(graph, job);
    const auto is_never_met = [&](const Formula& condition) {
      return checker.check(condition).states().members().empty();
    };
    for (int i = 0; i < 6; ++i) {
      const Formula formula = random_ctl(*model, random);
      const Labelling labelling = checker.check(formula);
      ExploredPart part(model);
      EXPECT_EQ(search_locally(formula, part, 100'000'000, job), labelling.holds());
      EXPECT_EQ(checker.check(simplified(formula, is_never_met)).states().members(),
                labelling.states().members());
    }
  });
}

}  // namespace
}  // namespace trawl::test
