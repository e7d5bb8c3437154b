#include "engine/graph/report/report.hpp"

#include <functional>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "engine/graph/report/neglect.hpp"
#include "engine/model/value_syntax.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using EdgeTest = std::function<bool(EdgeId)>;

// The states at the end of a path of one allowed edge or more.
std::vector<bool> reached_from(const Graph& graph, StateId start, const EdgeTest& allowed) {
  std::vector<bool> reached(graph.state_count());
  for (std::vector waiting{start}; !waiting.empty();) {
    const StateId state = waiting.back();
    waiting.pop_back();
    for (const EdgeId edge : graph.edges(state)) {
      if (!allowed(edge) || reached[graph.target(edge)]) continue;
      reached[graph.target(edge)] = true;
      waiting.push_back(graph.target(edge));
    }
  }
  return reached;
}

// The report of a graph, straight from the definitions.
struct Definitions {
  bool fires(EdgeId edge, std::uint32_t transition) const {
    return graph.step_of(edge).transitions[0] == transition;
  }
  bool enabled(StateId state, std::uint32_t transition) const {
    for (const EdgeId edge : graph.edges(state)) {
      if (fires(edge, transition)) return true;
    }
    return false;
  }
  bool any_state(const StateTest& test) const {
    for (StateId state = 0; state < graph.state_count(); ++state) {
      if (test(state)) return true;
    }
    return false;
  }
  bool can_reach(StateId from, const StateTest& goal) const {
    const std::vector<bool> reached = reached_from(graph, from, [](EdgeId) { return true; });
    return any_state([&](StateId to) { return (to == from || reached[to]) && goal(to); });
  }
  bool always_can_reach(const StateTest& goal) const {
    return !any_state([&](StateId from) { return !can_reach(from, goal); });
  }
  bool has_cycle(const StateTest& through, const EdgeTest& allowed) const {
    return any_state(
        [&](StateId at) { return through(at) && reached_from(graph, at, allowed)[at]; });
  }

  Fairness fairness(std::uint32_t transition) const {
    const auto tempted = [&](StateId state) { return enabled(state, transition); };
    const auto other = [&](EdgeId edge) { return !fires(edge, transition); };
    if (has_cycle(tempted,
                  [&](EdgeId edge) { return other(edge) && tempted(graph.target(edge)); })) {
      return Fairness::none;
    }
    if (has_cycle(tempted, other)) return Fairness::just;
    return has_cycle([](StateId) { return true; }, other) ? Fairness::fair : Fairness::impartial;
  }

  Report report() const {
    Report report;
    for (StateId state = 0; state < graph.state_count(); ++state) {
      if (graph.edges(state).empty()) report.dead_states.push_back(state);
      if (always_can_reach([&](StateId to) { return to == state; }))
        report.home_states.push_back(state);
    }
    const bool cyclic = has_cycle([](StateId) { return true; }, [](EdgeId) { return true; });
    for (std::uint32_t transition = 0; transition < graph.outline().transitions.size();
         ++transition) {
      const auto tempted = [&](StateId state) { return enabled(state, transition); };
      if (!any_state(tempted)) report.dead_transitions.push_back(transition);
      if (always_can_reach(tempted)) report.live_transitions.push_back(transition);
      if (cyclic) report.fairness.push_back(fairness(transition));
    }
    return report;
  }

  const Graph& graph;
};

TEST(Report, AgreesWithTheDefinitions) {
  Job job({.threads = 2});
  std::array<int, 4> grades_seen{};
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const std::size_t states = 1 + seed % 9;
    std::vector<Arc> arcs = random_arcs(seed, states, seed % 13);
    for (std::size_t i = 0; seed % 5 < 2 && i < states; ++i) {  // a ring makes long cycles
      arcs.push_back({"s" + std::to_string(i), i % 2 == 0 ? "c" : "d",
                      "s" + std::to_string((i + 1) % states)});
    }
    const auto transitions = seed % 2 == 0 ? Transitions::by_arc : Transitions::by_input;
    const Graph graph = graph_of(machine_of(arcs, transitions));
    const Report found = make_report(graph, job), expected = Definitions{graph}.report();
    SCOPED_TRACE(listing(graph));
    ASSERT_EQ(found.home_states, expected.home_states);
    ASSERT_EQ(found.dead_states, expected.dead_states);
    ASSERT_EQ(found.dead_transitions, expected.dead_transitions);
    ASSERT_EQ(found.live_transitions, expected.live_transitions);
    ASSERT_EQ(found.fairness, expected.fairness);
    for (const Fairness grade : found.fairness) ++grades_seen.at(static_cast<std::size_t>(grade));
  }
  for (const int count : grades_seen) EXPECT_GT(count, 100);
}

