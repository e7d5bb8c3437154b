#include <random>
#include <set>

#include <fmt/core.h>

#include "engine/models/chart/interpreter.hpp"
#include "formats/machine/readers.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

// Mostly local transitions in parallel regions, with some of every other feature.
class ChartDraw {
 public:
  explicit ChartDraw(unsigned seed) : random_(seed), calm_(1 + static_cast<int>(seed % 4)) {}

  std::string text() {
    add_state(0, 0);
    return scxml(
        "<datamodel><data id='x' expr='0'/><data id='y' expr='0'/><data id='id'/></datamodel>" +
        written(0) + "<final id='end'/>");
  }

 private:
  struct Node {
    int parent = 0;
    std::string tag;
    std::vector<int> children;
  };

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int odds) { return below(odds) == 0; }

  int add_state(int parent, int depth) {
    const int id = static_cast<int>(nodes_.size());
    const bool leaf = depth == 4 || (depth >= 2 && !one_in(5));
    nodes_.push_back({parent, depth == 0 || (!leaf && one_in(5)) ? "parallel" : "state"});
    if (leaf && nodes_[parent].tag == "state" && !nodes_[parent].children.empty()) {
      if (one_in(8)) nodes_[id].tag = one_in(2) ? "final" : "history";
    }
    for (int count = leaf ? 0 : depth < 2 ? 3 + below(2) : 2; count > 0; --count) {
      const int child = add_state(id, depth + 1);
      nodes_[id].children.push_back(child);
    }
    return id;
  }

  std::string action() {
    const char variable = one_in(2) ? 'x' : 'y';
    switch (below(8)) {
      case 5:
        return fmt::format("<log expr='{} ? null.field : 0'/>", variable);
      case 6:
        return fmt::format("<send event='r0' targetexpr='[\"#_internal\", \"#_service\"][{}]'/>",
                           variable);
      case 7:
        return one_in(2)
                   ? "<cancel sendidexpr='id'/><send event='later' idlocation='id' delay='2s'/>"
                   : "<foreach array='[x, 0]' item='y'><raise event='r1'/></foreach>";
      case 0:
        return fmt::format("<assign location='{0}' expr='({0} + 1) % 2'/>", variable);
      case 1:
        return fmt::format("<raise event='r{}'/>", below(2));
      case 2:
        return "<cancel sendid='t'/><send id='t' event='late' delay='1s'/>";
      case 3:
        return "<cancel sendid='t'/>";
      default:
        return fmt::format("<send event='out' namelist='{}'/>", variable);
    }
  }

  std::string transition(int source) {
    const std::vector<int>& siblings = nodes_[nodes_[source].parent].children;
    const int target = one_in(10 * calm_) ? below(nodes_.size()) : siblings[below(siblings.size())];
    const std::string events[] = {"",
                                  "r0",
                                  "r1",
                                  "late",
                                  "shared",
                                  fmt::format("done.state.s{}", source),
                                  "error.execution",
                                  "error.communication",
                                  "done.invoke"};
    const std::string event = one_in(3 * calm_) ? events[below(9)] : fmt::format("e{}", source);
    std::string guard;
    if (event.empty() || one_in(6 * calm_))
      guard = one_in(2) ? "x == 1" : fmt::format("In(\"s{}\")", below(nodes_.size()));
    if (event.starts_with('e') && event.size() < 5 && one_in(20 * calm_)) guard = "[{}][y].field";
    const std::string to = one_in(60 * calm_) ? "end"
                           : one_in(12)       ? ""
                                              : fmt::format("s{}", target);
    const char* type = one_in(2) ? "internal" : "external";
    return fmt::format("<transition event='{}' cond='{}' target='{}' type='{}'>{}</transition>",
                       event, guard, to, type, one_in(5 * calm_) ? action() : "");
  }

  std::string written(int id) {
    const Node& node = nodes_[id];
    if (node.tag == "history")
      return fmt::format("<history id='s{}' type='{}'/>", id, one_in(2) ? "deep" : "shallow");
    std::string inside;
    for (const char* tag : {"onentry", "onexit"}) {
      if (one_in(15 * calm_)) inside += fmt::format("<{0}>{1}</{0}>", tag, action());
    }
    if (node.tag != "final") {
      if (one_in(20) && !std::exchange(invokes_, true)) {
        inside +=
            fmt::format("<invoke id='service' type='x' namelist='x' autoforward='{}'/>", one_in(3));
      }
      for (int count = node.children.empty() ? 1 + below(2) : below(5) / 4; count > 0; --count)
        inside += transition(id);
    }
    for (const int child : node.children) inside += written(child);
    return fmt::format("<{0} id='s{1}'>{2}</{0}>", node.tag, id, inside);
  }

  std::mt19937 random_;
  int calm_;  // how much rarer the features that tie regions together are
  std::vector<Node> nodes_;
  bool invokes_ = false;
};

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
    const std::string text = ChartDraw(seed).text();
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
