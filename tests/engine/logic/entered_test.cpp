#include <algorithm>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/graph/build.hpp"
#include "engine/graph/reached.hpp"
#include "engine/logic/check.hpp"
#include "engine/logic/last_step_graph.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

constexpr std::uint32_t kRandomChartStates = 6;

// Some states pass each step on to a later one. In a flat machine none does.
ModelPtr random_passing_model(std::mt19937_64& random, bool flat) {
  std::string chart = R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">)";
  std::string machine = "digraph { __start0 -> s0; s0; s1; s2; s3; s4; s5;";
  for (std::uint32_t state = 0; state < kRandomChartStates; ++state) {
    chart += fmt::format("<state id='s{}'>", state);
    if (const std::uint32_t later = kRandomChartStates - 1 - state; later > 0 && random() % 3 == 0)
      chart += fmt::format("<transition target='s{}'/>", state + 1 + random() % later);
    for (const char* event : {"a", "b"}) {
      if (random() % 3 == 0) continue;
      const auto target = random() % kRandomChartStates;
      chart += fmt::format("<transition event='{}' target='s{}'/>", event, target);
      machine += fmt::format("s{} -> s{} [label=\"{}/x\"];", state, target, event);
    }
    chart += "</state>";
  }
  const Scratch scratch;
  return load_model(flat ? scratch.write("m.dot", machine + "}")
                         : scratch.write("m.scxml", chart + "</scxml>"));
}

// The plain meaning: a node for the start, for each edge, and for the repeats of each state. Each
// node has a successor, so the textbook's equations apply.
class UnfoldedSteps {
 public:
  using Holds = std::vector<bool>;
  struct Piece {
    std::string text;
    Holds holds;
  };

  UnfoldedSteps(const Graph& graph, std::mt19937_64& random) : graph_(graph), random_(random) {
    nodes_.push_back({kInitialState, graph.outline().start.entered});
    for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
      nodes_.push_back({graph.target(edge), graph.step_of(edge).entered});
    for (StateId state = 0; state < graph.state_count(); ++state) nodes_.push_back({state, {}});
  }

  Piece piece(int depth) {
    if (depth == 0) return atom();
    const Piece a = piece(depth - 1), b = piece(random_() % depth);
    const bool all = random_() % 2 == 0;
    const char paths = all ? 'A' : 'E';
    const Holds always(nodes_.size(), true), never(nodes_.size());
    switch (random_() % 7) {
      case 0:
        return {fmt::format("!({})", a.text), where([&](auto at) { return !a.holds[at]; })};
      case 1:
        return {fmt::format("({}) & ({})", a.text, b.text),
                where([&](auto at) { return a.holds[at] && b.holds[at]; })};
      case 2:
        return {fmt::format("{}X ({})", paths, a.text),
                where([&](auto at) { return is_dead(at) ? all : next_in(all, a.holds, at); })};
      case 3:
        return {fmt::format("{}F ({})", paths, a.text), until(all, always, a.holds, false)};
      case 4:
        return {fmt::format("{}G ({})", paths, a.text), until(all, a.holds, never, true)};
      default:
        const bool weak = random_() % 2 == 0;
        return {fmt::format("{}[({}) {} ({})]", paths, a.text, weak ? 'W' : 'U', b.text),
                until(all, a.holds, b.holds, weak)};
    }
  }

 private:
  struct Node {
    StateId state;
    std::vector<std::uint32_t> entered;
  };

  Holds where(const std::function<bool(std::size_t)>& test) const {
    Holds holds(nodes_.size());
    for (std::size_t at = 0; at < holds.size(); ++at) holds[at] = test(at);
    return holds;
  }
  bool is_dead(std::size_t at) const { return graph_.edges(nodes_[at].state).empty(); }

  bool next_in(bool all, const Holds& holds, std::size_t at) const {
    if (is_dead(at)) return holds[1 + graph_.edge_count() + nodes_[at].state];
    for (const EdgeId edge : graph_.edges(nodes_[at].state)) {
      if (holds[1 + edge] != all) return !all;
    }
    return all;
  }