// Most of these graphs have more transitions than a word has bits.
TEST(Neglect, RulesOutNoStateFromWhichARunNeglectsTheTransition) {
  Job job;
  std::size_t neglected = 0, ruled_out = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<Arc> arcs = random_arcs(seed, 12, 40 + 10 * seed);
    for (Arc& arc : arcs) arc.input = std::to_string(random() % (4 + 4 * seed));
    const Graph graph = graph_of(machine_of(arcs, Transitions::by_input));
    const Definitions plain{graph};
    std::vector<std::uint32_t> transitions(graph.outline().transitions.size());
    std::iota(transitions.begin(), transitions.end(), 0);
    const Neglect neglect(graph, transitions, job);
    for (const std::uint32_t transition : transitions) {
      const auto passes_over = [&](EdgeId edge) {
        return !plain.fires(edge, transition) && plain.enabled(graph.target(edge), transition);
      };
      for (StateId state = 0; state < graph.state_count(); ++state) {
        if (!plain.enabled(state, transition)) continue;
        const bool on_cycle = reached_from(graph, state, passes_over)[state];
        ASSERT_TRUE(!on_cycle || neglect.possible(state, transition)) << seed;
        neglected += on_cycle ? 1 : 0;
        ruled_out += neglect.possible(state, transition) ? 0 : 1;
      }
    }
  }
  EXPECT_GT(neglected, 100);
  EXPECT_GT(ruled_out, 50);
}

TEST(Report, FindsANeglectedTransitionFarFromTheStart) {
  constexpr int kRing = 5000;
  std::vector<Arc> arcs(kRing);
  for (int i = 0; i < kRing; ++i) {
    arcs[i] = {std::to_string(i), "on", std::to_string((i + 1) % kRing)};
  }
  arcs.push_back({std::to_string(kRing - 1), "back", std::to_string(kRing - 2)});
  arcs.push_back({std::to_string(kRing - 2), "skip", std::to_string(kRing - 1)});
  Job job;
  const Report report = make_report(graph_of(machine_of(arcs, Transitions::by_input)), job);
  EXPECT_EQ(report.fairness.at(0), Fairness::none);
}

TEST(Report, BoundsEachPlaceAndEachValue) {
  Job job({.threads = 2});
  const std::vector<PartBounds> moving = find_bounds(graph_of(counters(3, 12)), job);
  EXPECT_EQ(moving[2].tokens, (TokenRange{1, 1}));
  ASSERT_EQ(moving[2].values.size(), 12);
  EXPECT_EQ(moving[2].values[10].text, "10");
  EXPECT_EQ(moving[2].values[10].tokens, (TokenRange{0, 1}));
  EXPECT_EQ(find_bounds(graph_of(counters(1, 1)), job)[0].values[0].tokens, (TokenRange{1, 1}));
  const auto states = find_bounds(graph_of({{"a", "x", "b"}, {"lost", "x", "a"}}), job);
  EXPECT_EQ(states[0].tokens, (TokenRange{0, 1}));
  EXPECT_EQ(states[2].tokens, (TokenRange{0, 0}));
}

// One search for each transition would take hours, and recursion would overflow the stack.
TEST(Report, GradesALongRingWithDetours) {
  constexpr std::size_t kRing = test::kSanitized ? 10'000 : 100'000;
  for (const std::size_t detour_every : {1, 2}) {
    std::vector<Arc> arcs;
    for (std::size_t i = 0; i < kRing; ++i) {
      const std::string from = std::to_string(i), to = std::to_string((i + 1) % kRing);
      if (i % detour_every != 0) {
        arcs.push_back({from, "on", to});
        continue;
      }
      for (const std::string side : {"left", "right"}) {
        arcs.insert(arcs.end(), {{from, side, side + from}, {side + from, "on", to}});
      }
    }
    Job job;
    const Report report = make_report(graph_of(arcs), job);
    EXPECT_EQ(report.components, 1);
    EXPECT_EQ(std::ranges::count(report.fairness, Fairness::impartial),
              kRing - kRing / detour_every);
    EXPECT_EQ(std::ranges::count(report.fairness, Fairness::just), 2 * kRing / detour_every);
  }
}

TEST(Report, ShowsRealsWithTwelveDigits) {
  EXPECT_EQ(with_rounded_reals("[0.5999999999999999,~0.9999999999999998,2.5,1234567890123456]"),
            "[0.6,~1.0,2.5,1234567890123456]");
  EXPECT_EQ(with_rounded_reals(R"(("\"0.5999999999999999",1.2345678901234567E~20))"),
            R"(("\"0.5999999999999999",1.23456789012E~20))");
  EXPECT_EQ(plain_spelling("(1, 0.5999999999999999)@3"), plain_spelling("(1,0.6)"));
}

}  // namespace
}  // namespace trawl::test
