#include "formats/logic/trace_text.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/logic/trace_bytes.hpp"
#include "formats/io/columns.hpp"
#include "tests/formats/logic/asked.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string trace_for(const ModelPtr& model, const std::string& formula,
                      const std::vector<std::string>& watch = {}, std::size_t width = 80) {
  return trace_text(answer_to(model, formula).trace.value_or(Trace()),
                    TraceView(model->outline(), watch, width));
}

constexpr const char* kJobs = R"(colset I = int;
  colset S = string;
  colset Dose = record rate : I * limit : I;
  colset Job = record owner : S * id : I * dose : Dose;
  var j : Job;
  fun job id = {owner = "the same for all", id = id, dose = {rate = 0, limit = 9}};
  place Jobs : Job = 1`(job 1) ++ 1`(job 2)
  place Done : Job =
  place Count : I = 1`0
  var n : I;
  transition Raise
  guard [#id j = 2, #rate (#dose j) = 0]
  take Jobs j
  give Jobs Job.set_dose j {rate = 1, limit = 9}
  transition Finish
  guard [#rate (#dose j) = 1]
  take Jobs j
  give Done Job.set_id j 3
  take Count n
  give Count n + 1)";

TEST(TraceText, TellsATokenThatChangesOrMovesByItsFields) {
  const std::string text = trace_for(coloured_model(kJobs), "EF Done");
  EXPECT_THAT(text, HasSubstr("Jobs{id=2}.dose.rate: 0 -> 1\n"));
  EXPECT_THAT(text, AllOf(HasSubstr("Jobs => Done: 1`{"), HasSubstr("Done.id: 2 -> 3"),
                          HasSubstr("Count: 0 -> 1"), Not(HasSubstr("-1`"))));
}

TEST(TraceText, KeepsToTheWatchedParts) {
  const ModelPtr model = coloured_model(kJobs);
  const std::string text = trace_for(model, "EF Done", {"Cou*"});
  EXPECT_THAT(text, AllOf(HasSubstr("from Count=1`0\n"), HasSubstr("1. Raise"),
                          HasSubstr("Count: 0 -> 1"), Not(HasSubstr("Jobs"))));
  EXPECT_THAT(trace_for(model, "EF Done", {"Done"}), HasSubstr("from nothing watched\n"));
  EXPECT_THROW(trace_for(model, "EF Done", {"Count,Nowhere"}), InputError);
}

constexpr const char* kTimers = R"(colset U = unit timed;
  place A : U = 1`()
  place B : U =
  place C : U =
  place Later : U = 1`()@+80
  place Key : U = 1`()
  transition Start
  take A ()
  give B ()@+50
  transition Ring
  take B ()
  both Key ()
  give C ())";

TEST(TraceText, ShowsTimePassingAndOnlyTheStampsToCome) {
  EXPECT_EQ(trace_for(coloured_model(kTimers), "EF C"),
            "  from A, Later@80, Key, time=0\n"
            "     1. Start       -A, +B@50\n"
            "     2. Ring at 50  -B, +C\n"
            "  to C, Later@80, Key, time=50\n");
}

TEST(TraceText, TakesTheAgeingOfRelativeStampsForNoChange) {
  EXPECT_EQ(trace_for(coloured_model(kTimers, {.time = TimeMode::relative}), "EF C"),
            "  from A, Later@80, Key\n"
            "     1. Start          -A, +B@50\n"
            "     2. Ring after 50  -B, +C\n"
            "  to C, Later@30, Key\n");
}

TEST(TraceText, MarksTheLoop) {
  const ModelPtr model = load_text(
      "m.dot", R"(digraph { a -> b [label="x/beep"]; b -> c [label=y]; c -> b [label=z] })");
  EXPECT_EQ(trace_for(model, "EG true"),
            "  from a\n"
            "     1. x  -a, +b, output beep\n"
            "  loop:\n"
            "  |  2. y  -b, +c\n"
            "  |  3. z  -c, +b\n"
            "  to b\n"
            "  and on from step 2, for ever\n");
}

TEST(TraceText, FollowsTheObjectsOfAChart) {
  const ModelPtr model = load_text("m.scxml", scxml(R"x(
    <datamodel><data id="o" expr="({a: {n: 0, kept: 'so'}, log: [100, 200, 300]})"/></datamodel>
    <state id="s"><transition event="go" target="t">
      <script>o.a.n++; o.log.push(4)</script></transition></state><state id="t"/>)x"));
  EXPECT_THAT(trace_for(model, "EF t"), HasSubstr("go  -s, +t, o.a.n: 0 -> 1, o.log[3]: new 4\n"));
}

TEST(TraceText, FitsAnyWidthAndSaysWhereTheRestIs) {
  std::string name, states;
  for (int i = 0; i < 40; ++i) name += "é漢";
  for (int i = 0; i < 30; ++i) {
    states +=
        fmt::format(R"(<state id="r{0}"><state id="a{0}"><transition event="go" target="b{0}"/>
                             </state><state id="b{0}"/></state>)",
                    i);
  }
  const ModelPtr chart =
      load_text("m.scxml", scxml(fmt::format(R"(<parallel id="{}">{}</parallel>)", name, states)));
  const ModelPtr machine = load_text(
      "m.dot", fmt::format(R"(digraph {{ a -> "{0}" [label="{0} {{{0}}}/{0}"] }})", name));
  const ModelPtr net = coloured_model(kJobs);
  for (const auto& [model, formula] :
       {std::pair(chart, "EF b0"), {machine, "EF deadlock"}, {net, "EF Done"}}) {
    const Trace trace = answer_to(model, formula).trace.value_or(Trace());
    for (std::size_t width = 20; width <= 100; width += 4) {
      for (const auto& watch : {std::vector<std::string>(), std::vector<std::string>{"*"}}) {
        const std::string text = trace_text(trace, TraceView(model->outline(), watch, width));
        for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1)
          ASSERT_LE(columns_of(text.substr(at, text.find('\n', at) - at)), width) << text;
      }
    }
  }
  const std::string text = trace_for(chart, "EF b0");
  EXPECT_LE(std::ranges::count(text, '\n'), 14);
  EXPECT_THAT(text, HasSubstr("--json"));
}

TEST(TraceText, LeavesOutTheMiddleOfALongTrace) {
  const ModelPtr model = coloured_model(
      "colset I = int;\nvar n : I;\nplace N : I = 1`0\ntransition T\nguard [n < 250]\ntake N "
      "n\ngive N n + 1");
  EXPECT_THAT(trace_for(model, "EF deadlock"),
              AllOf(HasSubstr("N: 99 -> 100\n  ... 50 more steps\n"), HasSubstr("N: 150 -> 151"),
                    Not(HasSubstr("N: 149")), HasSubstr("to N=1`250\n")));
}

TEST(TraceBytes, GiveTheTraceBackAndServeWithTheTextsAlone) {
  const ModelPtr model = coloured_model(kJobs);
  const Trace trace = answer_to(model, "EF Done").trace.value_or(Trace());
  ByteWriter out;
  write_trace_texts(out, trace);
  write_trace_details(out, trace);
  ByteReader in(out.bytes);
  Trace read = read_trace_texts(in);
  const std::vector<std::string> watch{"Count"};
  EXPECT_THAT(trace_text(read, TraceView(model->outline(), watch)), HasSubstr("-1`0 +1`1"));
  read_trace_details(in, read);
  EXPECT_TRUE(in.at_end());
  EXPECT_EQ(read, trace);
}

}  // namespace
}  // namespace trawl::test
