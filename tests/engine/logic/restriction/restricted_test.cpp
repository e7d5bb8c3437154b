// Restricted models against an oracle that cuts the whole graph by hand.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/graph/build.hpp"
#include "engine/graph/model_graph.hpp"
#include "engine/graph/report/report.hpp"
#include "engine/logic/check.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/model/timing.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/models/petri/net.hpp"
#include "formats/graph/graph_file.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/files.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl {
namespace {

using Op = Formula::Op;
using Counts = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t>;

Counts counts_of(const Exploration& found) {
  return {found.states, found.edges, found.deadlocks, found.cut};
}

Formula formula_of(const std::string& text, const Outline& outline) {
  Vocabulary vocabulary(outline);
  return parse_formula(text, vocabulary);
}

// Tokens that move between places, so that it is finite and many steps commute.
ModelPtr moving_tokens(std::mt19937& random) {
  constexpr std::uint32_t kPlaces = 6;
  petri::Net net;
  for (std::uint32_t place = 0; place < kPlaces; ++place)
    net.places.push_back({.name = fmt::format("p{}", place), .tokens = random() % 2});
  for (int transition = 0; transition < 7; ++transition) {
    const auto place = [&] { return static_cast<std::uint32_t>(random() % kPlaces); };
    net.transitions.push_back(
        {.name = fmt::format("t{}", transition),
         .arcs = {{place(), petri::ArcKind::input}, {place(), petri::ArcKind::output}},
         .priority = random() % 20 == 0 ? 1 : 0});
  }
  return petri::make_model(net);
}

// A finite model of some kind, with its graph, a restriction and what that leaves of the graph.
class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed), whole(finite_graph(seed)) {
    if (chance(60)) restrictions.constraints.push_back(chance(70) ? "!" + atom() : condition());
    const std::size_t disabled = random_() % outline().transitions.size();
    if (chance(30)) restrictions.disabled.push_back(outline().transitions[disabled].name);
    if (chance(40) || restrictions.empty()) restrictions.max_depth = random_() % 6;
    model = restricted(whole.model(), restrictions);
    cut_by_hand(restrictions.disabled.empty() ? ~0U : disabled);
  }

  const Outline& outline() const { return whole.outline(); }
  std::vector<bool> states_where(const Formula& formula) {
    const Labelling labelling = CtlChecker(whole, job).check(formula);
    std::vector<bool> holds(whole.state_count());
    for (StateId state = 0; state < holds.size(); ++state) holds[state] = labelling.holds(state);
    return holds;
  }

  std::string formula(int depth) {
    if (depth == 0) return condition();
    const std::string a = formula(depth - 1);
    const std::vector<std::string> unary{"EF", "AG", "EG", "AF", "EX", "AX", "!"};
    if (chance(75)) return fmt::format("{} ({})", unary[random_() % unary.size()], a);
    const std::string b = formula(depth - 1);
    if (chance(50)) return fmt::format("({}) {} ({})", a, chance(50) ? '&' : '|', b);
    return fmt::format("{}[({}) U ({})]", chance(50) ? 'E' : 'A', a, b);
  }

  // Where the formula holds if a cut leads nowhere (0), to the best for it (1) or the worst (-1).
  std::vector<bool> value(const Formula& formula, Formula::NodeId id, int bias) {
    const Formula::Node& node = formula[id];
    if (!node.temporal) return states_where(formula.part(id));
    const int inner = node.op == Op::negation ? -bias : bias;
    const std::vector<bool> a = value(formula, node.operands.front(), inner);
    const std::vector<bool> b =
        node.operands.size() > 1 ? value(formula, node.operands[1], inner) : a;
    std::vector<bool> result(a.size(), node.op == Op::exists_globally), before;
    while (result != before) {
      before = result;
      for (const StateId state : inside) {
        const auto next_in = [&](const std::vector<bool>& set) {
          return (bias > 0 && cuts[state] != 0) ||
                 std::ranges::any_of(kept[state], [&](StateId next) { return set[next]; });
        };
        result[state] = node.op == Op::negation      ? !a[state]
                        : node.op == Op::conjunction ? a[state] && b[state]
                        : node.op == Op::disjunction ? a[state] || b[state]
                        : node.op == Op::exists_next ? next_in(a)
                        : node.op == Op::exists_until
                            ? b[state] || (a[state] && next_in(result))
                            : a[state] && (whole.edges(state).empty() || next_in(result));
      }
    }
    return result;
  }

 private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }

  Graph finite_graph(unsigned seed) {
    if (seed % 4 == 0) return test::graph_of(test::random_arcs(seed, 8, 16));
    if (seed % 4 == 1) return test::graph_of(moving_tokens(random_));
    using enum coloured::Representation;
    for (;;) {
      try {
        Job small({.threads = 1, .max_states = 150});
        return build_graph(
            coloured::make_model(test::coloured_net(test::random_coloured_net(random_())),
                                 {.representation = seed % 4 == 2 ? pooled : unfolded}),
            small);
      } catch (const LimitReached&) {
        continue;
      }
    }
  }

  std::string atom() {
    const Part& part = outline().parts[random_() % outline().parts.size()];
    return fmt::format("(\"{}\" > {})", part.name, outline().has_places() ? random_() % 3 : 0);
  }

  std::string condition() {
    if (chance(10)) return chance(50) ? "deadlock" : "!initial";
    const std::vector<Transition>& transitions = outline().transitions;
    if (chance(20))
      return fmt::format("enabled(\"{}\")", transitions[random_() % transitions.size()].name);
    return chance(70) ? atom() : atom() + " | !" + atom();
  }

  void cut_by_hand(std::uint32_t disabled) {
    const std::vector<std::string>& constraints = restrictions.constraints;
    const std::vector<bool> allowed =
        states_where(formula_of(constraints.empty() ? "true" : constraints[0], outline()));
    std::map<StateId, std::uint64_t> distances{{kInitialState, 0}};
    kept.resize(whole.state_count());
    cuts.resize(whole.state_count());
    for (std::size_t at = 0; at < inside.size(); ++at) {
      const StateId state = inside[at];
      figures.depth = distances[state];
      figures.deadlocks += whole.edges(state).empty() ? 1 : 0;
      for (const EdgeId edge : whole.edges(state)) {
        const StateId target = whole.target(edge);
        if (!allowed[target] ||
            std::ranges::count(whole.step_of(edge).transitions, disabled) != 0 ||
            figures.depth == restrictions.max_depth) {
          ++cuts[state];
          continue;
        }
        kept[state].push_back(target);
        if (distances.emplace(target, figures.depth + 1).second) inside.push_back(target);
      }
      figures.edges += kept[state].size();
      figures.cut += cuts[state];
    }
    figures.states = inside.size();
  }

  std::mt19937 random_;

 public:
  Job job{{.threads = 1}};
  Graph whole;
  Restrictions restrictions;
  ModelPtr model;
  std::vector<StateId> inside{kInitialState};
  std::vector<std::vector<StateId>> kept;  // by state of the whole graph
  std::vector<std::size_t> cuts;           // likewise
  Exploration figures;
};

