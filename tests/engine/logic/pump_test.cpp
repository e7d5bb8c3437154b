#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/logic/pump_trace.hpp"
#include "engine/model/walker.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/search/explore.hpp"
#include "formats/load.hpp"
#include "formats/restrict.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/files.hpp"

namespace trawl::test {
namespace {

ModelPtr pumping_net(const std::string& lines, const coloured::Settings& settings = {}) {
  const std::string common = R"(
    colset U = unit; colset I = int; colset D = int with 1..3; colset L = list I;
    colset T = unit timed; colset IT = int timed; colset S = int with 0..3000;
    var i, j : I; var d : D; var l : L; var s : S;
  )";
  return coloured::make_model(coloured_net(common + lines), settings);
}

// Takes the first edge that fits, and returns its step.
template <class Fits>
std::optional<Step> take_fitting(Walker& walker, const Fits& fits) {
  const Successors& edges = walker.edges();
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    Step step = walker.model()->step(edges.labels()[edge]);
    if (!fits(step, edges.state(edge))) continue;
    walker.take(edge);
    return step;
  }
  return std::nullopt;
}

// The trace must be a run. Its cycle must then go round again and again, each time to a new state.
// A counter changes the bindings, so where the same step is not there, its transition will do.
void expect_to_pump(const ModelPtr& model, const Trace& trace) {
  Walker walker(model);
  EXPECT_EQ(model->state_name(walker.state()), trace.initial_state);
  std::vector<Step> cycle;
  for (const Trace::Move& move : trace.moves) {
    const auto step = take_fitting(walker, [&](const Step& offered, StateView target) {
      return offered.input == move.input && walker.model()->state_name(target) == move.state;
    });
    ASSERT_TRUE(step) << move.input;
    cycle.push_back(*step);
  }
  ASSERT_LT(trace.loop_start.value(), cycle.size());
  cycle.erase(cycle.begin(), cycle.begin() + static_cast<std::ptrdiff_t>(*trace.loop_start));
  std::set<std::string> ends{trace.moves.back().state};
  for (int round = 0; round < 20; ++round) {
    for (const Step& step : cycle) {
      const auto same = [&](const Step& other, StateView) { return other == step; };
      const auto alike = [&](const Step& other, StateView) {
        return other.transitions == step.transitions;
      };
      ASSERT_TRUE(take_fitting(walker, same) || take_fitting(walker, alike)) << step.input;
    }
    ASSERT_TRUE(ends.insert(walker.model()->state_name(walker.state())).second);
  }
}

// The names of the parts that are proved to grow.
std::string pumped_in(const ModelPtr& model) {
  Job job({.threads = 1, .max_states = 1});
  const std::optional<Pump> pump = trace_pump(model, job);
  if (!pump) return "";
  expect_to_pump(model, pump->trace);
  std::vector<std::string> names;
  for (const Rise& rise : pump->rises) names.push_back(model->outline().parts[rise.part].name);
  return fmt::to_string(fmt::join(names, " "));
}

