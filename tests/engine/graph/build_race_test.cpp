#include <map>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/search/growth_watch.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/naive_search.hpp"

namespace trawl::test {
namespace {

// What listing() must give: a sequential search, one state at a time.
std::string sequential_listing(const ModelPtr& model) {
  std::vector<std::vector<Word>> states{model->initial_state()};
  std::map<std::vector<Word>, std::size_t> numbers{{states[0], 0}};
  std::map<StepId, std::size_t> labels;
  const auto expander = model->expander(Edges::every, 1);
  std::string text;
  for (std::size_t state = 0; state < states.size(); ++state) {
    Successors edges(model->state_words());
    expander->expand({.states = states[state].data(), .size = 1}, edges);
    text += model->state_name(states[state]) + ':';
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const std::vector target(edges.state(edge).begin(), edges.state(edge).end());
      if (numbers.try_emplace(target, states.size()).second) states.push_back(target);
      const auto label = labels.try_emplace(edges.labels()[edge], labels.size()).first;
      const Step step = model->step(label->first);
      text += fmt::format(" {} {}/{} {};", label->second, step.input, step.output, numbers[target]);
    }
    text += '\n';
  }
  return text;
}

TEST(BuildGraph, NumbersAsASequentialSearchDoesOnAnyThreads) {
  // The labels of the last two outgrow one byte and two.
  for (const ModelPtr& model :
       {machine_of({}), counters(1, 1), counters(5, 6), machine_of(random_arcs(1, 3000, 5000)),
        counters(1, 300), machine_of(random_arcs(2, 20'000, 70'000))}) {
    const std::string expected = until_it_fits(model, sequential_listing);
    const Sizes sizes = naive_search(model);
    for (const unsigned threads : {1, 8}) {
      const Graph graph = graph_of(model, threads);
      EXPECT_TRUE(listing(graph) == expected) << sizes << " on " << threads << " threads";
      const Exploration& figures = graph.figures();
      EXPECT_EQ((Sizes{figures.states, figures.edges, figures.deadlocks, figures.depth}), sizes);
    }
  }
}

TEST(BuildGraph, CanEndAfterTheFirstStates) {
  Job job({.threads = 8});
  const Graph graph =
      build_beginning(counters(2, 1'000'000), job,
                      [](const auto&, const auto& steps) { return steps.size() >= 6; });
  EXPECT_EQ(graph.state_count(), 10);
  EXPECT_EQ(graph.edge_count(), 12);
  EXPECT_TRUE(graph.edges(9).empty());
  EXPECT_TRUE(graph.figures().stopped);
}

TEST(BuildGraph, StopsAtALimitWithPartialFigures) {
  Job exact({.threads = 8, .max_states = 27});
  EXPECT_EQ(build_graph(counters(3, 3), exact).state_count(), 27);
  Job job({.threads = 8, .max_states = 1000});
  try {
    build_graph(counters(4, 100), job);
    FAIL() << "the limit was ignored";
  } catch (const GraphCutShort& cut) {
    EXPECT_EQ(cut.limit(), Limit::states);
    EXPECT_EQ(cut.figures().states, 1000);
    EXPECT_GT(cut.figures().edges, 1000);
  }
}

}  // namespace
}  // namespace trawl::test
