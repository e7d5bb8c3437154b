#include <gmock/gmock.h>

#include "engine/models/coloured/model.hpp"
#include "engine/mutation/campaign/improve.hpp"
#include "engine/mutation/campaign/kill_matrix.hpp"
#include "engine/mutation/operators/rewrites.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "formats/load.hpp"
#include "tests/engine/mutation/naive_mutation.hpp"
#include "tests/engine/mutation/random_models.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/files.hpp"

namespace trawl::mutation {
namespace {

using testing::ElementsAre;

struct Trial {
  explicit Trial(const ModelPtr& model, const Selection& selection = {},
                 JobOptions options = {.threads = 2})
      : job(std::move(options)),
        subject(make_subject(model, job)),
        population(*subject, selection, job),
        campaign{*subject, population, job} {}

  Counts counts(const Suite& suite) { return campaign.run(Traces(*subject, suite, job)).total; }

  Job job;
  std::unique_ptr<Subject> subject;
  Population population;
  Campaign campaign;
};

// Adds the fates that it has confirmed to `seen`.
void expect_as_oracle(const ModelPtr& model, const Selection& selection, std::uint32_t seed,
                      Counts& seen) {
  constexpr std::size_t kMostPairs = 400;
  Trial trial(model, selection, {.threads = 1 + seed % 3, .seed = seed, .max_states = kMostPairs});
  if (!trial.subject->reference().whole) return;
  std::mt19937 random(seed);
  test::NamedModel original(model);
  const Suite suite = test::random_suite(original, random, 1 + seed % 4, 12);
  const Traces traces(*trial.subject, suite, trial.job);
  Judge judge(*trial.subject, trial.job);
  const auto check = [&](const Row& row) {
    SCOPED_TRACE(name_of(*trial.subject, row.changes) + ", " +
                 trial.subject->describe(row.changes[0]).text);
    ModelPtr built;
    try {
      built = trial.subject->build(row.changes);
    } catch (const InputError&) {
      EXPECT_EQ(row.killers.size(), traces.runs());
      return;
    }
    const test::NaiveVerdict naive = test::naive_verdict(original, built, suite, kMostPairs);
    EXPECT_THAT(naive.killers, testing::ElementsAreArray(row.killers));
    if (naive.fate == Fate::undecided && row.fate != Fate::undecided) return;
    EXPECT_EQ(row.fate, naive.fate);
    ++seen.by_fate[static_cast<int>(row.fate)];
    if (judge.decide(row.changes, traces) != Fate::alive) return;
    EXPECT_EQ(judge.checker.witness().size(), naive.shortest);
  };
  const auto take = [&](const Row& row) {
    check(row);
    return false;
  };
  const Counts before = trial.campaign.run(traces, {.enough = every_test, .on_row = take}).total;

  const Suite stronger = strengthened(trial.campaign, suite);
  const std::vector<TestRun> runs = replay(model, stronger, {}, trial.job).runs;
  for (std::size_t test = 0; test < runs.size(); ++test) {
    EXPECT_FALSE(runs[test].failed());
    if (stronger.test(test).empty()) continue;
    EXPECT_EQ(stronger.texts_of(stronger.test(test).back()).state.value_or(runs[test].state),
              runs[test].state);
  }
  const Counts after = trial.counts(stronger);
  EXPECT_EQ(after[Fate::alive], 0);
  EXPECT_EQ(after[Fate::equivalent], before[Fate::equivalent]);
  const Suite smaller =
      shrunken(trial.campaign, stronger, Traces(*trial.subject, stronger, trial.job));
  EXPECT_EQ(trial.counts(smaller).by_fate, after.by_fate);
}

void expect_each_decided_fate(const Counts& seen) {
  for (const Fate fate : {Fate::killed, Fate::equivalent, Fate::alive}) {
    EXPECT_GT(seen[fate], 10) << fate_name(fate);
  }
}

TEST(Mutation, MachinesAgreeWithTheOracle) {
  Counts seen;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const ModelPtr model = make_model(test::random_machine(random, 1 + seed % 6, seed % 5 / 3 * 3));
    expect_as_oracle(model, {}, seed, seen);
    expect_as_oracle(model, {.sample = 100, .order = 2 + seed % 2}, seed, seen);
  }
  expect_each_decided_fate(seen);
}

TEST(Mutation, PlainNetsAgreeWithTheOracle) {
  Counts seen;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Selection selection = seed % 4 == 0 ? Selection{.sample = 50, .order = 2} : Selection();
    expect_as_oracle(petri::make_model(test::random_bounded_net(random)), selection, seed, seen);
  }
  expect_each_decided_fate(seen);
  EXPECT_GT(seen[Fate::undecided], 0);
}

