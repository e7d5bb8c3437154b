#include <algorithm>
#include <functional>
#include <set>

#include <gtest/gtest.h>

#include "engine/models/coloured/model.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/engine/online/simulated.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::online {
namespace {

// A requirement, and the same as a plain program. It reads a step and the state after it, and
// remembers one bit.
struct Rule {
  static constexpr int kBroken = -1;

  std::string text;
  std::function<int(int memory, char input, std::uint32_t state)> read;
};

const Rule kRules[] = {
    {"AG !s3", [](int, char, std::uint32_t state) { return state == 3 ? Rule::kBroken : 0; }},
    {"AG (s1 -> AX !s2)",
     [](int in_s1, char, std::uint32_t state) {
       return in_s1 == 1 && state == 2 ? Rule::kBroken : static_cast<int>(state == 1);
     }},
    {"G (s2 -> !s4 W fired(a))",
     [](int waits, char input, std::uint32_t state) {
       const bool is_open = (waits == 1 || state == 2) && input != 'a';
       return is_open && state == 4 ? Rule::kBroken : static_cast<int>(is_open);
     }},
    // Only the safety part of an until can break.
    {"AG (fired(b) -> A[!s3 U s0]) & AG EF s1",
     [](int waits, char input, std::uint32_t state) {
       const bool is_open = (waits == 1 || input == 'b') && state != 0;
       return is_open && state == 3 ? Rule::kBroken : static_cast<int>(is_open);
     }},
};

Requirement requirement_of(const std::string& text, const Outline& outline) {
  Vocabulary vocabulary(outline);
  const auto parse = text[0] == 'A' ? parse_formula : parse_ltl;
  return {.id = "R", .formulas = {parse(text, vocabulary)}};
}

// The states and memories of all runs that explain a test and keep the rule.
class InnocentRuns {
 public:
  InnocentRuns(const Machine& machine, const Rule& rule, bool hides_c)
      : machine_(machine), rule_(rule), hides_c_(hides_c) {
    ends_ = {{machine.initial, rule.read(0, ' ', machine.initial)}};
    take_hidden_steps();
  }

  bool exist() const { return !ends_.empty(); }
  void take(const TestStep& step) {
    ends_ = after(step.input[0], hides_c_ ? "" : step.output.value_or(""));
    take_hidden_steps();
  }

 private:
  using Ends = std::set<std::pair<std::uint32_t, int>>;

  Ends after(char input, std::string_view output) const {
    Ends ends;
    for (const auto& [state, memory] : ends_) {
      for (const Machine::Arc& arc : machine_.arcs) {
        const int next = rule_.read(memory, input, arc.target);
        if (arc.source == state && machine_.inputs[arc.input][0] == input &&
            next != Rule::kBroken && (output.empty() || machine_.outputs[arc.output] == output))
          ends.emplace(arc.target, next);
      }
    }
    return ends;
  }

  void take_hidden_steps() {
    for (std::size_t known = 0; hides_c_ && known < ends_.size();) {
      known = ends_.size();
      ends_.merge(after('c', ""));
    }
  }

