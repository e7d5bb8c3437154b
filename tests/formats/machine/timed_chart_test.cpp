#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/graph/build.hpp"
#include "engine/graph/report/report.hpp"
#include "engine/logic/check.hpp"
#include "engine/model/schedule.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/formats/machine/timed_oracle.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

constexpr unsigned kTimedMachines = 24;

using PointSet = std::vector<bool>;

template <class Test>
PointSet points_where(const RegionGraph& regions, const Test& test) {
  PointSet points(regions.points.size());
  for (std::size_t at = 0; at < points.size(); ++at) points[at] = test(at);
  return points;
}

bool leads_into(const RegionGraph& regions, std::size_t at, const PointSet& goal) {
  return std::ranges::any_of(regions.edges[at],
                             [&](const auto& edge) { return goal[edge.second]; });
}

template <class Test>
PointSet fixed_point(const RegionGraph& regions, PointSet points, const Test& test) {
  for (PointSet old; old != points;) {
    old = points;
    points = points_where(regions, [&](std::size_t at) { return test(at, old); });
  }
  return points;
}

PointSet points_that_reach(const RegionGraph& regions, const PointSet& goal) {
  return fixed_point(regions, goal, [&](std::size_t at, const PointSet& old) {
    return old[at] || leads_into(regions, at, old);
  });
}

// A formula's text, and the points at which it holds by its definition.
std::pair<std::string, PointSet> random_timed_formula(const RegionGraph& regions, int depth,
                                                      std::mt19937& random) {
  const int which = static_cast<int>(random() % TimedMachine::kStates);
  if (depth == 0 && random() % 4 == 0) {
    const std::string event = fmt::format("t{}", which % TimedMachine::kTimers);
    const auto is_event = [&](const auto& edge) { return edge.first == event; };
    return {"enabled(" + event + ")", points_where(regions, [&](std::size_t at) {
              return std::ranges::any_of(regions.edges[at], is_event);
            })};
  }
  if (depth == 0) {
    return {fmt::format("s{}", which), points_where(regions, [&](std::size_t at) {
              return regions.points[at].state == which;
            })};
  }
  auto first = random_timed_formula(regions, depth - 1, random);
  if (random() % 2 == 0) {
    first.first = "!" + first.first;
    first.second.flip();
  }
  const PointSet& a = first.second;
  const std::string text = "(" + first.first + ")";
  if (which == 0) {
    return {"EX " + text,
            points_where(regions, [&](std::size_t at) { return leads_into(regions, at, a); })};
  }
  if (which == 1) {
    return {"EG " + text, fixed_point(regions, a, [&](std::size_t at, const PointSet& old) {
              return old[at] && (regions.edges[at].empty() || leads_into(regions, at, old));
            })};
  }
  const auto second = random_timed_formula(regions, depth - 1, random);
  const PointSet& b = second.second;
  if (which == 2) {
    const PointSet both = points_where(regions, [&](std::size_t at) { return a[at] && b[at]; });
    return {fmt::format("EF ({} & ({}))", text, second.first), points_that_reach(regions, both)};
  }
  return {fmt::format("E [{} U ({})]", text, second.first),
          fixed_point(regions, b, [&](std::size_t at, const PointSet& old) {
            return old[at] || (a[at] && leads_into(regions, at, old));
          })};
}

Answer answer_to(const ModelPtr& model, const std::string& formula, Job& job) {
  Vocabulary vocabulary(model->outline());
  return check(model, {{formula, parse_formula(formula, vocabulary)}}, job).list[0];
}

bool is_run_of(const TimedMachine& machine, const std::vector<std::string>& events,
               const std::vector<Duration>& waits) {
  TimedPoint point(machine, kMillisecond);
  for (std::size_t step = 0; step < events.size(); ++step) {
    const int event = events[step][1] - '0' + (events[step][0] == 't' ? TimedMachine::kInputs : 0);
    if (waits[step] < 0 || !point.wait(waits[step]) || !point.react(machine, event, kMillisecond))
      return false;
  }
  return true;
}

TEST(TimedChart, HasJustTheRunsOfItsPointsInTime) {
  Job job;
  for (unsigned seed = 0; seed < kTimedMachines; ++seed) {
    const TimedMachine machine(seed);
    const RegionGraph regions(machine);
    const Graph graph = build_graph(load_text("m.scxml", machine.scxml()), job);
    std::vector pairs{std::pair(kInitialState, std::set<std::size_t>{0})};
    std::set met(pairs.begin(), pairs.end());
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      std::map<std::string, std::set<std::size_t>> after;
      for (const std::size_t point : pairs[at].second) {
        for (const auto& [event, target] : regions.edges[point]) after[event].insert(target);
      }
      const EdgeRange edges = graph.edges(pairs[at].first);
      ASSERT_EQ(edges.size(), after.size()) << machine.scxml();
      for (const EdgeId edge : edges) {
        ASSERT_TRUE(after.contains(graph.step_of(edge).input)) << machine.scxml();
        const std::pair next(graph.target(edge), after[graph.step_of(edge).input]);
        if (met.insert(next).second) pairs.push_back(next);
      }
    }
  }
}