TEST(Mutation, MarkingsOnBothSidesOf256TokensAgreeWithTheOracle) {
  using enum petri::ArcKind;
  petri::Net net{.places = {{.name = "a", .tokens = 255}, {.name = "b", .tokens = 2}}};
  net.transitions = {{.name = "up", .arcs = {{1, input, 1}, {0, output, 1}}},
                     {.name = "down", .arcs = {{0, input, 256}, {0, output, 255}, {1, output, 1}}}};
  Counts seen;
  expect_as_oracle(petri::make_model(std::move(net)), {}, 1, seen);
  EXPECT_GT(seen[Fate::killed], 10);
}

TEST(Mutation, ColouredNetsAgreeWithTheOracle) {
  Counts seen;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    const std::string lines = test::random_coloured_net(seed);
    SCOPED_TRACE(lines);
    expect_as_oracle(coloured::make_model(test::coloured_net(lines)),
                     {.sample = 40, .order = 1 + seed % 4 / 3}, seed, seen);
  }
  expect_each_decided_fate(seen);
}

TEST(Mutation, ChartsAgreeWithTheOracle) {
  Counts seen;
  for (const char* file :
       {"data/microwave.scxml", "data/cash_machine.json", "data/repair_shop.pcml"}) {
    SCOPED_TRACE(file);
    const ModelPtr model = load_model(test::source_file(file));
    expect_as_oracle(model, {.sample = 200}, 1, seen);
    expect_as_oracle(model, {.sample = 60, .order = 3}, 2, seen);
    expect_as_oracle(model, {.operators = {"add-state"}, .sample = 20, .order = 3}, 3, seen);
  }
  EXPECT_GT(seen[Fate::killed], 10);
  EXPECT_GT(seen[Fate::alive], 10);
}

