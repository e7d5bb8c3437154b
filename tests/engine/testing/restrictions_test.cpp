#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "engine/graph/excerpt.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/mutation/mutate.hpp"
#include "engine/online/test_system.hpp"
#include "engine/testing/code/code_goals.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "tests/engine/testing/examples.hpp"

namespace trawl::test {
namespace {

// A random machine with a random restriction, and what a plain search makes of that.
struct Fenced {
  explicit Fenced(std::uint64_t seed, bool deterministic = false)
      : arcs(small_machine(seed, 6, 5 + seed % 7)) {
    std::set<std::string> taken;
    std::erase_if(arcs, [&](const Arc& arc) {
      return deterministic && !taken.insert(arc.from + arc.input).second;
    });
    whole = machine_of(arcs);
    std::mt19937_64 random(seed + 1000);
    Restriction restriction{.record = {.disabled = {"some"}}};
    for (std::uint32_t arc = 0; arc < arcs.size(); ++arc) {
      if (random() % 5 == 0) restriction.disabled.push_back(arc);
    }
    if (random() % 2 == 0) restriction.record.max_depth = 1 + random() % 3;
    model = make_restricted(whole, restriction);

    std::set<std::string> level{arcs[0].from}, seen = level;
    for (std::uint64_t depth = 0; depth < restriction.record.max_depth.value_or(99); ++depth) {
      std::set<std::string> next;
      for (std::uint32_t arc = 0; arc < arcs.size(); ++arc) {
        if (!level.contains(arcs[arc].from) || std::ranges::count(restriction.disabled, arc) != 0)
          continue;
        kept.insert(arc);
        if (seen.insert(arcs[arc].to).second) next.insert(arcs[arc].to);
      }
      level = next;
    }
  }

  Roles marks() const {
    std::vector<Role> roles;
    roles.reserve(arcs.size());
    for (const Arc& arc : arcs) roles.push_back(static_cast<Role>(arc.input[0] - 'a'));
    return Roles(roles);
  }

  std::vector<Arc> arcs;
  ModelPtr whole, model;
  std::set<std::uint32_t> kept;  // the arcs inside the restriction
};

TEST(RestrictedSuites, StayInsideAndPassOnTheWholeModel) {
  Job job({.threads = 1});
  std::size_t with_open = 0, refusals = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Fenced fenced(seed, true);
    const Graph whole = graph_of(fenced.whole);
    for (const std::string& criterion : criterion_names()) {
      SCOPED_TRACE(criterion + " " + std::to_string(seed));
      const TestOptions options{.max_length = criterion == "io-traces" ? 4 : kUnlimited,
                                .ending = criterion == "usage" || !takes_marks(criterion)
                                              ? Ending::anywhere
                                              : kEndings[seed / 2 % 4],
                                .uses = 2};
      // These machines have no code, and a refusal is no path of their graph.
      if ((criterion == "usage" && seed % 10 != 0) || code_criterion(criterion)) continue;
      Suite suite;
      Achieved achieved;
      try {
        achieved = generate_tests(fenced.model, criterion, options, &suite, job).achieved;
      } catch (const InputError&) {
        EXPECT_FALSE(takes_marks(criterion)) << "only a complete method may not apply";
        continue;
      }
      for (const TestRun& run : replay(fenced.whole, suite, {}, job).runs) {
        ASSERT_FALSE(run.failed());
        const Path path = path_of(whole, run.choices);
        for (const EdgeId edge : path)
          EXPECT_TRUE(fenced.kept.contains(whole.step_of(edge).transitions[0]));
        EXPECT_TRUE(may_end(whole, path.empty() ? 0 : whole.target(path.back()), options.ending));
      }
      for (std::size_t test = 0; test < suite.size(); ++test)
        refusals += std::ranges::count(suite.test(test), true, &SuiteStep::refused);
      if (criterion != "transitions" && criterion != "nodes") continue;
      with_open += achieved.open > 0 ? 1 : 0;
      EXPECT_EQ(achieved.required, achieved.covered + achieved.infeasible + achieved.open);
      const Achieved free = generate_tests(whole, criterion, options, nullptr, job).achieved;
      for (const std::string& name : achieved.infeasible_names)
        EXPECT_EQ(std::ranges::count(free.infeasible_names, name), 1) << name;
      if (criterion == "transitions" && options.ending == Ending::anywhere) {
        EXPECT_EQ(achieved.covered, fenced.kept.size());
      }
    }
  }
  EXPECT_GT(with_open, 20U);
  EXPECT_GT(refusals, 20U);
}

// Whether internal steps and outputs lead from the state to an output.
bool can_speak(const std::vector<Arc>& arcs, const Roles& roles, std::set<std::string> states) {
  for (std::size_t round = 0; round < arcs.size(); ++round) {
    for (std::uint32_t arc = 0; arc < arcs.size(); ++arc) {
      const Role role = roles.of({.transitions = {arc}});
      if (!states.contains(arcs[arc].from) || role == Role::input) continue;
      if (role == Role::output) return true;
      states.insert(arcs[arc].to);
    }
  }
  return false;
}

bool can_fall_silent(const std::vector<Arc>& arcs, const Roles& roles, const std::string& state) {
  std::set<std::string> states{state};
  for (std::size_t round = 0; round < arcs.size(); ++round) {
    for (std::uint32_t arc = 0; arc < arcs.size(); ++arc) {
      if (states.contains(arcs[arc].from) && roles.of({.transitions = {arc}}) != Role::input)
        states.insert(arcs[arc].to);
    }
  }
  return std::ranges::any_of(states,
                             [&](const auto& one) { return !can_speak(arcs, roles, {one}); });
}

TEST(RestrictedSuites, AMarkedTestWaitsForTheOutputsBehindACut) {
  Job job({.threads = 1});
  std::size_t crossing = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const Fenced fenced(seed);
    const TestOptions options{.roles = fenced.marks()};
    for (const char* criterion : {"transitions", "edges", "states", "all-paths"}) {
      SCOPED_TRACE(criterion + (" " + std::to_string(seed)));
      Suite suite;
      const Achieved achieved =
          generate_tests(fenced.model, criterion, options, &suite, job).achieved;
      const Replayed replayed = replay(fenced.model, suite, options.roles, job, Explanations::all);
      for (std::size_t test = 0; test < suite.size(); ++test) {
        ASSERT_FALSE(replayed.runs[test].failed());
        crossing += replayed.runs[test].crosses_cut ? 1 : 0;
        if (suite.test(test).empty()) continue;
        const std::string last(suite.texts_of(suite.test(test).back()).state.value_or(""));
        EXPECT_FALSE(can_speak(fenced.arcs, options.roles, {last}) &&
                     can_fall_silent(fenced.arcs, options.roles, last));
      }
      if (criterion != std::string("edges")) continue;
      const Measured measured = measure_coverage(fenced.model, replayed, criterion, options, job);
      EXPECT_EQ(measured.required, fenced.kept.size());
      EXPECT_EQ(measured.covered, achieved.covered);
    }
  }
  EXPECT_GT(crossing, 20U);
}

