#include "engine/ranking/split_tests.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/model/walker.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/conformance/test_reader.hpp"

namespace trawl::ranking {
namespace {

// For each input that the run takes: whether it is in the initial state then.
std::vector<bool> inputs_at_start(Walker& walker, const TestRun& run, const Roles& roles) {
  std::vector<bool> at_start;
  walker.reset();
  for (const std::uint32_t choice : run.choices) {
    const StepId step = walker.edges().labels()[choice];
    if (!roles.marked() || roles.of(walker.model()->step(step)) == Role::input)
      at_start.push_back(std::ranges::equal(walker.state(), walker.model()->initial_state()));
    walker.take(choice);
  }
  return at_start;
}

}  // namespace

Suite split_at_start(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job) {
  const Replayed replayed = replay(judging_model(model), suite, roles, job);
  Walker walker(replayed.model);
  Suite pieces = suite.without_tests();
  for (std::size_t test = 0; test < suite.size(); ++test) {
    job.check();
    const std::vector<bool> at_start = inputs_at_start(walker, replayed.runs[test], roles);
    if (replayed.runs[test].failed() || at_start.empty() ||
        std::count(at_start.begin() + 1, at_start.end(), true) == 0) {
      suite.send(test, pieces);
      continue;
    }
    std::size_t inputs = 0, count = 0;
    const auto begin_piece = [&] {
      pieces.begin_test(fmt::format("{}.{}", suite.name(test), ++count));
      if (const auto output = suite.start_output(test)) pieces.add_start_output(*output);
    };
    begin_piece();
    for (std::size_t at = 0; at < suite.test(test).size(); ++at) {
      const TestStep step = suite.step_of(test, at);
      const bool is_taken = !step.refused && !(roles.marked() && is_opening(step));
      if (is_taken && at_start[inputs++] && inputs > 1) {
        pieces.end_test();
        begin_piece();
      }
      pieces.add_step(step);
    }
    pieces.end_test();
  }
  return pieces;
}

}  // namespace trawl::ranking