TEST(Mutation, LittleOfAnUnboundedNetIsExplored) {
  petri::Net net{.places = {{.name = "heap"}}};
  net.transitions = {{.name = "add", .arcs = {{0, petri::ArcKind::output, 1}}}};
  const Trial trial(petri::make_model(std::move(net)));
  EXPECT_FALSE(trial.subject->reference().whole);
  EXPECT_EQ(trial.subject->reference().size(), 100'001);
}

Machine door() {
  return {{"shut", "open"},
          {"push", "pull"},
          {"creak", "bang"},
          {{0, 0, 0, 1}, {1, 1, 1, 0}, {1, 0, 0, 1}}};
}

std::vector<std::string> changes_by(const ModelPtr& model, const std::string& op) {
  Trial trial(model, {.operators = {op}});
  std::vector<std::string> texts;
  std::vector<Change> changes;
  for (std::uint64_t rank = 0; rank < trial.population.ranks(); ++rank) {
    trial.population.changes_at(rank, changes);
    texts.push_back(trial.subject->describe(changes[0]).text);
  }
  return texts;
}

TEST(Mutation, MachineOperatorsMakeOneMutantForEachChoice) {
  const ModelPtr model = make_model(door());
  EXPECT_THAT(changes_by(model, "invert-arc"),
              ElementsAre("shut -push/creak-> open becomes open -push/creak-> shut",
                          "open -pull/bang-> shut becomes shut -pull/bang-> open"));
  EXPECT_THAT(changes_by(model, "insert-arc"),
              ElementsAre("shut -pull-> shut is inserted", "shut -pull-> open is inserted"));
  EXPECT_EQ(changes_by(model, "change-output")[1],
            "open -pull/bang-> shut becomes open -pull/creak-> shut");
  EXPECT_EQ(changes_by(model, "change-target")[2],
            "open -push/creak-> open becomes open -push/creak-> shut");
  EXPECT_EQ(changes_by(model, "change-input")[0],
            "shut -push/creak-> open becomes shut -pull/creak-> open");
  EXPECT_EQ(
      changes_by(model, "add-state")[0],
      "shut -push/creak-> open leads to a copy, in which open -pull/bang-> shut gives 'creak'");
  const Trial trial(model);
  std::vector<std::uint64_t> counts;
  for (const Operator& op : trial.subject->operators()) counts.push_back(op.changes);
  EXPECT_THAT(counts, ElementsAre(3, 2, 2, 2, 3, 3, 3, 5));
}

TEST(Mutation, InscriptionsChangeOnePieceAtATime) {
  const ModelPtr net = coloured::make_model(test::coloured_net(
      "colset N = int;\nvar n : N;\nplace A : N = 7\n"
      "transition T\nguard [n > 0, (n, 1) <> (2, 1)]\ntake A n\ngive A n div 2\n"));
  EXPECT_THAT(
      changes_by(net, "drop-guard"),
      ElementsAre("T: the guard 'n > 0' is dropped", "T: the guard '(n, 1) <> (2, 1)' is dropped"));
  EXPECT_THAT(changes_by(net, "change-operator"),
              ElementsAre("T: in the arc to A, 'n div 2' becomes 'n * 2'"));
  // Without its input arc, nothing binds n.
  EXPECT_THAT(changes_by(net, "omit-arc"), ElementsAre("T: the arc to A is omitted"));

  NamedConstants constants;
  add_ml_constants("colset C = with red | blue; val top = 9;", constants);
  EXPECT_THAT(ml_rewrites("(blue,top,x=0,\"1\",1.5)", Rewrite::constant, constants),
              ElementsAre("(red,top,x=0,\"1\",1.5)", "(blue,(top + 1),x=0,\"1\",1.5)",
                          "(blue,(top - 1),x=0,\"1\",1.5)", "(blue,top,x=1,\"1\",1.5)",
                          "(blue,top,x= ~1,\"1\",1.5)", "(blue,top,x=0,\"1\",2.5)",
                          "(blue,top,x=0,\"1\",0.5)"));
  EXPECT_THAT(script_rewrites("s = '+'; n += 2 * m", Rewrite::operation),
              ElementsAre("s = '+'; n -= 2 * m", "s = '+'; n += 2 + m"));
}

TEST(Mutation, ASampleHasNoRepeatsAndFollowsTheSeed) {
  std::mt19937 random(3);
  const ModelPtr model = make_model(test::random_machine(random, 4, 0));
  const auto names = [&](std::uint64_t sample, std::uint64_t order, std::uint64_t seed) {
    const Trial trial(model, {.sample = sample, .order = order}, {.seed = seed});
    std::set<std::string> distinct;
    std::vector<Change> changes;
    for (std::uint64_t rank = 0; rank < trial.population.ranks(); ++rank) {
      if (trial.population.changes_at(rank, changes))
        distinct.insert(name_of(*trial.subject, changes));
    }
    return distinct;
  };
  for (const std::uint64_t order : {1, 2}) {
    const std::set<std::string> all = names(0, order, 1);
    EXPECT_EQ(names(all.size() - 1, order, 1).size(), all.size() - 1);
    EXPECT_TRUE(std::ranges::includes(all, names(40, order, 1)));
    EXPECT_NE(names(40, order, 1), names(40, order, 2));
  }
}

TEST(Mutation, TheIntervalOfASampleHoldsTheTrueScore) {
  std::mt19937 random(8);
  const ModelPtr model = make_model(test::random_machine(random, 30, 0));
  test::NamedModel named(model);
  const Suite suite = test::random_suite(named, random, 10, 20);
  const double score = Trial(model).counts(suite).score();
  int held = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto [low, high] =
        Trial(model, {.sample = 200}, {.threads = 1, .seed = seed}).counts(suite).interval();
    held += low <= score && score <= high ? 1 : 0;
    EXPECT_LT(high - low, 0.16);
  }
  EXPECT_GE(held, 88);
}

TEST(Mutation, RangesMergeIntoTheWhole) {
  std::mt19937 random(4);
  const ModelPtr model = make_model(test::random_machine(random, 6, 1));
  test::NamedModel named(model);
  const Suite suite = test::random_suite(named, random, 4, 8);
  Trial trial(model);
  const Traces traces(*trial.subject, suite, trial.job);
  const CampaignOptions options{.enough = every_test, .listed = 5};
  Tally first, rest;
  trial.campaign.fold(traces, options, 0, 31, first);
  trial.campaign.fold(traces, options, 31, trial.population.ranks(), rest);
  rest.merge(first);
  EXPECT_TRUE(rest == trial.campaign.run(traces, options));

  const KillMatrix matrix = kill_matrix(model, suite, {}, trial.job);
  std::uint64_t kills = 0;
  for (const auto& killed : matrix.kills) kills += killed.size();
  EXPECT_EQ(matrix.mutants * suite.size() - kills, rest.total.passed_runs);
}

}  // namespace
}  // namespace trawl::mutation
