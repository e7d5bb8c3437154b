// `io-traces` from random runs, for a model whose graph is too large to build.

#include <deque>

#include <fmt/core.h>

#include "engine/search/step_chooser.hpp"
#include "engine/support/random.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/generate.hpp"
#include "engine/testing/test_graph.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl {
namespace {

constexpr std::uint64_t kDefaultInputs = 100;
constexpr std::size_t kMostStepsWithoutInput = 1000;

struct SimulatedTest {
  std::vector<ObservedStep> steps;
  std::vector<std::string> states;  // by the steps taken before them; named where a step ends
  bool ended = false;               // as the user asks
};

// Each run has its own seed, so that the suite does not depend on who makes which run.
SimulatedTest random_run(const ModelPtr& model, std::uint64_t seed, const TestOptions& options,
                         std::uint64_t most_inputs, bool named, StepChooser& chooser, Job& job) {
  Random random(seed);
  Walker walker(model, Edges::sampled, random.bits());
  std::deque<Step> taken;
  std::vector<const Step*> run;
  SimulatedTest result{.states = {""}};
  const auto name_state = [&] {
    if (named) result.states.back() = walker.model()->state_name(walker.state());
  };

  std::vector<bool> allowed;  // empty while all steps are
  for (std::uint64_t inputs = 0, since_input = 0; since_input < kMostStepsWithoutInput;
       ++since_input) {
    job.check();
    const Successors& edges = walker.edges();
    if (edges.size() == 0 ||
        (may_return(options.ending) && !run.empty() &&
         std::ranges::equal(walker.state(), walker.model()->initial_state()))) {
      result.ended = edges.size() > 0 ||
                     (options.ending != Ending::initial && edges.cuts.empty()) ||
                     (may_return(options.ending) && !run.empty() &&
                      std::ranges::equal(walker.state(), walker.model()->initial_state()));
      break;
    }
    const auto step_of = [&](std::size_t edge) {
      return walker.model()->step(edges.labels()[edge]);
    };
    allowed.clear();
    for (std::size_t edge = 0; inputs >= most_inputs && edge < edges.size(); ++edge)
      allowed.push_back(options.roles.of(step_of(edge)) != Role::input);
    const std::optional<std::size_t> edge = chooser.choose(walker, random, allowed);
    if (!edge) break;
    run.push_back(&taken.emplace_back(step_of(*edge)));
    const Role role = options.roles.of(taken.back());
    if (role == Role::input) {
      name_state();
      since_input = 0;
    }
    if (role == Role::input || (role == Role::output && inputs == 0)) ++inputs;
    walker.take(*edge);
    result.states.emplace_back();
  }
  name_state();
  result.steps = observe(run, options.roles);
  result.ended |= options.ending == Ending::anywhere;
  return result;
}

}  // namespace

Generated simulate_tests(const ModelPtr& model, std::uint64_t runs, const TestOptions& options,
                         TestSink* sink, Job& job) {
  const WorkingFor working(job);
  constexpr std::uint64_t kBatch = 256;
  const std::uint64_t most_inputs =
      options.max_length == kUnlimited ? kDefaultInputs : options.max_length;
  TestStream tests(model->outline(), options, sink, job);
  Random seeds(job.seed());
  std::vector choosers(job.threads(), StepChooser(model->outline(), options.weights));
  std::uint64_t unfinished = 0;
  for (std::uint64_t done = 0; done < runs; done += kBatch) {
    std::vector<SimulatedTest> batch(std::min(kBatch, runs - done));
    const std::uint64_t first_seed = seeds.bits();
    job.show_progress("runs", done);
    job.for_each_block(batch.size(), 1, [&](std::size_t begin, std::size_t end, unsigned worker) {
      for (std::size_t i = begin; i < end; ++i) {
        batch[i] = random_run(model, first_seed + i, options, most_inputs, tests.wants_states(),
                              choosers[worker], job);
      }
    });
    for (const SimulatedTest& run : batch) {
      if (!run.ended) {
        ++unfinished;
        continue;
      }
      tests.add_observed(run.steps, {},
                         [&](std::size_t taken) -> std::string_view { return run.states[taken]; });
    }
  }
  GivenWeights met = choosers[0].given();
  for (const StepChooser& chooser : choosers) met.include(chooser.given());
  met.require_all_used(model->outline());
  Achieved achieved{.required = tests.tests(), .covered = tests.tests()};
  achieved.notes.push_back(
      fmt::format("These are the distinct sequences in {} random runs of at most {} steps; the "
                  "model may have others.",
                  runs, most_inputs));
  if (unfinished > 0) {
    achieved.notes.push_back(fmt::format("{} runs did not end as {} asks, and are left out.",
                                         unfinished, spelled(Setting::ending)));
  }
  return {tests.tests(), tests.steps(), std::move(achieved)};
}

}  // namespace trawl
