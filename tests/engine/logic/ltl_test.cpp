#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "engine/logic/early/early_answers.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"
#include "tests/engine/logic/ltl_oracle.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

// A random machine. Two of three have fair inputs.
class LtlTrial {
 public:
  explicit LtlTrial(std::uint64_t seed)
      : random(seed),
        arcs(random_arcs(seed, 2 + seed % 4, 3 + seed % 7)),
        model(machine_of(arcs, Transitions::by_input)),
        vocabulary(model->outline()),
        oracle(fair_oracle(seed % 3 != 0)) {}

  PlainLtl formula() {
    PlainLtl plain;
    plain.grow(arcs, random, 1 + static_cast<int>(random() % 4));
    return plain;
  }

  bool holds(const PlainLtl& plain) const {
    return !oracle.has_path(plain, false, {oracle.start()});
  }

  // It must be a path of the machine, and either a fair one that breaks the formula or a beginning
  // after which no path satisfies it.
  void judge(const PlainLtl& plain, const Answer& answer) const {
    std::vector<Position> path{oracle.start()};
    const Trace trace = answer.trace.value_or(Trace());
    for (const Trace::Move& move : trace.moves) {
      ASSERT_TRUE(oracle.after(path.back()).contains({move.state, move.input}));
      path.push_back({move.state, move.input});
    }
    if (!trace.loop_start) {
      EXPECT_FALSE(oracle.has_path(plain, true, path));
      return;
    }
    ASSERT_LT(*trace.loop_start, trace.moves.size());
    EXPECT_EQ(path[*trace.loop_start].state, path.back().state);
    EXPECT_TRUE(oracle.is_fair({path.begin() + *trace.loop_start + 1, path.end()}));
    EXPECT_FALSE(oracle.holds_on(plain, path, *trace.loop_start + 1));
  }

  std::mt19937_64 random;
  std::vector<Arc> arcs;
  ModelPtr model;
  Vocabulary vocabulary;
  LtlOracle oracle;

 private:
  LtlOracle fair_oracle(bool has_fairness) {
    std::set<std::string> weak, strong;
    FairnessConstraints fairness;
    for (const Transition& transition : model->outline().transitions) {
      const auto kind = has_fairness ? random() % 3 : 0;
      if (kind == 0) continue;
      (kind == 1 ? weak : strong).insert(transition.name);
      (kind == 1 ? fairness.weak : fairness.strong)
          .push_back(vocabulary.actions(transition.name)[0]);
    }
    vocabulary.assume(fairness);
    return {arcs, weak, strong};
  }
};

Answer ltl_answer(const ModelPtr& model, const Formula& formula, unsigned threads = 1) {
  Job job({.threads = threads});
  return check(model, {{"", formula}}, job).list[0];
}

TEST(Ltl, AgreesWithTheDefinitionAndItsCounterexamplesAreReal) {
  int held = 0, lassos = 0, finite = 0;
  for (std::uint64_t seed = 0; seed < scaled(150); ++seed) {
    LtlTrial trial(seed);
    for (int round = 0; round < 6; ++round) {
      const PlainLtl plain = trial.formula();
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, plain.text()));
      const Answer answer = ltl_answer(trial.model, parse_ltl(plain.text(), trial.vocabulary));
      ASSERT_EQ(answer.holds, trial.holds(plain));
      if (answer.holds == false) trial.judge(plain, answer);
      ++(answer.holds == true ? held : answer.trace && answer.trace->loop_start ? lassos : finite);
    }
  }
  EXPECT_GT(std::min({held, lassos, finite}), scaled(50));
}

TEST(Ltl, NoAnswerFromAPartOfTheModelIsWrong) {
  int answered = 0, open = 0;
  for (std::uint64_t seed = 200; seed < 280; ++seed) {
    LtlTrial trial(seed);
    for (const std::uint64_t states : {2, 4, 8, 16}) {
      const PlainLtl plain = trial.formula();
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, plain.text()));
      const Formula formula = parse_ltl(plain.text(), trial.vocabulary);
      Answer answer;
      Job job({.threads = 1, .max_states = states});
      EarlyAnswers(trial.model, {{&formula, &answer}}, job).search_on();
      ++(answer.holds ? answered : open);
      if (!answer.holds) continue;
      ASSERT_EQ(answer.holds, trial.holds(plain));
      if (answer.holds == false) trial.judge(plain, answer);
    }
  }
  EXPECT_GT(answered, 150);
  EXPECT_GT(open, 10);
}

