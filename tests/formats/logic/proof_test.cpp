#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "engine/logic/proof/prover.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/models/petri/net.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/formats/logic/asked.hpp"
#include "tests/formats/machine/machine_testing.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

Proof proof_of(const ModelPtr& model, const std::string& goal, std::uint64_t states = 1000) {
  Vocabulary vocabulary(model->outline());
  const Formula formula = parse_formula(goal, vocabulary);
  Job job({.threads = 1});
  return prove(model, {&formula, 1}, states, job)[0];
}

// The oracle is a search of the model itself that ends before it would ask the prover.
class RandomProofs : public testing::Test {
 protected:
  static constexpr std::uint64_t kRounds = kSanitized ? 15 : 60;

  void compare(const ModelPtr& model, const std::string& goal) {
    SCOPED_TRACE(goal);
    const Answer plain = answer_to(model, "EF (" + goal + ")", {.threads = 1, .max_states = 400});
    ASSERT_EQ(plain.method, "");
    const Proof proof = proof_of(model, goal);
    EXPECT_FALSE(proof.ceiling && plain.holds == true);
    EXPECT_FALSE(proof.trace && plain.holds == false);
    proved += proof.ceiling && !plain.known() ? 1 : 0;
    EXPECT_FALSE(proof.trace && proof.trace->shortest);
    confirmed += proof.trace && proof.trace->moves.size() > 3 ? 1 : 0;
  }
  void expect_both_outcomes() const {
    EXPECT_GT(proved, kRounds / 8);
    EXPECT_GT(confirmed, kRounds / 16);
  }

  unsigned below(unsigned bound) { return random() % bound; }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }
  std::string relation() { return one_of({"<", "<=", "==", ">=", ">", "==", ">"}); }

  std::mt19937 random{1};
  std::uint64_t proved = 0, confirmed = 0;
};

TEST_F(RandomProofs, AgreeWithASearchOfPlainNets) {
  using enum petri::ArcKind;
  constexpr std::array kKinds{input,  input,  input, output,    output,
                              output, output, read,  inhibitor, reset};
  for (std::uint64_t round = 0; round < 4 * kRounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    petri::Net net;
    for (unsigned place = 0; place < 4; ++place)
      net.places.push_back({.name = fmt::format("p{}", place), .tokens = below(3)});
    for (unsigned number = 0; number < 4; ++number) {
      auto& transition =
          net.transitions.emplace_back(petri::Net::Transition{fmt::format("t{}", number)});
      transition.priority = round % 4 == 0 ? below(2) : 0;
      for (std::uint32_t place = 0; place < 4; ++place) {
        while (below(5) < 2)
          transition.arcs.push_back({place, kKinds[below(10)], 1 + below(2) * below(5)});
      }
    }
    const ModelPtr model = petri::make_model(net);
    const auto atom = [&] {
      return one_of({fmt::format("p{} {} {}", below(4), relation(), below(9)),
                     fmt::format("p{} - p{} {} {}", below(4), below(4), relation(), below(7)),
                     fmt::format("!enabled(t{})", below(4)),
                     fmt::format("enabled(t{})", below(4))});
    };
    for (const std::string& goal :
         {"deadlock" + std::string(), atom(), atom() + " & !(" + atom() + ")"})
      compare(model, goal);
    const Answer greatest = answer_to(model, "EF p0 - p1 > 3", {.threads = 1, .max_states = 400});
    if (greatest.holds != true) continue;
    EXPECT_GT(proof_of(model, "max(p0 - p1)").ceiling.value_or(4), 3);
  }
  expect_both_outcomes();
}