TEST(Pumps, AreFoundWhereACycleCanRepeat) {
  const std::string counter = "place A : I = 0 \n transition X \n take A i \n";
  const std::string timer = "place C : T = () \n place A : U \n transition X \n take C \n";
  const std::pair<std::string, std::string> cases[] = {
      {counter + "give A i + 1", "A"},
      {counter + "give A 1`(i - 2)", "A"},
      {"place B : I \n" + counter + "give A i + 1 \n give B i", "B A"},
      {"place A : L = [] \n transition X \n take A l \n give A l ^^ [d]", "A"},
      {"place A : L = [] \n transition X \n take A l \n give A d :: l", "A"},
      {"place A : IT = 0 \n transition X \n take A i \n give A i + 1 @+ 3", "A time"},
      {timer + "give C () @+ 5", "time"},
      {timer + "give C () @+ 5 \n give A", "A time"},
      // Inhibitor arcs and priorities that do not bear on the cycle.
      {"place A : I \n place B : U \n transition X \n inhibitor B \n give A 1", "A"},
      {"place A : I \n place B : U \n transition X \n give A 1 \n"
       "transition Y \n priority 1 \n take B \n transition Z \n inhibitor A \n both B",
       "A"},
  };
  for (const auto& [lines, parts] : cases) {
    SCOPED_TRACE(lines);
    const ModelPtr model = pumping_net(lines, {.representation = coloured::Representation::pooled});
    EXPECT_EQ(pumped_in(model), parts);
    Job job({.threads = 1, .max_states = 20'000});
    EXPECT_EQ(explore(model, job).stopped.value().limit(), Limit::unbounded);
  }
}

TEST(Pumps, AreNotFoundInFiniteNetsThatGrowForAWhile) {
  const std::string counter = "place A : I = 0 \n transition X \n take A i \n";
  const std::string cases[] = {
      counter + "guard [i < 50] \n give A i + 1",
      counter + "give A (i + 1) mod 50",
      counter + "give A if i < 50 then i + 1 else i",
      counter + "give A i + 1 \n transition Y \n priority 1 \n take A 50",
      "place B : U = () \n" + counter +
          "give A i + 1 \n take B \n give B if i < 9 then 1`() else empty",
      "place A : S = 2950 \n transition X \n take A s \n give A s + 1",
      "place A : L = [] \n transition X \n take A l \n give A if length l > 9 then [] else 1 :: l",
      "place A : U \n transition X \n give A \n transition Y \n priority 1 \n take A 9`()",
      "place A : U \n transition X \n inhibitor A \n give A",
      "place C : T = () \n transition X \n guard [time () < 50] \n take C \n give C () @+ 5",
      // A token that is ready later ends the cycle.
      ("place C : T = () \n place E : T = () @ 40 \n transition X \n take C \n give C () @+ 5 \n"
       "transition Y \n priority 1 \n take C \n take E"),
  };
  for (const std::string& lines : cases) {
    const ModelPtr model = pumping_net(lines, {.representation = coloured::Representation::pooled});
    EXPECT_EQ(pumped_in(model), "") << lines;
  }
}

TEST(Pumps, OfRandomNetsReplayAndPump) {
  int pumps = 0;
  for (std::uint64_t seed = 0; seed < 90 && !HasFailure(); ++seed) {
    const std::string lines = random_coloured_net(seed);
    SCOPED_TRACE(lines);
    const ModelPtr model = coloured::make_model(
        coloured_net(lines),
        {.time = static_cast<TimeMode>(seed % 3),
         .representation = seed % 2 == 0 ? coloured::Representation::pooled
                                         : coloured::Representation::unfolded});
    Job job({.threads = 1, .max_states = 200});
    if (explore(model, job).stopped) pumps += pumped_in(model).empty() ? 0 : 1;
  }
  EXPECT_GE(pumps, 10);
}

TEST(Pumps, OfAChartReplayAndPump) {
  const Scratch scratch;
  const auto chart = [&](const std::string& transition) {
    return load_model(scratch.write("m.scxml", R"(<scxml datamodel="ecmascript">
        <datamodel><data id="n" expr="0"/></datamodel>
        <state id="a"><transition event="go" target="b"/></state><state id="b">)" +
                                                   transition + "</state></scxml>"),
                      {});
  };
  const std::string add = R"(<assign location="n" expr="n + 1"/></transition>)";
  EXPECT_EQ(pumped_in(chart(R"(<transition event="add" target="a">)" + add)), "n");
  EXPECT_EQ(pumped_in(chart(R"(<transition event="add" cond="n &lt; 30" target="a">)" + add)), "");
  EXPECT_EQ(
      pumped_in(chart(R"(<transition event="arm"><send event="ring" delay="1s"/></transition>)")),
      "pending.ring");
}

TEST(Pumps, SurviveOnlyTheRestrictionsThatCannotCutThem) {
  const ModelPtr net =
      pumping_net("place A : U \n place B : U \n transition X \n give A \n transition Y \n give B");
  EXPECT_EQ(pumped_in(restricted(net, {.constraints = {"A <= 50"}})), "B");
  EXPECT_EQ(pumped_in(restricted(net, {.disabled = {"Y"}})), "A");
  EXPECT_EQ(pumped_in(restricted(net, {.constraints = {"A + B <= 9"}})), "");
  EXPECT_EQ(pumped_in(restricted(net, {.max_depth = 9})), "");
}

TEST(Stops, NameOnlyWhatKeepsGrowing) {
  const auto why_stopped = [](const std::string& lines) {
    Job job({.threads = 1, .max_states = 20});
    return std::string(explore(pumping_net(lines), job).stopped.value().what());
  };
  const std::string counter = "place A : I = 0 \n transition X \n take A i \n";
  EXPECT_THAT(why_stopped(counter + "guard [i >= 0] \n give A i + 1"),
              testing::EndsWith("; still growing: place 'A'"));
  for (const std::string& finite :
       {counter + "guard [i < 900] \n give A i + 1", counter + "give A (7 * i + 1) mod 100003",
        std::string("place A : U = 9000`() \n place B : U \n transition X \n take A \n give B")}) {
    EXPECT_EQ(why_stopped(finite), "the limit of 20 states is reached") << finite;
  }
}

}  // namespace
}  // namespace trawl::test