TEST(TimedChart, FindsAMomentForEachStepOfARun) {
  for (unsigned seed = 0; seed < kTimedMachines; ++seed) {
    const TimedMachine machine(seed);
    Walker walker(load_text("m.scxml", machine.scxml()));
    std::mt19937 random(seed);
    std::vector<std::string> events;
    std::vector<Timing> timings;
    while (events.size() < 100 && walker.edges().size() > 0) {
      const std::size_t edge = random() % walker.edges().size();
      const Step step = steps_of(walker)[edge];
      events.push_back(step.input);
      timings.push_back(Timing::from_bytes(step.timing));
      walker.take(edge);
    }
    const auto waits =
        schedule(Timing::from_bytes(walker.model()->outline().start.timing), timings);
    ASSERT_TRUE(waits) << machine.scxml();
    EXPECT_TRUE(is_run_of(machine, events, *waits)) << machine.scxml();
  }
}

TEST(TimedChart, AnswersNestedFormulasPointByPoint) {
  Job job;
  for (unsigned seed = 0; seed < scaled(kTimedMachines); ++seed) {
    const TimedMachine machine(seed);
    const RegionGraph regions(machine);
    const ModelPtr model = load_text("m.scxml", machine.scxml());
    std::mt19937 random(seed);
    for (int round = 0; round < 8; ++round) {
      const auto [inner, holds] = random_timed_formula(regions, 1 + round % 2, random);
      // Near the start a state has few zones, so one whose points disagree changes the verdict.
      std::set<std::size_t> points{0};
      std::string prefix;
      for (int steps = 1; steps <= 4; ++steps) {
        for (const std::size_t point : std::exchange(points, {})) {
          for (const auto& edge : regions.edges[point]) points.insert(edge.second);
        }
        prefix += "AX ";
        const bool expected =
            std::ranges::all_of(points, [&, &in = holds](auto at) { return in[at]; });
        const std::string formula = fmt::format("{}({})", prefix, inner);
        const Answer answer = answer_to(model, formula, job);
        EXPECT_EQ(answer.holds, expected) << formula << '\n' << machine.scxml();
        std::vector<std::string> events;
        std::vector<Duration> waits;
        for (const Trace::Move& move : answer.trace.value_or(Trace()).moves) {
          events.push_back(move.input);
          waits.push_back(move.wait.value_or(-1));
        }
        EXPECT_TRUE(is_run_of(machine, events, waits)) << formula << '\n' << machine.scxml();
      }
    }
  }
}

// The moment of `go` fixes for ever how long after `a` comes `b`. If that is no time at all, a
// probe cannot end between them. No run shows that it is so, since each probe may have been
// mistimed.
constexpr const char* kTwoBeats = R"(<parallel id="p">
  <state id="first"><onentry><send event="a" delay="100ms"/></onentry>
    <transition event="a"><send event="a" delay="100ms"/></transition></state>
  <state id="second">
    <state id="off"><transition event="go" target="on"><send event="b" delay="100ms"/></transition></state>
    <state id="on"><transition event="b"><send event="b" delay="100ms"/></transition></state></state>
  <state id="probe">
    <state id="ready"><transition event="try" target="open"><send event="c" delay="10ms"/></transition></state>
    <state id="open"><transition event="a" target="heard"/><transition event="c" target="ready"/></state>
    <state id="heard"><transition event="b" target="hit"/><transition event="c" target="ready"/></state>
    <state id="hit"><transition event="c" target="ready"/></state>
  </state></parallel>)";

TEST(TimedChart, CallsATransitionLiveOnlyIfEveryPointCanComeToIt) {
  Job job;
  for (unsigned seed = 0; seed < scaled(kTimedMachines); ++seed) {
    const TimedMachine machine(seed);
    const RegionGraph regions(machine);
    const Graph graph = build_graph(load_text("m.scxml", machine.scxml()), job);
    std::vector<std::uint32_t> live;
    std::uint32_t transition = 1;  // after that of the start
    for (const auto& arc : machine.arcs) {
      const auto fires = [&](std::size_t at) {
        const std::string event = TimedMachine::event_name(arc.first.second);
        return regions.points[at].state == arc.first.first &&
               std::ranges::any_of(regions.edges[at],
                                   [&](auto& one) { return one.first == event; });
      };
      if (std::ranges::count(points_that_reach(regions, points_where(regions, fires)), false) == 0)
        live.push_back(transition);
      ++transition;
    }
    EXPECT_EQ(make_report(graph, job).live_transitions, live) << machine.scxml();
  }
  const ModelPtr model = load_text("m.scxml", scxml(kTwoBeats));
  const Graph graph = build_graph(model, job);
  std::vector<std::string> live;
  for (const std::uint32_t transition : make_report(graph, job).live_transitions)
    live.push_back(graph.outline().transitions[transition].name);
  EXPECT_THAT(live, testing::Contains("open -c-> ready"));
  EXPECT_THAT(live, testing::Not(testing::Contains("heard -c-> ready")));
}