  Holds until(bool all, const Holds& a, const Holds& b, bool weak) const {
    Holds holds(nodes_.size(), weak);
    for (std::size_t round = 0; round <= nodes_.size(); ++round)
      holds = where([&](auto at) { return b[at] || (a[at] && next_in(all, holds, at)); });
    return holds;
  }

  Piece atom() {
    const auto choice = random_() % 8;
    if (choice == 0) return {"deadlock", where([&](auto at) { return is_dead(at); })};
    if (choice == 1)
      return {"initial", where([&](auto at) { return nodes_[at].state == kInitialState; })};
    if (choice == 2) {
      const StateId state = random_() % graph_.state_count();
      return {graph_.state_name(state), where([&](auto at) { return nodes_[at].state == state; })};
    }
    const std::uint32_t part = random_() % graph_.outline().parts.size();
    return {fmt::format("entered({})", graph_.outline().parts[part].name),
            where([&](auto at) { return std::ranges::count(nodes_[at].entered, part) != 0; })};
  }

  const Graph& graph_;
  std::mt19937_64& random_;
  std::vector<Node> nodes_;
};

TEST(Entered, MeansTheSameAsOnTheUnfoldedSteps) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    std::mt19937_64 random(seed);
    const ModelPtr model = random_passing_model(random, seed % 4 == 0);
    const Graph graph = build_graph(model, job);
    Vocabulary vocabulary(model->outline());
    UnfoldedSteps oracle(graph, random);
    for (int round = 0; round < 12; ++round) {
      const auto [text, holds] = oracle.piece(round % 4);
      const Answer answer = check(model, {{text, parse_formula(text, vocabulary)}}, job).list[0];
      ASSERT_EQ(answer.holds, std::optional<bool>(holds[0])) << seed << ": " << text;
    }
  }
}

TEST(Entered, IsWhatTheRefusalOfAStateThatIsOnlyPassedPointsTo) {
  Job job({.threads = 1});
  std::size_t refused = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    const Graph graph = build_graph(random_passing_model(random, false), job);
    for (std::uint32_t part = 0; part < kRandomChartStates; ++part) {
      const bool passed = entered_parts(graph)[part] && !never_held(graph, {part}, job).empty();
      refused += passed ? 1 : 0;
      for (const char* form : {"AG !s{}", "true | s{}", "AG EF s{}"}) {
        // A fresh model has made no step yet.
        const ModelPtr model = random_passing_model(random = std::mt19937_64(seed), false);
        Vocabulary vocabulary(model->outline());
        const std::string text = fmt::format(fmt::runtime(form), part);
        std::string cause;
        try {
          check(model, {{text, parse_formula(text, vocabulary)}}, job);
        } catch (const InputError& error) {
          cause = error.what();
        }
        EXPECT_EQ(cause.find("entered(s") != std::string::npos, passed) << seed << ": " << text;
      }
    }
  }
  EXPECT_GT(refused, 5);
}

TEST(LastStep, HasTheSameGraphWhetherExploredOrMadeFromTheModels) {
  Job job({.threads = 1});
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    std::mt19937_64 random(seed);
    const ModelPtr model = random_passing_model(random, false);
    StepEvents events;
    for (std::uint32_t event = 0; event < 70; ++event) {  // more than one word holds
      events.push_back({event < 64 ? &Step::entered : &Step::transitions, {event % 3}});
    }
    const Graph explored = build_graph(remembering(model, events), job);
    const LastStepGraph made(build_graph(model, job), events, job);
    ASSERT_EQ(listing(made.graph()), listing(explored)) << seed;
    for (StateId state = 0; state < explored.state_count(); ++state)
      EXPECT_EQ(made.graph().packed(state), explored.packed(state)) << seed;
  }
}

}  // namespace
}  // namespace trawl::test
