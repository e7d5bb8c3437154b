#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/formats/logic/asked.hpp"
#include "tests/support/files.hpp"
#include "tests/support/graphs.hpp"

namespace trawl::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;

// The one path is a, b, c, F, F, F..., where F is dead. Nothing leads to z.
ModelPtr one_path() {
  return machine_of({{"a", "go", "b"}, {"b", "get", "c"}, {"c", "end", "F"}, {"z", "end", "a"}},
                    Transitions::by_input);
}

Answer answer_in(decltype(parse_ltl) parse, const std::string& text,
                 const ModelPtr& model = one_path()) {
  Vocabulary names(model->outline());
  Job job({.threads = 1});
  return check(model, {{text, parse(text, names)}}, job).list[0];
}

TEST(LtlText, TakesTheUsualSpellingsAndGroupsThemAsSpinDoes) {
  for (const std::string text : {"a",
                                 "X b",
                                 "XX c",
                                 "x x c",
                                 "F F",
                                 "F G F",
                                 "FG deadlock",
                                 "<>[] F",
                                 "[]<>(F)",
                                 "eventually always F",
                                 "a U b",
                                 "a until b",
                                 "a U b U c",
                                 "!(a U b & b)",
                                 "a & a U b",
                                 "!(G a U b)",
                                 "!z W z",
                                 "b R !c",
                                 "b V !c",
                                 "a --> c",
                                 "G a -> z",
                                 "G (F -> X F)",
                                 "X fired(go)",
                                 "X X fired(g*) & !fired(g*)",
                                 "F (fired(end) & X !fired(end))",
                                 "G (enabled(g*) <-> a | b)",
                                 "G !final"}) {
    EXPECT_EQ(answer_in(parse_ltl, text).holds, true) << text;
    EXPECT_EQ(answer_in(parse_ltl, "!(" + text + ")").holds, false) << text;
  }
}

TEST(LtlText, NamesTheColumnAndTheLikelyCause) {
  std::string many_waits = "z", long_memory = "b";
  for (int i = 0; i < 30; ++i) {
    many_waits += fmt::format(" | G (a + {0} * b = {0})", i);
    long_memory.insert(0, "X ");
  }
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"G (a -> AF b)", "column 9 of the formula: 'AF' is CTL"},
           {"A[a U b]", "'A' is CTL"},
           {"G a -> b)", "column 9 of the formula: ')' closes no bracket"},
           {"G fird(go)", "'fird' is no operator or function here; did you mean 'fired'?"},
           {"G (a -> once b)", "column 9 of the formula: 'once' is no operator"},
           {"G fired(fly*)", "no transition matches 'fly*'"},
           {"G<3 a", "a deadline is written with '<='"},
           {"G[0,3] a", "a deadline is written with '<='"},
           {"X<=3 a", "only F, G and U take a deadline"},
           {"a U", "expected a name"},
           {many_waits, "too many edges"},
           {"!G (a -> " + long_memory + ")", "more than 10,000 states"},
           {std::string(100'000, 'X') + " a", "nested more than"}}) {
    EXPECT_THAT(([&, text = formula] { answer_in(parse_ltl, text); }),
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
  EXPECT_THAT([] { answer_in(parse_formula, "AG (a U b)"); },
              testing::ThrowsMessage<InputError>(HasSubstr("CTL needs A or E before an until")));
}

TEST(Vacuity, NamesEachPremiseThatIsNeverTrue) {
  const auto unmet = [](auto parse, const std::string& text) {
    return answer_in(parse, text).unmet_premises;
  };
  EXPECT_THAT(unmet(parse_formula, "AG (b -> AF c)"), Optional(IsEmpty()));
  EXPECT_THAT(unmet(parse_formula, "AG (z -> AF c) & (a & b --> c)"),
              Optional(ElementsAre("z", "a & b")));
  EXPECT_THAT(unmet(parse_formula, "A[] z or b and c imply a"),
              Optional(ElementsAre("z or b and c")));
  EXPECT_THAT(unmet(parse_formula, "AG (a -> EX c -> z) & AG (EX a -> z)"),
              Optional(ElementsAre("EX a")));
  EXPECT_THAT(unmet(parse_ltl, "G (fired(get) -> X F)"), Optional(IsEmpty()));
  EXPECT_THAT(unmet(parse_ltl, "G F b -> G F z"), Optional(ElementsAre("G F b")));
  EXPECT_THAT(unmet(parse_ltl, "G (F & !fired(end) -> X F)"), Optional(IsEmpty()));
  EXPECT_EQ(unmet(parse_ltl, "G (z -> a) & G a"), std::nullopt);
}

TEST(Ltl, FindsALassoAndProvesAnInvariantInAnInfiniteModel) {
  const ModelPtr printer = load_model(source_file("data/printer.cpn"));
  const Answer starves = answer_in(parse_ltl, "G F (Queue = 0)", printer);
  EXPECT_EQ(starves.holds, false);
  EXPECT_TRUE(starves.trace && starves.trace->loop_start);
  EXPECT_EQ(answer_in(parse_ltl, "G {ms_to_col Tray >= 0}", printer).holds, true);
}

TEST(Events, ABindingMayNameSomeOfItsVariablesInAnyOrder) {
  const ModelPtr model = coloured_model(R"(colset C = with red | green;
    colset I = int with 1..2;
    var c : C;
    var n : I;
    place Colours : C = 1`red
    place Numbers : I = 1`1 ++ 1`2
    transition Send
    take Colours c
    take Numbers n)");
  for (const std::string binding : {"{c = red, n = 2}", "{n=2,c=red}", "{n = 1}"}) {
    EXPECT_EQ(answer_to(model, "EF fired(Send " + binding + ")").holds, true) << binding;
    EXPECT_EQ(answer_to(model, "enabled(Send " + binding + ")").holds, true) << binding;
  }
  EXPECT_EQ(answer_to(model, "EF fired(Send {c = green})").holds, false);
  EXPECT_THAT([&] { answer_to(model, "EF fired(Send {c = blue})"); },
              testing::ThrowsMessage<InputError>(HasSubstr("'blue' is no value of this net")));
  EXPECT_THAT([&] { answer_to(model, "EF fired(Send {m = 1})"); },
              testing::ThrowsMessage<InputError>(HasSubstr("which has c, n")));
}

TEST(Ltl, ACyclicTimedNetIsCheckedInRelativeTime) {
  const ModelPtr blinker = coloured_model(R"(colset U = unit timed;
    place Dark : U = 1`()
    place Lit : U =
    transition On
    take Dark ()
    give Lit ()@+2
    transition Off
    take Lit ()
    give Dark ()@+3)");
  EXPECT_EQ(answer_in(parse_ltl, "G F Lit", blinker).holds, true);
  EXPECT_EQ(answer_in(parse_ltl, "F G Lit", blinker).holds, false);
}

}  // namespace
}  // namespace trawl::test
