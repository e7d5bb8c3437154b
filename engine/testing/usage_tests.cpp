#include "engine/testing/usage_tests.hpp"

#include <fmt/core.h>

#include "engine/markov/usage.hpp"
#include "engine/support/random.hpp"
#include "engine/testing/counts.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl {

std::string cut_off_note(std::uint64_t uses, std::uint64_t steps) {
  return fmt::format("{} of the tests are cut off after {} steps", uses, steps);
}

Achieved usage_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  const markov::UsageModel usage(graph, options.weights);
  const markov::UsageModel::Statistics statistics = usage.statistics(job);
  const bool unlimited = options.max_length == kUnlimited;
  const std::uint64_t longest = unlimited && !statistics.length ? kEndlessUse : options.max_length;
  // A great mean length may be due to very rare uses, so the first draws have to bear it out.
  const double expected =
      unlimited && statistics.length ? options.uses * statistics.length->value : 0;
  const double limit = options.max_steps;
  const std::uint64_t most_steps = options.count_only ? kUnlimited : options.max_steps;

  Random random(job.seed());
  markov::Experience tested(graph);
  std::uint64_t steps = 0, cut = 0;
  Path path;
  for (std::uint64_t use = 0; use < options.uses; ++use) {
    const std::uint64_t room = most_steps - steps;
    cut += usage.draw(random, room < longest ? room + 1 : longest, path, job) ? 0 : 1;
    steps += path.size();
    const double at_this_pace = static_cast<double>(steps) * options.uses / (use + 1);
    if (!options.count_only && steps > limit / 10 && std::min(expected, at_this_pace) > 2 * limit) {
      refuse_suite(fmt::format("about {} steps", readable_count(fmt::format("{:.0f}", expected))),
                   options);
    }
    sink.expect_steps(steps);
    for (const EdgeId edge : path) ++tested.passed[edge];
    sink.add(path);
  }

  const std::vector<bool> usable = usage.usable_edges();
  Achieved achieved;
  achieved.required = std::count(usable.begin(), usable.end(), true);
  achieved.covered = graph.edge_count() - std::ranges::count(tested.passed, 0U);
  achieved.notes.push_back("drawn from " + usage.basis());
  if (!statistics.length) {
    achieved.notes.emplace_back("a use may never end");
  } else if (statistics.quality.converged) {
    achieved.notes.push_back(
        fmt::format("the expected length is {:.7g} steps", statistics.length->value));
    if (const auto bits = usage.discriminant(statistics, tested)) {
      achieved.notes.push_back(
          fmt::format("the Kullback discriminant is {:.4g} bits", bits->value));
    }
  }
  if (cut > 0) achieved.notes.push_back(cut_off_note(cut, longest));
  return achieved;
}

}  // namespace trawl