TEST_F(RandomProofs, AgreeWithASearchOfColouredNets) {
  for (std::uint64_t round = 0; round < kRounds && !HasFailure(); ++round) {
    const bool timed = round % 3 == 0;
    std::string lines = fmt::format(R"(colset I = int;
      colset U = unit{};
      colset P = product I * I;
      var a, b, c, m : I;
      var p : P;
      place N : I = 1`0
      place Pair : P = 1`(0, 0)
      place Turn : U = 1`()
      place Pile : I =
      place Done : I =
      )",
                                    timed ? " timed" : "");
    for (unsigned number = 0; number < 4; ++number) {
      const auto value = [&] {
        return one_of({"0", "a", "b", "c", "a + 1", "b + 1", "c + 1", "a mod 3", "m"});
      };
      lines += fmt::format("transition T{}\ntake N c\ngive N {}\n", number,
                           one_of({"c", "c + 1", "c", value()}));
      lines += one_of({"take Pair (a, b)\n", "take Pair (a, b)\n", "take Pair (a, b)\n",
                       "take Pair p as (a, b)\n"});
      lines += fmt::format("give Pair ({}, {})\n", one_of({"a", "(a + 1) mod 4", value()}),
                           one_of({"b", "b + 1", timed ? "IntInf.toInt (time ())" : "b", value()}));
      lines += fmt::format("guard [m = {}{}]\n", one_of({"0", "1", "b + 1", "c"}),
                           one_of({"", "", "", ", a = 3", ", b > 4", ", c = 5", ", m = 2"}));
      lines +=
          one_of({"", "give Pile 1`7\n", "give Pile 1`7\n", "take Pile 3`7\n", "inhibitor Pile\n",
                  "take Pile (a + 1)`7\n", "take Pile c\n", "give Pile m\n"});
      lines += one_of(
          {"", "", "give Done 1`a\n", "give Done if b > 2 then 1`1 else empty\n", "reset Pile\n"});
      if (timed)
        lines += fmt::format("take Turn ()\ngive Turn () @+ {}\n", one_of({"1", "2", "a"}));
      if (round % 5 == 0) lines += one_of({"", "priority 10\n"});
    }
    SCOPED_TRACE(lines);
    const ModelPtr model = coloured_model(lines);
    for (const std::string& goal :
         {one_of({"deadlock", "Done > 0", "count(Done, 3) > 0"}),
          fmt::format("enabled(T{})", below(4)),
          fmt::format("Pile {} {} & Done > 1", relation(), below(6)),
          one_of({"{List.exists (fn x => x = 3) Done}", "{size Pile = 5}", "{ms_to_col N = 6}"})}) {
      compare(model, goal);
    }
    if (round % 5 == 1)
      compare(model, round % 2 == 0 ? "{size Pile} + Done > 4" : "{#2 (ms_to_col Pair)} == 3");
  }
  expect_both_outcomes();
}

TEST_F(RandomProofs, AgreeWithASearchOfCharts) {
  for (std::uint64_t round = 0; round < kRounds && !HasFailure(); ++round) {
    std::string body = R"(<datamodel><data id="x" expr="0"/><data id="y" expr="0"/>
                          <data id="log" expr="[]"/></datamodel>)";
    const auto name = [&] { return one_of({"x", "y"}); };
    const auto action = [&] {
      return one_of({name() + "++", name() + "++", name() + "--", name() + " += 2", name() + " = 0",
                     "log.push(" + name() + ")", "y = x * 2", "x = x - 3", ""});
    };
    for (unsigned state = 0; state < 4; ++state) {
      body += fmt::format(R"(<state id="s{}"><onentry><script>{}</script></onentry>)", state,
                          below(3) == 0 ? action() : "");
      for (unsigned event = 0; event < 2; ++event) {
        const std::string guard =
            one_of({"true", "true", fmt::format("{} == {}", name(), below(7)),
                    fmt::format("x > {}", below(7)), "-4 > x", "x == -2", "log.length == 3"});
        // An eventless transition leads further on, so the chart comes to rest.
        const bool eventless = state == 2 && below(3) == 0;
        body +=
            fmt::format(R"(<transition {} cond="{}" target="s{}"><script>{}</script></transition>)",
                        eventless ? "" : fmt::format(R"(event="e{}")", event),
                        event == 0 && !eventless ? "true" : guard,
                        eventless ? state + 1 : below(event == 0 ? 2 : 4), action());
      }
      body += "</state>";
    }
    SCOPED_TRACE(body);
    const ModelPtr model = load_text("m.scxml", scxml(body));
    for (const std::string& goal : {"entered(s2)" + std::string(), "s3" + std::string(),
                                    fmt::format("s1 & {} {} {}", name(), relation(), below(9)),
                                    fmt::format("{{s0 && x == {}}}", below(9))}) {
      compare(model, goal);
    }
    if (round % 15 == 1) compare(model, round % 2 == 0 ? "{x} - y == 5" : "{log.length} == 2");
  }
  expect_both_outcomes();
}