// Depth first, so that most states are first met on a way that is too long.
Counts counts_step_by_step(const ModelPtr& model) {
  ModelGraph graph(model, {}, {});
  Exploration found;
  std::set<StateId> seen{graph.initial()};
  for (std::vector waiting{graph.initial()}; !waiting.empty();) {
    const StateId state = waiting.back();
    waiting.pop_back();
    const std::size_t edges = graph.arrows(state).size(), cuts = graph.cuts(state).size();
    for (std::size_t edge = 0; edge < edges; ++edge) {
      const StateId target = graph.target(state, graph.arrows(state)[edge]);
      if (seen.insert(target).second) waiting.push_back(target);
    }
    found.edges += edges;
    found.cut += cuts;
    found.deadlocks += edges + cuts == 0 ? 1 : 0;
  }
  found.states = seen.size();
  return counts_of(found);
}

TEST(Restricted, EverySearchCountsWhatTheOracleLeaves) {
  for (unsigned seed = 0; seed < test::scaled(240); ++seed) {
    Trial trial(seed);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, trial.restrictions.text()));
    const Counts expected = counts_of(trial.figures);
    Job job({.threads = 1 + seed / 4 % 2});
    const Exploration found = explore(trial.model, job);
    ASSERT_EQ(counts_of(found), expected);
    ASSERT_EQ(found.depth, trial.figures.depth);
    ASSERT_EQ(counts_of(explore(trial.model, job, {SearchOrder::depth_first})), expected);
    ASSERT_EQ(counts_of(build_graph(trial.model, job).figures()), expected);
    ASSERT_EQ(counts_step_by_step(trial.model), expected);
  }
}

