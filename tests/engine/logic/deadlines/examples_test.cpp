#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "engine/models/coloured/model.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

// A token goes round A, B and C. `first` and `second` are the arcs into B and C.
ModelPtr ring(std::string_view first, std::string_view second, std::string_view guard = "true",
              bool real_time = false) {
  coloured::Net net = coloured_net(fmt::format(R"(
      colset I = int timed;
      var n : I;
      place A : I = 0
      place B : I =
      place C : I =
      transition Occlude
      guard {}
      take A n
      give B {}
      transition Alarm
      take B n
      give C {}
      transition Clear
      take C n
      give A n@+{})",
                                               guard, first, second, real_time ? "0.7" : "7"));
  net.real_time = real_time;
  return coloured::make_model(std::move(net));
}

Answer answer_to(const ModelPtr& model, const std::string& text) {
  Vocabulary names(model->outline());
  Job job({.threads = 1, .max_states = 600});
  const auto parse = text.starts_with('G') ? parse_ltl : parse_formula;
  return check(model, {{text, parse(text, names)}}, job).list[0];
}

TEST(Deadlines, ACyclicNetNeedsNoClockButItsTraceShowsIt) {
  const ModelPtr net = ring("n@+20", "n@+5");
  EXPECT_EQ(answer_to(net, "AG (B -> AF<=20 C)").holds, true);
  const Trace trace = answer_to(net, "AG (C -> AF<=11 B)").trace.value();
  EXPECT_THAT(trace.moves.back().state, HasSubstr("time=32"));
  EXPECT_EQ(trace.overrun, (Trace::Overrun{2, 3, "11"}));
}

TEST(Deadlines, AFarDeadlinePassesInALoop) {
  const Trace trace = answer_to(ring("n@+20", "n@+5"), "EG<=1000000000000 true").trace.value();
  EXPECT_EQ(trace.moves.size() - trace.loop_start.value(), 3);
}

TEST(Deadlines, WhatCanTellTheTimeKeepsTheClock) {
  const ModelPtr net = ring("n@+20", "n@+5");
  EXPECT_EQ(answer_to(net, "EF<=40 (A & time == 25)").holds, true);
  EXPECT_EQ(answer_to(net, "EF<=40 (A & {IntInf.toInt (time ()) = 25})").holds, true);
  const ModelPtr stops = ring("n@+20", "n@+5", "IntInf.toInt (time ()) < 50");
  EXPECT_EQ(answer_to(stops, "AG (C -> AF<=12 B)").holds, false);
  EXPECT_EQ(answer_to(ring("(n+1)@20", "n@+5", "n < 2"), "AG (B & time > 20 -> AF<=0 C)").holds,
            true);
  EXPECT_EQ(answer_to(ring("(n+1)@20", "n@+5", "n < 2"), "AG (B -> AF<=19 C)").holds, false);
}

TEST(Deadlines, RealTimesAddUpWithoutRoundingFaults) {
  const ModelPtr net = ring("n@+0.1", "n@+0.2", "true", /*real_time=*/true);
  for (const char* tail : {"", " | X false"}) {
    const auto holds = [&](const char* limit) {
      return answer_to(net, fmt::format("G (B -> F<={} fired(Clear)){}", limit, tail)).holds;
    };
    EXPECT_EQ(holds("0.3"), true);
    EXPECT_EQ(holds("0.2999999"), false);
  }
}

TEST(Deadlines, DecimalPeriodsComeRoundAgain) {
  coloured::Net net = coloured_net(R"(
      colset U = unit timed;
      place P : U = ()
      place Q : U = ()
      transition Quick
      take P ()
      give P ()@+0.3
      transition Slow
      delay @+0.7
      take Q ()
      give Q ()@+0.4)");
  net.real_time = true;
  const ModelPtr model = coloured::make_model(std::move(net));
  EXPECT_EQ(answer_to(model, "G F<=1.1 fired(Slow)").holds, true);
  EXPECT_EQ(answer_to(model, "G F<=0.99 fired(Slow)").holds, false);
}

TEST(Deadlines, AnInfiniteNetGetsWhatAFiniteRunShows) {
  const ModelPtr slower = ring("n@+n", "n+1");
  EXPECT_EQ(answer_to(slower, "G (B -> F<=3 C)").trace.value().moves.size(), 14);
  EXPECT_EQ(answer_to(slower, "G (B -> F<=3 C) | X false").holds, false);
  EXPECT_EQ(answer_to(slower, "AG<=20 (B -> AF<=3 C)").holds, true);
  EXPECT_FALSE(answer_to(slower, "G (C -> F<=0 A)").known());
}

TEST(Deadlines, ACutAfterTheDeadlineLeavesTheVerdictExact) {
  const ModelPtr net = restricted(ring("n@+20", "n@+5"), {.horizon = "10"});
  EXPECT_EQ(answer_to(net, "EF<=19 C").holds, false);
  EXPECT_FALSE(answer_to(net, "EF<=20 C").known());
  EXPECT_TRUE(answer_to(net, "AG<=19 !C").exact);
  EXPECT_FALSE(answer_to(net, "AG<=20 !C").exact);
  EXPECT_EQ(answer_to(net, "AF<=19 C").holds, false);
}

TEST(Deadlines, ALoopThatTakesNoTimeIsReportedUnlessItIsUnfair) {
  const ModelPtr chart = load_text("m.scxml", scxml(R"(
      <state id="waiting"><onentry><send event="ring" delay="5s"/></onentry>
        <transition event="poke"/><transition event="ring" target="ringing"/></state>
      <state id="ringing"/>)"));
  for (const char* text : {"AF<=5s ringing", "G F<=5s ringing | X false"}) {
    const Answer answer = answer_to(chart, text);
    EXPECT_EQ(answer.holds, true);
    const Trace& loop = answer.standstill.value();
    EXPECT_EQ(loop.moves.at(loop.loop_start.value()).input, "poke");
  }
  EXPECT_FALSE(answer_to(chart, "AF<=4s ringing").standstill);

  Vocabulary names(chart->outline());
  names.assume({.weak = names.actions("ring")});
  Job job({.threads = 1});
  const Answer fair = check(chart, {{"", parse_formula("AF<=5s ringing", names)}}, job).list[0];
  EXPECT_EQ(fair.holds, true);
  EXPECT_FALSE(fair.standstill);
}

TEST(Deadlines, AFarDeadlineOfAChartGetsAllItsRounds) {
  const ModelPtr chart = load_text("m.scxml", scxml(R"(
      <state id="on"><onentry><send event="beat" delay="1s"/></onentry>
        <transition event="beat" target="on"/><transition event="stop" target="off"/></state>
      <state id="off"/>)"));
  EXPECT_EQ(answer_to(chart, "AF<=10m off").trace.value().moves.size(), 601);
}

}  // namespace
}  // namespace trawl::test
