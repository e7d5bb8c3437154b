#include <set>

#include "engine/models/chart/interpreter.hpp"
#include "formats/machine/readers.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/support/random_charts.hpp"

namespace trawl::test {
namespace {

struct Census {
  std::vector<std::size_t> states_by_depth;
  std::size_t edges = 0;
  std::multiset<std::string> labels;
};

// The oracle: every step of every state is interpreted afresh.
Census interpreted(const IndexedChart& chart) {
  Interpreter interpreter(chart);
  Census census;
  std::vector level{interpreter.start().after};
  std::set seen{std::pair(level[0].active, level[0].slots)};
  while (!level.empty()) {
    census.states_by_depth.push_back(level.size());
    for (const Snapshot& from : std::exchange(level, {})) {
      std::vector<std::uint32_t> inputs;
      interpreter.offered(from, inputs);
      for (const std::uint32_t input : inputs) {
        interpreter.react(from, input, [&](const Macrostep& step) {
          ++census.edges;
          census.labels.insert(chart.inputs[input].name + '/' + step.output);
          if (seen.emplace(step.after.active, step.after.slots).second) level.push_back(step.after);
        });
      }
    }
  }
  return census;
}

Census expanded(const Model& model, Edges mode, std::size_t& skipped) try {
  const auto expander = model.expander(mode, 1);
  Census census;
  std::vector level{std::pair(model.initial_state(), kNoArrival)};
  std::set seen{model.initial_state()};
  while (!level.empty()) {
    census.states_by_depth.push_back(level.size());
    for (const auto& [state, arrival] : std::exchange(level, {})) {
      Successors next(model.state_words());
      expander->expand({state.data(), &arrival, 1}, next);
      census.edges += next.size() + next.skipped;
      skipped += next.skipped;
      for (std::size_t edge = 0; edge < next.size(); ++edge) {
        const std::vector target(next.state(edge).begin(), next.state(edge).end());
        if (seen.insert(target).second) level.emplace_back(target, next.labels()[edge]);
        if (mode == Edges::enough) continue;
        const Step step = model.step(next.labels()[edge]);
        census.labels.insert(step.input + '/' + step.output);
      }
    }
  }
  return census;
} catch (const Outgrown& outgrown) {
  return expanded(*outgrown.roomier, mode, skipped);
}

TEST(RandomCharts, RememberedAndSkippedStepsAgreeWithTheInterpreter) {
  const Scratch scratch;
  std::size_t compared = 0, skipped = 0;
  for (unsigned seed = 0; seed < 160; ++seed) {
    const std::string text = random_scxml(seed);
    SCOPED_TRACE(text);
    const Statechart chart = read_scxml(scratch.write("m.scxml", text), {});
    Census expected;
    try {
      expected = interpreted(IndexedChart(chart));
    } catch (const InputError& error) {
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "does not come to rest", error.what());
      continue;
    }
    const ModelPtr model = make_model(chart);
    for (const Edges mode : {Edges::every, Edges::enough}) {
      const Census found = expanded(*model, mode, skipped);
      ASSERT_EQ(found.states_by_depth, expected.states_by_depth);
      ASSERT_EQ(found.edges, expected.edges);
      ASSERT_TRUE(mode == Edges::enough || found.labels == expected.labels);
    }
    ++compared;
  }
  EXPECT_GT(compared, 100);
  EXPECT_GT(skipped, 1000);
}

}  // namespace
}  // namespace trawl::test
