#include "engine/model/plain_net.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/logic/last_step.hpp"
#include "engine/model/token_game.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/support/job.hpp"
#include "engine/symbolic/net_question.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/formats/machine/local_charts.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {
namespace {

using Contents = std::map<std::pair<std::uint32_t, ValueId>, std::uint64_t>;
using Edge = std::pair<std::string, Contents>;

std::shared_ptr<const PlainNet> net_for(const ModelPtr& model) {
  Job job({.threads = 1});
  return model->plain_net(job);
}

Contents contents_of(const Model& model, StateView state) {
  std::vector<Holding> held;
  model.contents(state, held);
  Contents contents;
  for (const auto& [part, value, count] : held) contents[{part, value}] += count;
  return contents;
}

Contents contents_of(const PlainNet& net, const petri::Marking& marking) {
  Contents contents;
  for (std::size_t place = 0; place < marking.size(); ++place) {
    if (marking[place] == 0) continue;
    for (const auto& [part, value, count] : net.shows[place]) {
      if (count != 0) contents[{part, value}] += marking[place] * count;
    }
  }
  return contents;
}

std::string text_of(const Step& step) {
  return fmt::format("{} / {} fires {} enters {}", step.input, step.output,
                     fmt::join(step.transitions, ","), fmt::join(step.entered, ","));
}

// Goes depth first through some states of both, and expects the same edges from each, and one
// marking for each state. Returns how many it has compared.
std::size_t compare_graphs(const ModelPtr& model, const PlainNet& net, std::size_t most_states) {
  struct Waiting {
    petri::Marking marking;
    ModelPtr packed_for;
    std::vector<Word> state;
  };
  std::vector<Waiting> waiting{{net.rules->initial, model, model->initial_state()}};
  std::map<Contents, petri::Marking> seen{
      {contents_of(*model, model->initial_state()), net.rules->initial}};
  EXPECT_EQ(contents_of(net, net.rules->initial), seen.begin()->first);
  Walker walker(model);
  petri::TokenGame game(*net.rules);
  std::size_t compared = 0;
  for (; !waiting.empty() && compared < most_states && !testing::Test::HasFailure(); ++compared) {
    const Waiting from = std::move(waiting.back());
    waiting.pop_back();
    walker.go_to(*from.packed_for, from.state);
    const Successors& edges = walker.edges();
    std::multiset<Edge> expected, actual;
    std::map<Contents, std::vector<Word>> targets;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const Contents target = contents_of(*walker.model(), edges.state(edge));
      expected.emplace(text_of(walker.model()->step(edges.labels()[edge])), target);
      targets[target].assign(edges.state(edge).begin(), edges.state(edge).end());
    }
    game.go_to(from.marking);
    const std::span<const std::uint32_t> enabled = game.enabled();
    for (const std::uint32_t rule : std::vector(enabled.begin(), enabled.end())) {
      game.go_to(from.marking);
      game.fire(rule);
      const Contents target = contents_of(net, game.marking());
      actual.emplace(text_of(net.step(rule)), target);
      const auto [known, fresh] = seen.emplace(target, game.marking());
      EXPECT_EQ(known->second, game.marking());
      if (fresh) waiting.push_back({game.marking(), walker.model(), targets[target]});
    }
    EXPECT_EQ(actual, expected);
  }
  return compared;
}

TEST(PlainNets, OfRandomColouredNetsHaveTheirGraphs) {
  using coloured::Representation;
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    const std::string lines = random_coloured_net(seed);
    SCOPED_TRACE(lines);
    for (const auto representation : {Representation::pooled, Representation::unfolded}) {
      const ModelPtr model = coloured::make_model(
          coloured_net(lines), {.time = TimeMode::ignore, .representation = representation});
      if (const auto net = net_for(model)) compared += compare_graphs(model, *net, 40);
    }
  }
  EXPECT_GT(compared, 800);
}