// Wider nets than a Trial's: sets of rules with several words, implied fields, and growing ones.
TEST(Restricted, ANetCutsItsOwnRulesAsAWrapperWould) {
  std::mt19937 random(1);
  std::uint64_t cuts = 0;
  for (int round = 0; round < 40; ++round) {
    const std::uint32_t places = round % 2 == 0 ? 40 : 8;
    const auto place = [&] { return static_cast<std::uint32_t>(random() % places); };
    petri::Net net;
    for (std::uint32_t i = 0; i < places; ++i)
      net.places.push_back({.name = fmt::format("p{}", i), .tokens = i < 3 ? 1U : 0U});
    net.places.push_back({.name = "pile"});
    for (std::uint32_t i = 0; i < 3 * places; ++i) {
      net.transitions.push_back(
          {.name = fmt::format("t{}", i),
           .arcs = {{place(), petri::ArcKind::input}, {place(), petri::ArcKind::output}}});
      if (random() % 16 == 0)
        net.transitions.back().arcs.push_back({places, petri::ArcKind::output});
    }
    const std::string constraint = fmt::format("pile <= {} & p{} + p{} <= {}", random() % 4,
                                               place(), place(), 1 + random() % 2);
    SCOPED_TRACE(constraint);
    const ModelPtr model = restricted(petri::make_model(net), {.constraints = {constraint}});
    Job job({.threads = 2});
    const Exploration lean = explore(model, job);
    ASSERT_EQ(counts_of(lean), counts_of(build_graph(model, job).figures()));
    cuts += lean.cut;
  }
  EXPECT_GT(cuts, 1000U);
}

TEST(Restricted, AConstraintKeepsSkippingCommutingSteps) {
  const ModelPtr kanban = load_model(test::source_file("data/kanban.pnml"));
  Job job({.threads = 1});
  std::string counters = "colset I = int; var n : I;\n";
  for (int i = 0; i < 4; ++i) {
    counters += fmt::format(
        "place c{0} : I = 0\ntransition t{0}\ntake c{0} n\ngive c{0} (n + 1) mod 6\n", i);
  }
  const auto stored = [&](coloured::Representation how) {
    return coloured::make_model(test::coloured_net(counters), {.representation = how});
  };
  using enum coloured::Representation;
  for (const ModelPtr& whole : {kanban, stored(pooled), stored(unfolded)}) {
    const std::string constraint = whole == kanban ? "working2 <= 1" : "{ms_to_col c1 <= 4}";
    const ModelPtr model = restricted(whole, {.constraints = {constraint}});
    const Exploration lean = explore(model, job);
    EXPECT_LT(lean.lookups, lean.edges * 3 / 4);
    EXPECT_GT(lean.cut, 0);
    EXPECT_EQ(counts_of(lean), counts_of(explore(model, job, {.skip_commuting = false})));
  }
}