TEST(RestrictedSuites, AReplayCountsATestUpToItsFirstCut) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Fenced fenced(seed);
    const Trial free(fenced.whole, "edges", {}, job);
    std::set<std::uint32_t> taken;
    const Replayed replayed = replay(fenced.model, free.suite, {}, job, Explanations::all);
    for (std::size_t test = 0; test < free.paths.size(); ++test) {
      bool inside = true;
      for (const EdgeId edge : free.paths[test]) {
        const std::uint32_t arc = free.graph.step_of(edge).transitions[0];
        inside = inside && fenced.kept.contains(arc);
        if (inside) taken.insert(arc);
      }
      EXPECT_FALSE(replayed.runs[test].failed()) << seed;
      EXPECT_EQ(replayed.runs[test].crosses_cut, !inside) << seed;
    }
    EXPECT_EQ(measure_coverage(fenced.model, replayed, "edges", {}, job).covered, taken.size());
  }
}

TEST(RestrictedSuites, MutantsAreThoseOfTheWholeModel) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Fenced fenced(seed, true);
    const Suite suite = mutation::strengthen(fenced.model, {}, {}, job);
    EXPECT_TRUE(std::ranges::none_of(replay(fenced.model, suite, {}, job).runs, [](auto& run) {
      return run.failed() || run.crosses_cut;
    })) << seed;
    const mutation::Counts within = mutation::mutate(fenced.model, suite, {}, job).total;
    const mutation::Counts free = mutation::mutate(fenced.whole, suite, {}, job).total;
    for (const auto fate : {mutation::Fate::killed, mutation::Fate::equivalent})
      EXPECT_EQ(within[fate], free[fate]) << seed;
  }
}

// A correct system, which knows nothing of the restriction and takes any arc with its input.
class WholeMachine final : public online::System {
 public:
  explicit WholeMachine(const Fenced& fenced) : fenced_(fenced), random_(1) {}

  online::Answer reset() override {
    state_ = fenced_.arcs[0].from;
    inside_ = true;
    return {};
  }
  void send(std::string_view input) override {
    std::vector<std::uint32_t> ways;
    for (std::uint32_t arc = 0; arc < fenced_.arcs.size(); ++arc) {
      if (fenced_.arcs[arc].from == state_ && fenced_.arcs[arc].input == input) ways.push_back(arc);
    }
    const auto is_kept = [&](std::uint32_t arc) { return fenced_.kept.contains(arc); };
    EXPECT_TRUE(!inside_ || std::ranges::any_of(ways, is_kept)) << input << " in " << state_;
    const std::uint32_t arc = ways.at(random_() % ways.size());
    inside_ = inside_ && is_kept(arc);
    crossings += inside_ ? 0 : 1;
    state_ = fenced_.arcs[arc].to;
    output_ = fenced_.arcs[arc].output;
  }
  online::Answer receive() override { return {.text = output_}; }

  std::size_t crossings = 0;

 private:
  const Fenced& fenced_;
  std::mt19937_64 random_;
  std::string state_, output_;
  bool inside_ = true;
};

TEST(RestrictedSuites, ARunGivesOnlyInputsInsideAndLetsTheSystemCrossACut) {
  Job job({.threads = 1});
  std::size_t crossings = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Fenced fenced(seed);
    if (fenced.kept.empty()) continue;
    WholeMachine system(fenced);
    EXPECT_TRUE(test_system(fenced.model, system, {.tests = 8, .steps = 8}, job).failures.empty());
    crossings += system.crossings;
  }
  EXPECT_GT(crossings, 10U);
}

}  // namespace
}  // namespace trawl::test
