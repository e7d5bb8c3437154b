#include "engine/logic/ctl.hpp"

#include <random>

#include <gtest/gtest.h>

#include "engine/graph/components.hpp"
#include "engine/logic/check.hpp"
#include "engine/logic/safety.hpp"
#include "engine/models/coloured/model.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/graphs.hpp"

namespace trawl::test {
namespace {

using Truth = std::vector<bool>;

// Builds a random formula, and beside each node its states, by iterating the textbook's equations.
struct RandomFormula {
  struct Piece {
    Formula::NodeId node;
    Truth truth;
  };

  Truth where(const StateTest& test) const {
    Truth truth(graph.state_count());
    for (StateId state = 0; state < truth.size(); ++state) truth[state] = test(state);
    return truth;
  }

  bool next_in(Paths paths, const Truth& set, StateId state) const {
    const auto inside = [&](StateId next) { return set[next]; };
    return paths == Paths::all ? std::ranges::all_of(graph.successors(state), inside)
                               : std::ranges::any_of(graph.successors(state), inside);
  }

  // A weak until may go on for ever, or end in a dead state, without meeting b.
  Truth until(Paths paths, const Truth& a, const Truth& b, bool weak) const {
    Truth truth(graph.state_count(), weak);
    for (StateId round = 0; round <= graph.state_count(); ++round) {
      truth = where([&](StateId at) {
        return b[at] || (a[at] && (graph.edges(at).empty() ? weak : next_in(paths, truth, at)));
      });
    }
    return truth;
  }

  Piece atom() {
    if (random() % 4 == 0) {
      return {formula.add({Formula::Op::deadlock}),
              where([&](StateId at) { return graph.edges(at).empty(); })};
    }
    if (random() % 3 == 0) {
      return {formula.add({.op = Formula::Op::enabled, .text = "a"}), where([&](StateId at) {
                bool any = false;
                for (const EdgeId edge : graph.edges(at)) any |= graph.step_of(edge).input == "a";
                return any;
              })};
    }
    Sum active;
    Truth truth(graph.state_count());
    for (std::uint32_t part = 0; part < graph.outline().parts.size(); ++part) {
      const StateId state = state_named(graph, graph.outline().parts[part].name);
      if (random() % 2 == 0 || state == kNoState) continue;
      active.terms.push_back({1, {.part = part}});
      truth[state] = true;
    }
    return {formula.compare(active, Relation::at_least, {.constant = 1}), truth};
  }

  Piece piece(int depth) {
    if (depth == 0) return atom();
    const Piece a = piece(depth - 1);
    const Paths paths = random() % 2 == 0 ? Paths::some : Paths::all;
    const Truth all(graph.state_count(), true), none(graph.state_count());
    const auto choice = random() % 9;
    if (choice == 0)
      return {formula.negation(a.node), where([&](StateId at) { return !a.truth[at]; })};
    if (choice == 1) {
      return {formula.next(paths, a.node),
              where([&](StateId at) { return next_in(paths, a.truth, at); })};
    }
    if (choice == 2) return {formula.finally(paths, a.node), until(paths, all, a.truth, false)};
    if (choice == 3) return {formula.globally(paths, a.node), until(paths, a.truth, none, true)};
    const Piece b = piece(depth - 1);
    if (choice == 4)
      return {formula.until(paths, a.node, b.node), until(paths, a.truth, b.truth, false)};
    if (choice == 5)
      return {formula.weak_until(paths, a.node, b.node), until(paths, a.truth, b.truth, true)};
    if (choice == 6) {
      return {formula.equivalence(a.node, b.node),
              where([&](StateId at) { return a.truth[at] == b.truth[at]; })};
    }
    if (choice == 7)
      return {formula.all_of({a.node, b.node}),
              where([&](StateId at) { return a.truth[at] && b.truth[at]; })};
    return {formula.any_of({a.node, b.node}),
            where([&](StateId at) { return a.truth[at] || b.truth[at]; })};
  }