TEST(Restricted, RanksCheckpointsAndSavedGraphsKeepTheCuts) {
  const test::Scratch scratch;
  for (unsigned seed = 0; seed < 24; ++seed) {
    Trial trial(seed);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, trial.restrictions.text()));
    const Counts expected = counts_of(trial.figures);
    test::Shelf shelf;
    for (const std::uint64_t most : {trial.figures.states / 2 + 1, trial.figures.states}) {
      test::on_ranks(2, [&](Ranks& ranks) {
        const ModelPtr own = Trial(seed).model;
        Job job({.threads = 1, .max_states = most});
        test::MemoryArchive archive(shelf, ranks);
        const Exploration found = explore(own, job, {.ranks = &ranks, .archive = &archive});
        if (most != trial.figures.states) return;
        EXPECT_EQ(counts_of(found), expected);
      });
    }
    const Graph graph = build_graph(trial.model, trial.job);
    GraphFile(scratch.path("g.trawl")).write(graph, trial.job);
    const ModelPtr saved = load_model(scratch.path("g.trawl"));
    EXPECT_EQ(saved->outline().restrictions, trial.restrictions);
    EXPECT_EQ(counts_of(explore(saved, trial.job)), expected);
    EXPECT_EQ(build_graph(saved, trial.job).cut_steps(), graph.cut_steps());
    EXPECT_EQ(counts_of(explore(restricted(saved, {.max_depth = 1000}), trial.job)), expected);
  }
}

TEST(Restricted, VerdictsAreTheOraclesAndExactOnesThoseOfTheWholeModel) {
  std::map<std::pair<std::optional<bool>, bool>, unsigned> outcomes;
  for (unsigned seed = 0; seed < test::scaled(160); ++seed) {
    Trial trial(seed);
    for (int round = 0; round < 6; ++round) {
      const std::string text = trial.formula(1 + round % 3);
      SCOPED_TRACE(fmt::format("seed {}: {} within {}", seed, text, trial.restrictions.text()));
      const Formula formula = formula_of(text, trial.outline());
      const Answers answers = check(trial.model, {{text, formula}}, trial.job);
      const Answer& answer = answers.list.at(0);
      ++outcomes[{answer.holds, answer.exact}];
      ASSERT_EQ(answers.stopped.has_value(), !answer.known());
      if (answer.exact) {
        ASSERT_EQ(answer.holds, std::optional<bool>(trial.states_where(formula)[kInitialState]));
      }
      if (!answer.method.empty()) continue;
      const auto holds = [&](int bias) -> bool {
        return trial.value(formula, formula.root(), bias)[0];
      };
      ASSERT_EQ(answer.exact, holds(-1) == holds(1));
      ASSERT_EQ(answer.holds, answer.exact || holds(0) ? std::optional(holds(0)) : std::nullopt);
    }
  }
  EXPECT_EQ(outcomes.size(), 4);  // true and false exactly, true within, and not known
  for (const auto& [outcome, count] : outcomes) EXPECT_GT(count, test::scaled(30));
}

TEST(Restricted, AReportClaimsNothingThatTheWholeModelDenies) {
  for (unsigned seed = 0; seed < test::scaled(200); ++seed) {
    Trial trial(seed);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, trial.restrictions.text()));
    const Report whole = make_report(trial.whole, trial.job);
    const Report within = make_report(build_graph(trial.model, trial.job), trial.job);
    EXPECT_EQ(within.dead_states.size(), trial.figures.deadlocks);
    EXPECT_EQ(within.home_states.size(), within.home_is_known ? whole.home_states.size() : 0);
    EXPECT_EQ(within.live_transitions.size(),
              within.live_is_known ? whole.live_transitions.size() : 0);
    for (std::size_t id = 0; id < within.fairness.size(); ++id)
      EXPECT_GE(within.fairness[id], whole.fairness.at(id));
  }
}

TEST(Restricted, ALoopBesideACutIsNotFair) {
  const ModelPtr whole = test::machine_of({{"a", "stay", "a"}, {"a", "leave", "b"}});
  Job job({.threads = 1});
  const Report report = make_report(build_graph(restricted(whole, {{"!b"}}), job), job);
  EXPECT_EQ(report.fairness, (std::vector{Fairness::impartial, Fairness::none}));
  EXPECT_TRUE(report.dead_transitions.empty());
}