TEST(PlainNets, OfRandomChartsHaveTheirGraphs) {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(random_scxml(seed, ChartFeatures::timeless));
    try {
      const ModelPtr model = random_local_chart(seed);
      if (const auto net = net_for(model)) compared += compare_graphs(model, *net, 40);
    } catch (const InputError& error) {
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "does not come to rest", error.what());
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST(PlainNets, LeaveManyRegionsInOneRule) {
  const ModelPtr model =
      load_text("m.scxml", regions_scxml(20, true,
                                         "<transition event='stop' target='off'/>"
                                         "<transition event='again' target='all'/>"));
  const auto net = net_for(model);
  ASSERT_TRUE(net);
  EXPECT_EQ(net->rules->all.size(), 3 * 20 + 2);
  EXPECT_EQ(compare_graphs(model, *net, 30), 30);
}

TEST(PlainNets, KeepAVariableWithTheStatesThatBoundIt) {
  const ModelPtr model = load_text(
      "m.scxml",
      scxml("<datamodel><data id='n' expr='0'/></datamodel>"
            "<state id='a'><transition event='up' target='b'><assign location='n' expr='n + 1'/>"
            "</transition></state>"
            "<state id='b'><transition event='down' target='a'><assign location='n' expr='n - 1'/>"
            "</transition></state>"));
  const auto net = net_for(model);
  ASSERT_TRUE(net);
  EXPECT_EQ(compare_graphs(model, *net, 10), 2);
}

TEST(PlainNets, StandAsideForWhatIsNotLocal) {
  std::string ticking = "<parallel id='all'>";
  for (int region = 0; region < 40; ++region) {
    ticking += fmt::format(
        "<state id='r{0}'><state id='a{0}'><transition event='tick' target='b{0}'/></state>"
        "<state id='b{0}'/></state>",
        region);
  }
  EXPECT_FALSE(net_for(load_text("m.scxml", scxml(ticking + "</parallel>"))));
  EXPECT_FALSE(net_for(
      load_text("m.scxml", scxml("<state id='a'><onentry><send event='late' delay='1s'/></onentry>"
                                 "<transition event='late' target='a'/></state>"))));
  const ModelPtr local = load_text("m.scxml", regions_scxml(2, true));
  Vocabulary vocabulary(local->outline());
  StepEvents events;
  add_untold_events(*local, parse_formula("EF entered(b0)", vocabulary), events);
  EXPECT_TRUE(net_for(local));
  EXPECT_FALSE(net_for(remembering(local, std::move(events))));
}

TEST(PlainNets, TellNoNumberOfAVariableThatMayLackAValue) {
  const ModelPtr model =
      load_text("m.scxml", scxml("<datamodel><data id='n' expr='0'/></datamodel><state id='a'>"
                                 "<transition event='set'><script>n = 1; late = 1</script>"
                                 "</transition></state>"));
  const auto net = net_for(model);
  ASSERT_TRUE(net);
  Vocabulary vocabulary(model->outline());
  NetTranslator translator(*model, *net);
  EXPECT_TRUE(translator.translate(parse_formula("n < 1", vocabulary)));
  EXPECT_FALSE(translator.translate(parse_formula("late < 1", vocabulary)));
}

TEST(PlainNets, GroupPlacesByEachComponentOfTheirColours) {
  const ModelPtr model = coloured::make_model(coloured_net(R"(
    colset D = index d with 1..3;
    colset M = product D * D;
    var s, r : D;
    place Idle : D = D.all()
    place Sent : M
    transition Send
    take Idle s
    give Sent (s, r))"));
  const auto net = net_for(model);
  ASSERT_TRUE(net);
  using Groups = std::vector<std::uint32_t>;
  EXPECT_EQ(net->groupings, (std::vector{Groups{1, 2, 3, 1, 1, 1, 2, 2, 2, 3, 3, 3},
                                         Groups{1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3}}));
}

TEST(PlainNets, GroupPlacesByNestedUnitsEvenIfThoseFormACircle) {
  const auto net = net_for(load_text(
      "m.pnml",
      "<pnml><net id='n'><page id='g'><place id='a'/><place id='b'/><place id='c'/>"
      "<transition id='t'/><arc id='x' source='a' target='t'/>"
      "<toolspecific tool='nupn'><structure root='u0'>"
      "<unit id='u2'><places>a\nc ghost</places><subunits>u0</subunits></unit>"
      "<unit id='u0'><places/><subunits>u1 u2 u3</subunits></unit>"
      "<unit id='u1'><places>b</places></unit></structure></toolspecific></page></net></pnml>"));
  EXPECT_EQ(net->groupings, (std::vector<std::vector<std::uint32_t>>{{2, 1, 2}}));
}

}  // namespace
}  // namespace trawl::test
