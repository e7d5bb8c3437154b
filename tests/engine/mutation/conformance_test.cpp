// `replay`, `run` and `mutate` must agree with each other, and with the oracle, on what a model
// with marks allows.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/graph/build.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/mutation/campaign/improve.hpp"
#include "engine/online/campaign.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "engine/testing/generate.hpp"
#include "formats/load.hpp"
#include "tests/engine/mutation/plain_tester.hpp"
#include "tests/engine/mutation/random_models.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::mutation {
namespace {

using test::Observations;
using test::PlainTester;

ModelPtr random_marked_machine(std::mt19937& random) {
  Machine machine{.inputs = {"t0", "t1", "t2", "t3", "t5"}, .outputs = {""}};
  const std::uint32_t states = 3 + random() % 4;
  for (std::uint32_t state = 0; state < states; ++state) {
    machine.states.push_back(fmt::format("s{}", state));
    for (std::uint32_t arcs = 1 + random() % 3; arcs > 0; --arcs) {
      const std::uint32_t input = std::array{0, 0, 2, 2, 1, 4, 3, 3}[random() % 8];
      machine.arcs.push_back({state, input, 0, static_cast<std::uint32_t>(random() % states)});
    }
  }
  // Each input has an arc, which tells a mutant the input's role.
  for (std::uint32_t input = 0; input < machine.inputs.size(); ++input) {
    if (std::ranges::count(machine.arcs, input, &Machine::Arc::input) > 0) continue;
    machine.arcs.push_back({states - 1, input, 0, static_cast<std::uint32_t>(random() % states)});
  }
  return make_model(std::move(machine));
}

// Two regions that share a counter.
ModelPtr random_marked_chart(std::mt19937& random) {
  std::string regions;
  for (const char region : {'a', 'b'}) {
    regions += fmt::format("<state id='{}'>", region);
    for (int state = 0; state < 2; ++state) {
      regions += fmt::format("<state id='{}{}'>", region, state);
      for (int arcs = 1 + random() % 2; arcs > 0; --arcs) {
        const auto event = random() % 4, target = random() % 2, extra = random() % 4;
        regions += fmt::format("<transition event='t{}' target='{}{}' {}>{}</transition>", event,
                               region, target, extra == 0 ? "cond='n == 1'" : "",
                               extra == 1 ? "<assign location='n' expr='n == 0 ? 1 : 0'/>" : "");
      }
      regions += "</state>";
    }
    regions += "</state>";
  }
  const test::Scratch folder;
  return load_model(
      folder.write("chart.scxml",
                   "<scxml datamodel='ecmascript'><datamodel><data id='n' expr='0'/></datamodel>"
                   "<parallel id='p'>" +
                       regions + "</parallel></scxml>"));
}

ModelPtr random_marked_model(std::uint32_t kind, std::uint32_t seed) {
  std::mt19937 random(seed);
  switch (kind) {
    case 0:
      return petri::make_model(test::random_bounded_net(random));
    case 1:
      return coloured::make_model(test::coloured_net(test::random_coloured_net(seed)));
    case 2:
      return random_marked_machine(random);
    default:
      return random_marked_chart(random);
  }
}

bool suits_the_oracle(const ModelPtr& model) try {
  Job small({.threads = 1, .max_states = 40});
  return build_graph(model, small).edge_count() >= 3;
} catch (const std::runtime_error&) {  // it is too large, or its code fails
  return false;
}

// Calls `check` for so many models of each kind.
void for_random_models(int count,
                       const std::function<void(const ModelPtr&, std::mt19937&)>& check) {
  for (std::uint32_t kind = 0; kind < 4; ++kind) {
    std::uint32_t seed = 0;
    for (int left = test::scaled(count); left > 0; --left) {
      ModelPtr model;
      while (!model || !suits_the_oracle(model)) model = random_marked_model(kind, ++seed);
      SCOPED_TRACE(fmt::format("kind {}, seed {}", kind, seed));
      std::mt19937 random(seed);
      check(model, random);
    }
  }
}

template <class Items>
const auto& any_of(const Items& items, std::mt19937& random) {
  return *std::next(items.begin(), random() % items.size());
}

// A real system that is a model. It takes internal steps and stops wherever the model lets it, at
// random, and writes down what it shows in each test.
class ModelAsSystem final : public online::System {
 public:
  ModelAsSystem(PlainTester& model, std::mt19937& random, std::vector<Observations>& shown)
      : model_(model), random_(random), shown_(shown) {}