  const Machine& machine_;
  const Rule& rule_;
  bool hides_c_;
  Ends ends_;
};

Roles hiding_c(const Outline& outline) {
  std::vector<Role> roles;
  for (const Transition& transition : outline.transitions) {
    const bool is_c = transition.name.find("-c/") != std::string::npos;
    roles.push_back(is_c ? Role::internal : Role::input);
  }
  return Roles(roles);
}

TEST(Watch, FailsATestAtTheFirstStepAfterWhichEveryRunOfTheModelHasBrokenTheRequirement) {
  constexpr std::uint64_t kSteps = 12;
  Job job({.threads = 1});
  std::uint64_t failed[2] = {}, passed[2] = {};
  for (unsigned seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    const bool hides_c = seed / 4 % 2 == 1;
    Machine machine = random_machine(seed, 5, 1 + seed / 8 % 2);
    if (hides_c) {
      std::erase_if(machine.arcs, [&](const Machine::Arc& arc) {
        return arc.input == 2 && (arc.source + arc.target + seed / 16) % 3 == 0;
      });
    }
    const ModelPtr model = make_model(machine);
    const Rule& rule = kRules[seed % 4];
    const Requirement requirement = requirement_of(rule.text, model->outline());
    Watchlist watchlist(model, {&requirement, 1}, job);
    CampaignOptions options =
        hides_c ? CampaignOptions{hiding_c(model->outline())} : against(machine);
    options.tests = 6;
    options.steps = kSteps;
    options.shrink_runs = 0;
    options.watchlist = &watchlist;
    const Ran ran(model, options);

    std::uint64_t violations = 0;
    for (std::size_t test = 0; test < ran.all.size(); ++test) {
      InnocentRuns runs(machine, rule, hides_c);
      for (const SuiteStep& step : ran.all.test(test)) {
        ASSERT_TRUE(runs.exist());
        runs.take(ran.all.texts_of(step));
      }
      violations += runs.exist() ? 0 : 1;
      if (runs.exist()) {
        ASSERT_EQ(ran.all.test(test).size(), kSteps);
      }
    }
    ASSERT_EQ(ran.totals.failed, violations);
    ASSERT_EQ(watchlist.entries()[0].violations, violations);
    failed[hides_c] += violations;
    passed[hides_c] += ran.all.size() - violations;
  }
  EXPECT_GT(std::min({failed[0], failed[1], passed[0], passed[1]}), 50);
}

TEST(Watch, CountsThePremisesOfADeterministicSystem) {
  Job job({.threads = 1});
  const Machine machine = random_machine(3, 5, 1);
  const ModelPtr model = make_model(machine);
  const Requirement requirement = requirement_of("G (fired(b) -> X !deadlock)", model->outline());
  Watchlist watchlist(model, {&requirement, 1}, job);
  CampaignOptions options = against(machine);
  options.tests = 10;
  options.copies = 2;
  options.watchlist = &watchlist;
  const Ran ran(model, options);
  EXPECT_EQ(ran.totals.failed, 0);
  EXPECT_GT(ran.count("b"), 0);
  EXPECT_EQ(watchlist.entries()[0].premises[0].occurred, ran.count("b"));
}

ModelPtr watched_net(const std::string& next) {
  return coloured::make_model(
      test::coloured_net("colset INT = int;\nvar n : INT;\nplace N : INT = 0\ntransition Up\n"
                         "take N n\ngive N " +
                         next),
      {});
}

TEST(Watch, GoesOnWhileTheModelIsOutgrownForgottenAndLoadedAfresh) {
  Job job({.threads = 1});
  const ModelPtr model = watched_net("n + 1");
  const Requirement requirement =
      requirement_of("G ({ms_to_col N mod 2 = 1} -> X {ms_to_col N < 80000})", model->outline());
  Watchlist watchlist(model, {&requirement, 1}, job);
  int reloads = 0;
  const auto reload = [&] {
    ++reloads;
    return watched_net("n + 1");
  };
  const Ran ran(model, {.tests = 1, .steps = 100'000, .watchlist = &watchlist, .reload = reload});
  EXPECT_GT(reloads, 0);
  EXPECT_EQ(ran.totals.steps, 80'000);
  EXPECT_EQ(watchlist.entries()[0].violations, 1);
  EXPECT_EQ(watchlist.entries()[0].premises[0].occurred, 40'000);
}

TEST(Watch, GivesUpOnADrawThatTheAnswersDoNotTell) {
  Job job({.threads = 1});
  const ModelPtr model = watched_net("n + 1 + floor(exponential(1.0))");
  const Requirement requirement = requirement_of("AG {ms_to_col N < 3}", model->outline());
  for (const bool marked : {false, true}) {
    Watchlist watchlist(model, {&requirement, 1}, job);
    const Ran ran(
        model,
        {.roles = marked ? Roles({Role::input}) : Roles(), .tests = 1, .watchlist = &watchlist});
    EXPECT_EQ(ran.totals.failed, marked ? 0 : 1);
    EXPECT_EQ(watchlist.entries()[0].is_watched, !marked);
  }
}

}  // namespace
}  // namespace trawl::online