constexpr const char* kRequests = R"(colset U = unit;
  colset I = int;
  var n : I;
  place Asked : U =
  place Other : U =
  place Third : U =
  place Dose : I =
  place Served : I = 1`0
  place Alarm : U =
  transition Ask
  give Asked ()
  transition Serve
  take Asked ()
  take Served n
  give Served n + 1
  give Dose 5
  transition Idle
  give Other ()
  transition Rest
  give Third ()
  transition Flood
  take Asked 3000`()
  give Alarm ()
)";

TEST(Proofs, DecideInvariantsAndBoundsOfAnInfiniteNet) {
  const ModelPtr model = coloured_model(kRequests);
  const Answer doses =
      answer_to(model, "AG {List.all (fn d => d <= 5) Dose}", {.max_states = 1 << 19});
  EXPECT_EQ(doses.holds, true);
  EXPECT_THAT(doses.method, HasSubstr("'Dose' from 1"));
  EXPECT_TRUE(proof_of(model, "deadlock", 1 << 20).ceiling);
  EXPECT_EQ(proof_of(model, "max(Served)", 1 << 20).ceiling, 1);
  EXPECT_FALSE(proof_of(model, "max(Dose)").ceiling);
  EXPECT_FALSE(proof_of(model, "{size Dose = 77}").ceiling);
}

TEST(Proofs, ConfirmACounterexampleThatLiesTooDeepForASearch) {
  const Answer answer = answer_to(coloured_model(kRequests), "AG !Alarm", {.max_states = 1 << 20});
  EXPECT_EQ(answer.holds, false);
  EXPECT_THAT(answer.method, HasSubstr("a shorter trace may exist"));
  EXPECT_EQ(answer.trace.value_or(Trace()).moves.size(), 3001);
}

TEST(Proofs, LeaveOutAClockThatIsOnlyNoted) {
  const ModelPtr model = coloured_model(R"(colset I = int;
    colset Job = product I * I timed;
    var phase, since : I;
    place Work : Job = 1`(0, 0)
    transition Go
    take Work (phase, since)
    give Work ((phase + 1) mod 3, IntInf.toInt (time ())) @+ 7
    transition Never
    guard phase = 3
    take Work (phase, since)
  )");
  EXPECT_TRUE(proof_of(model, "enabled(Never)").ceiling);
  EXPECT_FALSE(proof_of(model, "time == 700000").ceiling);
  EXPECT_FALSE(proof_of(model, "{#2 (ms_to_col Work) > 700000}").ceiling);
}

// In one step the counter dips by five, is looked at, and comes back.
TEST(Proofs, SeeACounterDipWithinAStep) {
  std::string down, up;
  for (int i = 0; i < 5; ++i) down += "<script>x--</script>", up += "<script>x++</script>";
  const ModelPtr model = load_text("m.scxml", scxml(fmt::format(R"(
    <datamodel><data id="x" expr="0"/></datamodel>
    <state id="run"><transition event="up"><script>x++</script></transition>
      <transition event="try">{}<if cond="x == 1"><raise event="hit"/></if>{}</transition>
      <transition event="hit" target="bad"/></state><state id="bad"/>)",
                                                                down, up)));
  const Proof proof = proof_of(model, "bad");
  EXPECT_FALSE(proof.ceiling);
  EXPECT_TRUE(proof.trace);
}

}  // namespace
}  // namespace trawl::test