  online::Answer reset() override {
    shown_.emplace_back();
    state_ = model_.model.initial;
    return answer();
  }

  void send(std::string_view input) override { input_ = input; }

  online::Answer receive() override {
    for (const std::string& later : model_.reach({state_})) {
      if (model_.rests(later) && model_.ways(later).contains(input_) && random_() % 2 == 0)
        state_ = later;
    }
    const test::Ways& ways = model_.ways(state_);
    shown_.back().push_back((ways.contains(input_) ? '?' : '-') + input_);
    if (!ways.contains(input_)) return {online::Answer::Kind::refusal, "not now"};
    state_ = any_of(ways.at(input_), random_).target;
    return answer();
  }

 private:
  online::Answer answer() {
    std::string outputs;
    while (!model_.rests(state_) || random_() % 2 == 0) {
      if (model_.ways(state_).empty()) break;
      const auto& [name, ways] = any_of(model_.ways(state_), random_);
      if (test::role_by_name(name) == Role::input) continue;
      state_ = any_of(ways, random_).target;
      if (test::role_by_name(name) == Role::internal) continue;
      Roles::append_output(outputs, name);
      shown_.back().push_back('!' + name);
    }
    shown_.back().push_back(test::kQuiet);
    return {.text = outputs};
  }

  PlainTester& model_;
  std::mt19937& random_;
  std::vector<Observations>& shown_;
  std::string state_, input_;
};

// A real system that answers just what a test expects.
class ScriptedSystem final : public online::System {
 public:
  explicit ScriptedSystem(std::span<const TestStep> test) : test_(test) {}

  online::Answer reset() override {
    next_ = 0;
    return test_[0].input.empty() ? receive() : online::Answer{.text = ""};
  }
  void send(std::string_view /*input*/) override {}
  online::Answer receive() override {
    const TestStep& step = test_[next_++];
    if (step.refused) return {online::Answer::Kind::refusal, "not now"};
    return {.text = std::string(step.output.value_or(""))};
  }