  const Graph& graph;
  std::mt19937_64 random;
  Formula formula = {};
};

// The states along the witness, which must be a path, and a lasso if it says so.
std::vector<StateId> states_along(const Graph& graph, const Witness& witness) {
  std::vector states{kInitialState};
  for (const EdgeId edge : witness.path) {
    EXPECT_EQ(graph.source(edge), states.back());
    states.push_back(graph.target(edge));
  }
  EXPECT_EQ(states[witness.loop_start.value_or(witness.path.size())], states.back());
  return states;
}

TEST(Ctl, AgreesWithTheFixedPointEquationsAndWithTheSafetySearch) {
  Job job({.threads = 1});
  int searched = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::size_t states = seed % 10 == 0 ? 90 : 12;
    const ModelPtr model = machine_of(random_arcs(seed, states, states * (2 + seed % 4) / 2));
    const Graph graph = graph_of(model);
    CtlChecker checker(graph, job);
    for (int round = 0; round < 12; ++round) {
      RandomFormula drawn{graph, std::mt19937_64(seed * 100 + round)};
      const Truth expected = drawn.piece(round % 4).truth;
      const Labelling labelling = checker.check(drawn.formula);
      ASSERT_EQ(drawn.where([&](StateId at) { return labelling.holds(at); }), expected) << seed;
      const std::optional<Witness> witness = checker.witness(labelling);
      if (witness) states_along(graph, *witness);
      if (!is_safety_question(drawn.formula)) continue;
      const Answer answer = check(model, {{"", drawn.formula}}, job).list[0];
      ASSERT_EQ(answer.holds, expected[0]) << seed;
      if (round % 4 == 1 && witness) {
        EXPECT_EQ(answer.trace.value_or(Trace{}).moves.size(), witness->path.size());
      }
      ++searched;
    }
  }
  EXPECT_GT(searched, 500);
}

// A path whose states are numbered in a zigzag, so that no sweep gets far along it.
TEST(Ctl, FollowsEdgesBackwardsWhereSweepsGiveUp) {
  constexpr int kLength = 400;
  const auto name = [](int i) { return std::to_string(i); };
  std::vector<Arc> arcs;
  for (const int parity : {0, 1}) {
    for (int i = parity; i < kLength; i += 2) arcs.push_back({"fan", "b", name(i)});
  }
  for (int i = 0; i < kLength; ++i) arcs.push_back({name(i), "a", name(i + 1)});
  arcs.push_back({name(kLength), "b", "fan"});
  const Graph graph = graph_of(arcs);
  Job job;
  EXPECT_EQ(Components(graph, job).count(), 1);
  const auto count = [&](Formula::NodeId (Formula::*op)(Paths, Formula::NodeId, Deadline),
                         Formula::Node atom) {
    Formula formula;
    (formula.*op)(Paths::some, formula.add(std::move(atom)), {});
    return CtlChecker(graph, job).check(formula).states().members().size();
  };
  EXPECT_EQ(count(&Formula::finally, {Formula::Op::initial}), kLength + 2);
  EXPECT_EQ(count(&Formula::globally, {.op = Formula::Op::enabled, .text = "a"}), 0);
}

TEST(Check, RefusesAMistypedTokenThatNoStateCouldHold) {
  const ModelPtr model = coloured::make_model(coloured_net(
      "colset Why = with empty_tank | occlusion; colset S = union running + halted : Why; \n"
      "place Pump : S = halted occlusion"));
  Job job({.threads = 1});
  const auto ever_holds = [&](const char* token) {
    Formula formula;
    const Sum tokens{{{1, {Quantity::Kind::tokens_of_value, 0, token}}}};
    formula.finally(Paths::some, formula.compare(tokens, Relation::greater, {}));
    return check(model, {{"", formula}}, job).list[0].holds;
  };
  EXPECT_EQ(ever_holds("halted(occlusion)"), true);
  EXPECT_EQ(ever_holds("running"), false);
  EXPECT_THROW(ever_holds("halted(oclusion)"), InputError);
}

TEST(Ctl, AWitnessOfEGStaysInsideForEverOrEndsDead) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Graph graph = graph_of(random_arcs(seed, 10, 25));
    RandomFormula drawn{graph, std::mt19937_64(seed)};
    const RandomFormula::Piece inner = drawn.atom();
    drawn.formula.globally(Paths::some, inner.node);
    CtlChecker checker(graph, job);
    const Labelling labelling = checker.check(drawn.formula);
    const std::optional<Witness> witness = checker.witness(labelling);
    ASSERT_EQ(witness.has_value(), labelling.holds());
    if (!witness) continue;
    const std::vector<StateId> states = states_along(graph, *witness);
    for (const StateId state : states) EXPECT_TRUE(inner.truth[state]);
    EXPECT_NE(witness->loop_start.has_value(), graph.edges(states.back()).empty());
  }
}

}  // namespace
}  // namespace trawl::test