TEST(Ltl, AnExactVerdictOnARestrictedModelIsThatOfTheWhole) {
  int exact = 0, within = 0;
  for (std::uint64_t seed = 300; seed < 380; ++seed) {
    LtlTrial trial(seed);
    const Restrictions restrictions = seed % 2 == 0
                                          ? Restrictions{.disabled = {trial.arcs.back().input}}
                                          : Restrictions{.max_depth = 1 + seed % 3};
    const ModelPtr model = restricted(trial.model, restrictions);
    for (int round = 0; round < 4; ++round) {
      const PlainLtl plain = trial.formula();
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, plain.text()));
      const Answer answer = ltl_answer(model, parse_ltl(plain.text(), trial.vocabulary));
      if (!answer.holds) continue;
      ++(answer.exact ? exact : within);
      EXPECT_EQ(answer.holds, !answer.exact || trial.holds(plain));
      if (answer.holds == false) trial.judge(plain, answer);
    }
  }
  EXPECT_GT(std::min(exact, within), 20);
}

// Each of these CTL formulas says the same as its LTL formula, whose parts are given.
TEST(Fairness, CtlAgreesWithTheDefinition) {
  int held = 0, lassos = 0;
  for (std::uint64_t seed = 400; seed < 600; ++seed) {
    LtlTrial trial(seed);
    PlainLtl atoms;
    atoms.grow(trial.arcs, trial.random, 0);
    atoms.grow(trial.arcs, trial.random, 0);
    const std::vector<std::pair<const char*, std::vector<PlainLtl::Part>>> pairs{
        {"AG ({} -> AF {})", {{'F', 1, 1}, {'>', 0, 2}, {'G', 3, 3}}},
        {"A[{} U {}]", {{'U', 0, 1}}}};
    const auto& [pattern, parts] = pairs[seed % 2];
    PlainLtl plain = atoms;
    plain.parts.insert(plain.parts.end(), parts.begin(), parts.end());
    const std::string text = fmt::format(fmt::runtime(pattern), atoms.parts[0].text, atoms.text());
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, text));
    const Answer answer = ltl_answer(trial.model, parse_formula(text, trial.vocabulary));
    ASSERT_EQ(answer.holds, trial.holds(plain));
    if (answer.holds == false) trial.judge(plain, answer);
    held += answer.holds == true ? 1 : 0;
    lassos += answer.trace && answer.trace->loop_start ? 1 : 0;
  }
  EXPECT_GT(std::min(held, lassos), 20);
}

TEST(Fairness, StrongIsNeededForWhatIsEnabledOnlyNowAndThen) {
  const ModelPtr model =
      machine_of({{"wait", "poll", "ready"}, {"ready", "skip", "wait"}, {"ready", "go", "done"}},
                 Transitions::by_input);
  for (const bool strong : {false, true}) {
    Vocabulary vocabulary(model->outline());
    const std::vector<Action> go = vocabulary.actions("go");
    vocabulary.assume(strong ? FairnessConstraints{.strong = go} : FairnessConstraints{.weak = go});
    EXPECT_EQ(ltl_answer(model, parse_ltl("F done", vocabulary)).holds, strong);
    EXPECT_EQ(ltl_answer(model, parse_formula("AF done", vocabulary)).holds, strong);
  }
}

TEST(Fairness, NothingHoldsIfARestrictionLeavesNoFairPath) {
  const ModelPtr model = restricted(
      machine_of({{"alarm", "press", "alarm"}, {"alarm", "ack", "idle"}}, Transitions::by_input),
      {.disabled = {"ack"}});
  Vocabulary vocabulary(model->outline());
  vocabulary.assume({.weak = vocabulary.actions("ack")});
  for (const Formula& formula :
       {parse_ltl("F idle", vocabulary), parse_formula("AF idle", vocabulary)}) {
    const Answer answer = ltl_answer(model, formula);
    EXPECT_FALSE(answer.known());
    EXPECT_THAT(answer.method, testing::EndsWith("'ack' is fair"));
  }
}

TEST(Ltl, FindsTheSameShortLassoInAHugeModelOnAnyNumberOfThreads) {
  const ModelPtr model = counters(40, 3);
  Vocabulary vocabulary(model->outline());
  const Formula formula = parse_ltl("G (fired(up7) -> F fired(up9))", vocabulary);
  const Answer answer = ltl_answer(model, formula);
  EXPECT_EQ(answer.holds, false);
  const Trace trace = answer.trace.value_or(Trace());
  EXPECT_TRUE(trace.loop_start.has_value());
  EXPECT_LE(trace.moves.size(), 8);
  EXPECT_EQ(ltl_answer(model, formula, 3), answer);
}

TEST(Ltl, AutomataOfCommonFormulasAreSmall) {
  const ModelPtr model = machine_of({{"p", "a", "q"}, {"q", "a", "r"}, {"r", "a", "s"}});
  Vocabulary vocabulary(model->outline());
  for (const auto& [text, states] : std::vector<std::pair<const char*, unsigned>>{
           {"G (p -> F q)", 2}, {"F G p", 1}, {"G F p & G F q & G F r -> G F s", 2}}) {
    const Formula formula = parse_ltl(text, vocabulary);
    const Formula::Node& some_path = formula[formula[formula.root()].operands[0]];
    EXPECT_EQ(Automaton(formula, some_path.operands[0]).size(), states) << text;
  }
}

}  // namespace
}  // namespace trawl::test