// Two regions, whose states start timers of 4, 8 or 12 ms, and are left by those and by inputs.
std::string timed_chart(std::mt19937& random) {
  std::string text = R"(<scxml xmlns="http://www.w3.org/2005/07/scxml"><parallel id="p">)";
  for (const char region : {'a', 'b'}) {
    text += fmt::format(R"(<state id="{}">)", region);
    for (int state = 0; state < 4; ++state) {
      const std::string id = fmt::format("{}{}", region, state);
      const auto leave = [&](const std::string& event, unsigned target) {
        text += fmt::format(R"(<transition event="{}" target="{}{}"/>)", event, region, target % 4);
      };
      text += fmt::format(R"(<state id="{}">)", id);
      const bool has_timer = random() % 4 != 0;
      if (has_timer) {
        text += fmt::format(R"(<onentry><send id="{0}" event="t{0}" delay="{1}ms"/></onentry>
                               <onexit><cancel sendid="{0}"/></onexit>)",
                            id, 4 + 4 * (random() % 3));
        leave("t" + id, state + 1);
      }
      if (!has_timer || random() % 3 == 0)
        leave(random() % 2 == 0 ? "x" : "y", state + random() % 2);
      text += "</state>";
    }
    text += "</state>";
  }
  return text + "</parallel></scxml>";
}

std::string active_states(const Graph& graph, StateId state) {
  const std::string name = graph.state_name(state);
  return name.substr(0, name.find(", pending"));
}

// Follows the whole graph one millisecond at a time.
std::set<std::string> reached_by(const Graph& graph, Duration horizon) {
  using Point = std::tuple<StateId, Duration, std::vector<Duration>>;
  std::set<std::string> reached;
  std::set<Point> seen;
  std::vector<Point> waiting{{0, 0, Timing::from_bytes(graph.outline().start.timing).starts}};
  while (!waiting.empty()) {
    const Point point = waiting.back();
    waiting.pop_back();
    auto [state, now, to_go] = point;
    if (now > horizon || !seen.insert(point).second) continue;
    reached.insert(active_states(graph, state));
    const auto due = std::ranges::find(to_go, 0);
    for (const EdgeId edge : graph.edges(state)) {
      const Timing step = Timing::from_bytes(graph.step_of(edge).timing);
      if (step.expires && *step.expires != due - to_go.begin()) continue;
      std::vector<Duration> after = to_go;
      for (std::size_t i = step.ends.size(); i-- > 0;) after.erase(after.begin() + step.ends[i]);
      after.insert(after.end(), step.starts.begin(), step.starts.end());
      waiting.emplace_back(graph.target(edge), now, after);
    }
    if (due != to_go.end()) continue;
    for (Duration& left : to_go) left -= kMillisecond;
    waiting.emplace_back(state, now + kMillisecond, to_go);
  }
  return reached;
}

TEST(Restricted, AChartReachesByItsHorizonWhatATickingClockDoes) {
  const test::Scratch scratch;
  unsigned fewer = 0;
  for (unsigned seed = 0; seed < test::scaled(60); ++seed) {
    std::mt19937 random(seed);
    const std::string text = timed_chart(random);
    const Graph whole = test::graph_of(load_model(scratch.write("c.scxml", text)));
    if (!has_timers(whole.outline())) continue;
    const Duration horizon = 4 * kMillisecond * (seed % 6);
    const Graph within =
        test::graph_of(restricted(whole.model(), {.horizon = duration_text(horizon)}));
    std::set<std::string> reached;
    for (StateId state = 0; state < within.state_count(); ++state) {
      const std::string name = active_states(within, state);
      reached.insert(name.substr(0, name.find(", timers")));
    }
    ASSERT_EQ(reached, reached_by(whole, horizon)) << seed << ' ' << text;
    fewer += reached != reached_by(whole, 40 * kMillisecond) ? 1 : 0;
  }
  EXPECT_GT(fewer, test::scaled(15));
}

}  // namespace
}  // namespace trawl