// Timers of these lengths, started one after another.
std::string timers_in_a_row(const std::vector<int>& delays) {
  std::string starts, regions;
  for (std::size_t i = 0; i < delays.size(); ++i) {
    starts += fmt::format(R"(<state id="s{0}"><transition event="next" target="s{1}">
      <send event="t{0}" delay="{2}ms"/></transition></state>)",
                          i, i + 1, delays[i]);
    regions +=
        fmt::format(R"(<state><state id="a{0}"><transition event="t{0}" target="b{0}"/></state>
      <state id="b{0}"/></state>)",
                    i);
  }
  return scxml(fmt::format(R"(<parallel><state>{}<state id="s{}"/></state>{}</parallel>)", starts,
                           delays.size(), regions));
}

std::string debounce_beside(const char* timeout) {
  return scxml(fmt::format(R"(<state id="on"><onentry><send event="off" delay="{}"/></onentry>
    <transition event="off" target="end"/>
    <state id="calm"><transition event="press" target="busy"><send event="settled" delay="10ms"/></transition></state>
    <state id="busy"><transition event="settled" target="calm"/></state></state><final id="end"/>)",
                           timeout));
}

// Each edge, without the zones of its ends.
std::set<std::string> untimed_edges(const ModelPtr& model, Job& job) {
  const Graph graph = build_graph(model, job);
  const auto name = [&](StateId state) {
    const std::string whole = graph.state_name(state);
    return whole.substr(0, whole.find(kDeadlinesPart));
  };
  std::set<std::string> edges;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    edges.insert(name(graph.source(edge)) + graph.step_of(edge).input + name(graph.target(edge)));
  return edges;
}

TEST(TimedChart, ReachesTheSameWithItsLargestZonesAlone) {
  Job job;
  for (const std::string& chart :
       {timers_in_a_row({900, 500, 220, 130, 70, 30, 10}),
        timers_in_a_row({400, 900, 30, 500, 10, 220, 70, 130}), debounce_beside("1s")}) {
    const ModelPtr model = load_text("m.scxml", chart), coarser = model->with_fewest_zones(job);
    ASSERT_TRUE(coarser);
    EXPECT_LT(explore(coarser, job).states, explore(model, job).states);
    EXPECT_EQ(untimed_edges(coarser, job), untimed_edges(model, job));
  }
}

TEST(TimedChart, CostsNoMoreForALongDelayThanForAShortOne) {
  Job job;
  const ModelPtr day = load_text("m.scxml", debounce_beside("24h"));
  EXPECT_EQ(explore(day->with_fewest_zones(job), job).states, 3);
  EXPECT_EQ(answer_to(day, "AG !(calm & pending.settled)", job).holds, true);
  const Answer ends = answer_to(day, "EF end", job);
  ASSERT_TRUE(ends.trace);
  EXPECT_EQ(ends.trace->moves.at(0).wait, duration_of("1d"));
}

TEST(TimedChart, DeliversEachSendThatIsNotCancelled) {
  const auto chart = [](const char* on_exit) {
    return scxml(fmt::format(R"(<state id="dark"><transition event="press" target="lit"/></state>
      <state id="lit"><onentry><send id="t" event="expire" delay="100ms"/></onentry>{}
        <transition event="press" target="lit"/><transition event="expire" target="rest"/></state>
      <state id="rest"><transition event="expire" target="twice"/></state><state id="twice"/>)",
                             on_exit));
  };
  Job job;
  for (const TimeMode time : {TimeMode::absolute, TimeMode::ignore}) {
    const ModelPtr stale = load_text("m.scxml", chart(""), {.time = time});
    EXPECT_EQ(run(stale, "press press expire expire expire"), "!; twice");
    const auto stopped = explore(stale, job).stopped;
    ASSERT_TRUE(stopped);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "'pending.expire' can grow for ever",
                        stopped->what());
    const ModelPtr cancelled =
        load_text("m.scxml", chart(R"(<onexit><cancel sendid="t"/></onexit>)"), {.time = time});
    EXPECT_EQ(run(cancelled, "press press expire expire"), "!; rest");
  }
}

TEST(TimedChart, OrdersExpiriesByTheirDelaysUnlessTimeIsIgnored) {
  const std::string chart = scxml(R"(<state id="a"><onentry>
    <send event="late" delay="1.5s"/><send event="tied" delayexpr="1500 + 'ms'"/>
    <send eventexpr="'so' + 'on'" delay="1499.999ms"><content expr="7"/></send></onentry></state>)");
  EXPECT_EQ(run(load_text("m.scxml", chart), "late soon tied late tied"),
            "!; soon 7; !; late; tied; a");
  EXPECT_EQ(run(load_text("m.scxml", chart, {.time = TimeMode::ignore}), "tied late soon"),
            "tied; late; soon 7; a");
  expect_refusals(
      {{"m.scxml", scxml(R"(<state><onentry><send event="e" delay="soon"/></onentry></state>)"),
        "'soon' is no delay"}});
}

}  // namespace
}  // namespace trawl::test