 private:
  std::span<const TestStep> test_;
  std::size_t next_ = 0;
};

// Each test's verdict.
std::vector<Verdict> run_online(const ModelPtr& model, online::CampaignOptions options,
                                Suite* all = nullptr) {
  options.roles = test::roles_by_name(*model);
  options.shrink_runs = 0;
  Job job({.threads = 1});
  online::Behaviours behaviours(model->outline(), {});
  online::Totals totals;
  std::vector<Verdict> verdicts;
  const auto note = [&](const online::TestReport& report) { verdicts.push_back(report.verdict); };
  run_campaign(model, options, {note, all}, behaviours, totals, job);
  return verdicts;
}

std::vector<TestStep> stateless_steps(const Suite& suite, std::size_t test) {
  std::vector<TestStep> steps;
  for (const SuiteStep& held : suite.test(test))
    steps.emplace_back(suite.texts_of(held)).state.reset();
  return steps;
}

void add_test(const std::vector<TestStep>& steps, Suite& suite) {
  suite.begin_test("t");
  for (const TestStep& step : steps) suite.add_step(step);
  suite.end_test();
}

// A test of one run of the model, which need not wait for silence. Now and then it tells a lie.
void add_random_test(PlainTester& model, std::mt19937& random, Suite& suite) {
  std::vector<std::tuple<std::string, std::string, bool>> steps(1);  // input, outputs, refused
  std::vector<std::string> met;
  std::string state = model.model.initial;
  for (int left = 2 + random() % 10; left > 0 && !model.ways(state).empty(); --left) {
    const auto& [taken, ways] = any_of(model.ways(state), random);
    state = any_of(ways, random).target;
    met.push_back(taken);
    const bool lies = random() % 6 == 0;
    const std::string name = lies ? any_of(met, random) : taken;
    if (test::role_by_name(name) == Role::input) {
      steps.emplace_back(name, "", lies && random() % 2 == 0);
    } else if (test::role_by_name(name) == Role::output) {
      Roles::append_output(std::get<1>(steps.back()), name);
    }
  }
  suite.begin_test("t");
  for (const auto& [input, outputs, refused] : steps) {
    suite.add_step(refused ? TestStep{.input = input, .refused = true} : TestStep{input, outputs});
  }
  suite.end_test();
}

Suite generated_suites(const ModelPtr& model, Job& job) {
  Suite suite;
  const TestOptions marks{.roles = test::roles_by_name(*model)};
  const Graph graph = build_graph(model, job);
  generate_tests(graph, "edges", marks, &suite, job);
  generate_tests(graph, "io-traces", {.max_length = 2, .roles = marks.roles}, &suite, job);
  return suite;
}

TEST(Conformance, ReplayRunAndMutateAllowJustTheTestsThatTheModelAllows) {
  std::array<int, 2> by_verdict{};
  for_random_models(16, [&](const ModelPtr& model, std::mt19937& random) {
    Job job({.threads = 1});
    const Roles roles = test::roles_by_name(*model);
    const auto subject = make_subject(model, job, roles);
    PlainTester oracle(model);
    for (int round = 0; round < 12; ++round) {
      Suite suite;
      add_random_test(oracle, random, suite);
      const std::vector<TestStep> steps = stateless_steps(suite, 0);
      const bool allowed = oracle.meaning(steps).has_value();
      SCOPED_TRACE(round);
      ++by_verdict[allowed ? 1 : 0];
      EXPECT_EQ(!replay(model, suite, roles, job).runs[0].failed(), allowed);
      const auto script = [&] { return std::make_unique<ScriptedSystem>(steps); };
      EXPECT_EQ(run_online(model, {.suite = &suite, .tests = 0, .start_system = script})[0] ==
                    Verdict::success,
                allowed);
      if (allowed) {
        EXPECT_NO_THROW(Traces(*subject, suite, job));
      } else {
        EXPECT_THROW(Traces(*subject, suite, job), InputError);
      }
    }
  });
  EXPECT_THAT(by_verdict, testing::Each(testing::Gt(test::scaled(100))));
}

TEST(Conformance, RunNeverFailsTheModelItself) {
  for_random_models(16, [&](const ModelPtr& model, std::mt19937& random) {
    Job job({.threads = 1});
    PlainTester oracle(model);
    std::vector<Observations> shown;
    const Suite suite = generated_suites(model, job);
    Suite ran;
    const auto itself = [&] { return std::make_unique<ModelAsSystem>(oracle, random, shown); };
    for (const Verdict verdict : run_online(
             model, {.suite = &suite, .tests = 5, .steps = 12, .start_system = itself}, &ran)) {
      EXPECT_FALSE(is_failure(verdict)) << verdict_name(verdict);
    }
    for (const Suite* tests : {&suite, static_cast<const Suite*>(&ran)}) {
      for (const TestRun& run : replay(model, *tests, test::roles_by_name(*model), job).runs)
        EXPECT_FALSE(run.failed());
    }
  });
}

TEST(Conformance, RunFailsAnotherSystemJustWhenItShowsWhatTheModelDoesNotAllow) {
  std::array<int, 2> by_verdict{};
  for_random_models(12, [&](const ModelPtr& model, std::mt19937& random) {
    Job job({.threads = 1});
    PlainTester oracle(model);
    const auto subject = make_subject(model, job, test::roles_by_name(*model));
    const Population population(*subject, {.sample = 6}, job);
    std::vector<Change> changes;
    for (std::uint64_t rank = 0; rank < population.ranks(); ++rank) {
      if (!population.changes_at(rank, changes)) continue;
      std::vector<Observations> shown;
      std::vector<Verdict> verdicts;
      try {
        PlainTester mutant(subject->build(changes));
        const auto other = [&] { return std::make_unique<ModelAsSystem>(mutant, random, shown); };
        verdicts = run_online(model, {.tests = 3, .steps = 8, .start_system = other});
      } catch (const std::runtime_error&) {  // the mutant fails, or is too large for the oracle
        continue;
      }
      for (std::size_t test = 0; test < verdicts.size(); ++test) {
        EXPECT_EQ(!is_failure(verdicts[test]), oracle.allows(shown[test]))
            << testing::PrintToString(shown[test]);
        ++by_verdict[is_failure(verdicts[test]) ? 0 : 1];
      }
    }
  });
  EXPECT_THAT(by_verdict, testing::Each(testing::Gt(test::scaled(50))));
}

TEST(Conformance, KillsAndEquivalenceAgreeWithTheOracle) {
  Counts confirmed;
  for_random_models(12, [&](const ModelPtr& model, std::mt19937& random) {
    Job job({.threads = 2, .max_states = 400});
    const Roles roles = test::roles_by_name(*model);
    const auto subject = make_subject(model, job, roles);
    if (!subject->reference().whole) return;
    const Population population(*subject, {.sample = 25}, job);
    const Campaign campaign{*subject, population, job};
    PlainTester oracle(model);

    Suite drawn, suite;
    std::vector<Observations> meanings;
    for (std::size_t test = 0; test < 6; ++test) {
      add_random_test(oracle, random, drawn);
      const auto meaning = oracle.meaning(stateless_steps(drawn, test));
      if (!meaning) continue;
      meanings.push_back(*meaning);
      add_test(stateless_steps(drawn, test), suite);
    }
    const auto check = [&](const Row& row) {
      if (row.fate == Fate::undecided) return false;
      SCOPED_TRACE(subject->describe(row.changes[0]).text);
      try {
        PlainTester mutant(subject->build(row.changes));
        const auto kills = [&](const Observations& trace) {
          return test::kills(trace, oracle, mutant);
        };
        const Fate fate = std::ranges::any_of(meanings, kills) ? Fate::killed
                          : test::look_alike(oracle, mutant)   ? Fate::equivalent
                                                               : Fate::alive;
        EXPECT_EQ(fate_name(row.fate), fate_name(fate));
        ++confirmed.by_fate[static_cast<int>(fate)];
      } catch (const InputError&) {
        EXPECT_NE(row.fate, Fate::equivalent);
      } catch (const LimitReached&) {  // too large for the oracle
      }
      return false;
    };
    const Counts before = campaign.run(Traces(*subject, suite, job), {.on_row = check}).total;

    // No suite that trawl writes kills an equivalent mutant, and the one from mutants kills the
    // rest.
    Suite written = generated_suites(model, job);
    run_online(model, {.tests = 4, .steps = 10}, &written);
    const Suite stronger = strengthened(campaign, written);
    for (const TestRun& run : replay(model, stronger, roles, job).runs) EXPECT_FALSE(run.failed());
    const Counts after = campaign.run(Traces(*subject, stronger, job)).total;
    EXPECT_EQ(after[Fate::alive], 0);
    EXPECT_EQ(after[Fate::equivalent], before[Fate::equivalent]);
  });
  for (const Fate fate : {Fate::killed, Fate::equivalent, Fate::alive}) {
    EXPECT_GT(confirmed[fate], test::scaled(50)) << fate_name(fate);
  }
}

}  // namespace
}  // namespace trawl::mutation
