#include <deque>
#include <set>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "engine/model/walker.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/search/explore.hpp"
#include "tests/engine/models/coloured/oracle.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/naive_search.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using coloured::Representation;

struct Compared {
  Sizes sizes;
  std::uint64_t most_tokens = 0;
  bool complete = true;
};

// Goes through the first states of both breadth first, and expects the same edges from each.
Compared compare_edges(ColouredOracle& oracle, const ModelPtr& model) {
  constexpr std::size_t kMostStates = 120;
  struct Waiting {
    ColouredOracle::State expected;
    ModelPtr packed_for;
    std::vector<Word> state;
    std::uint64_t depth;
  };
  std::deque<Waiting> waiting{{oracle.initial(), model, model->initial_state(), 0}};
  std::set<std::string> seen{oracle.name(oracle.initial())};
  EXPECT_EQ(model->state_name(model->initial_state()), *seen.begin());
  Walker walker(model);
  Compared compared;
  for (; !waiting.empty() && compared.sizes.states < kMostStates; waiting.pop_front()) {
    const Waiting& from = waiting.front();
    walker.go_to(*from.packed_for, from.state);
    const Successors& edges = walker.edges();
    std::multiset<std::pair<std::string, std::string>> actual, expected;
    std::map<std::string, std::vector<Word>> targets;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const std::string name = walker.model()->state_name(edges.state(i));
      actual.emplace(walker.model()->step(edges.labels()[i]).input, name);
      targets[name].assign(edges.state(i).begin(), edges.state(i).end());
    }
    for (const auto& [input, target] : oracle.edges(from.expected)) {
      const std::string name = oracle.name(target);
      expected.emplace(input, name);
      if (seen.insert(name).second)
        waiting.push_back({target, walker.model(), targets[name], from.depth + 1});
    }
    EXPECT_EQ(actual, expected) << "from " << oracle.name(from.expected);
    if (actual != expected) break;
    Sizes& sizes = compared.sizes;
    sizes = {sizes.states + 1, sizes.edges + actual.size(),
             sizes.deadlocks + (actual.empty() ? 1 : 0), from.depth};
    std::uint64_t tokens = 0;
    for (const auto& place : from.expected.places) tokens += place.size();
    compared.most_tokens = std::max(compared.most_tokens, tokens);
  }
  compared.complete = waiting.empty();
  return compared;
}

TEST(RandomColouredNets, HaveTheOraclesEdgesAndSizes) {
  std::size_t searched = 0;
  const std::uint64_t rounds = test::kSanitized ? 30 : 120;
  for (std::uint64_t seed = 0; seed < rounds && !HasFailure(); ++seed) {
    const std::string lines = random_coloured_net(seed);
    SCOPED_TRACE(lines);
    const coloured::Net net = coloured_net(lines);
    const auto time = static_cast<TimeMode>(seed % 3);
    ColouredOracle oracle(net, time);
    for (const auto representation : {Representation::pooled, Representation::unfolded}) {
      const ModelPtr model =
          coloured::make_model(net, {.time = time, .representation = representation});
      const Compared compared = compare_edges(oracle, model);
      if (!compared.complete) continue;
      searched += compared.sizes.states > 10 ? 1 : 0;
      Job job({.threads = 1});
      const Exploration found = explore(model, job);
      EXPECT_EQ((Sizes{found.states, found.edges, found.deadlocks, found.depth}), compared.sizes);
      EXPECT_EQ(static_cast<std::uint64_t>(found.tokens.per_marking), compared.most_tokens);
    }
  }
  EXPECT_GT(searched, rounds / 6);
}

}  // namespace
}  // namespace trawl::test
