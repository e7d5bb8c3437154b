#include "formats/logic/formula_text.hpp"

#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "tests/formats/logic/asked.hpp"
#include "tests/support/graphs.hpp"

namespace trawl::test {
namespace {

using ::testing::HasSubstr;

// a -> b -> c -> b, and a -> d, which is dead.
const std::vector<Arc> kDiamond{
    {"a", "go", "b"}, {"a", "quit", "d"}, {"b", "on", "c"}, {"c", "back", "b"}};

std::string inputs_of(const Answer& answer) {
  const Trace trace = answer.trace.value_or(Trace{.moves = {{"none"}}});
  std::string inputs;
  for (std::size_t i = 0; i < trace.moves.size(); ++i) {
    inputs +=
        (i == 0 ? "" : " ") + std::string(trace.loop_start == i ? "*" : "") + trace.moves[i].input;
  }
  return inputs;
}

// Each must hold, and its negation must fail.
void expect_all_hold(const ModelPtr& model, const std::vector<std::string>& formulas) {
  for (const std::string& text : formulas) {
    EXPECT_EQ(answer_to(model, text).holds, true) << text;
    EXPECT_EQ(answer_to(model, "!(" + text + ")").holds, false) << text;
  }
}

TEST(FormulaText, TakesTheUsualSpellings) {
  expect_all_hold(machine_of(kDiamond, Transitions::by_input), {"a",
                                                                "a & !b",
                                                                "a && ~b",
                                                                "a and not b",
                                                                "a /\\ ¬b",
                                                                "a∧¬b",
                                                                "b | a",
                                                                "b || a",
                                                                "b OR a",
                                                                "b -> c",
                                                                "b => c",
                                                                "b implies c",
                                                                "b -> c -> d",
                                                                "b <-> c",
                                                                "a xor b",
                                                                "TRUE",
                                                                "!false",
                                                                "EF c",
                                                                "EF(c)",
                                                                "E F c",
                                                                "E(F c)",
                                                                "E[F c]",
                                                                "ef c",
                                                                "E<> c",
                                                                "A[] !(a & b)",
                                                                "AG[!(a & b)]",
                                                                "AG(b -> AX c)",
                                                                "AGEF (b | d)",
                                                                "AG EF (b | deadlock)",
                                                                "EG !d",
                                                                "!AF d",
                                                                "EX d",
                                                                "!AX d",
                                                                "E[a U b]",
                                                                "E(a U b)",
                                                                "E (a) U (b)",
                                                                "EU(a, b)",
                                                                "!A[a U b]",
                                                                "A[a U b | d]",
                                                                "A(a until (b | d))",
                                                                "A[!c W b]",
                                                                "E[d R !b]",
                                                                "AG (d <-> deadlock)",
                                                                "EF (d & AX false)",
                                                                "AG (a <-> initial)",
                                                                "EF \"c\"",
                                                                "EF 'c'",
                                                                "EF in(c)",
                                                                "EF In('c')",
                                                                "EF active(c)",
                                                                "EF state == c",
                                                                "EF (state = \"c\")",
                                                                "AG (a + b + c + d == 1)",
                                                                "AG tokens(a, b) <= 1",
                                                                "AG #a + #(b) < 2",
                                                                "AG (2 * a - b) * 3 >= -3",
                                                                "AG m(a) != 2",
                                                                "AG a <> 2",
                                                                "AG 1 ≥ tokens-count(\"a\")",
                                                                "enabled(go)",
                                                                "fireable(on, \"quit\")",
                                                                "AG (is-fireable(back) -> c)",
                                                                "EF a & EF d",
                                                                "AG a -> false",
                                                                "EF deadlock()"});
}

TEST(FormulaText, ReadsTheQueriesOfUppaalAsUppaalDoes) {
  const ModelPtr model = machine_of(kDiamond);
  for (const auto& [query, holds] :
       std::vector<std::pair<std::string, bool>>{{"b --> c", true},
                                                 {"b-->a", false},
                                                 {"a --> d", false},
                                                 {"a && !b --> c || d", true},
                                                 {"a || b --> c", false},
                                                 {"d --> b", false},
                                                 {"A[] b imply c", false},
                                                 {"A[] a or b or c or d", true},
                                                 {"A[] b imply A<> c", true},
                                                 {"A[] not deadlock or d", true},
                                                 {"E<> b and a", false},
                                                 {"E<> b and not a", true},
                                                 {"E<> not (b > 0) and c", true},
                                                 {"A<> b or d", true},
                                                 {"E[] a or b or c", true},
                                                 {"(E<> b) and (E<> d) and a", true},
                                                 {"b imply c imply d", false},
                                                 {"b imply c or d imply d", false},
                                                 {"a or b imply c", false},
                                                 {"b imply c and d", true},
                                                 {"A[] a>-1 and -1<-0 and a - -1 > 0", true}}) {
    EXPECT_EQ(answer_to(model, query).holds, holds) << query;
  }
  EXPECT_EQ(inputs_of(answer_to(model, "b --> a")), "go *on back");
}

TEST(FormulaText, PrefersTheNamesOfTheModel) {
  expect_all_hold(machine_of({{"A", "x", "E"},
                              {"E", "x", "U"},
                              {"U", "x", "AG"},
                              {"AG", "x", "2"},
                              {"2", "x", "p-1.x"},
                              {"p-1.x", "x", "not ready"},
                              {"not ready", "x", "initial"},
                              {"initial", "x", "Page'Out_Box 1"}}),
                  {"A", "A > 0", "E[A U E]", "EF E[U U AG]", "EF AG", "AG !(AG & A)", "EF 2",
                   "EF (2 & EX p-1.x)", "AG A < 2", "EF not ready", "!initial & initial()",
                   "EF Page'Out_Box 1", "EF Page'Out_Box", "EF Out_Box >= 1", "EF \"Out Box\""});
}

TEST(FormulaText, CountsValuesAndPassesOnPredicates) {
  expect_all_hold(counters(2, 5),
                  {"EF count(c1, 4) == 1", "AG count(c1, 5) == 0", "AG ({4} -> EX { 0 })",
                   "EF enabled(up1 {n = 3})", "!enabled(\"up1 {n = 3}\")"});
  EXPECT_EQ(answer_to(counters(2, 5), "max(c0 + 2 * count(c1, 3))").bound, 3);
}

TEST(FormulaText, AWitnessIsOneWholePath) {
  const ModelPtr model = machine_of(kDiamond);
  for (const auto& [formula, inputs] :
       std::vector<std::pair<std::string, std::string>>{{"EF (c & EF b)", "go on back"},
                                                        {"EF (b & EF b)", "go"},
                                                        {"AG !deadlock", "quit"},
                                                        {"AG (c -> AX d)", "go on back"},
                                                        {"AF d", "go *on back"},
                                                        {"AG (b -> AF a)", "go *on back"},
                                                        {"A[a U b]", "quit"},
                                                        {"EF (a & b) | EF c", "go on"},
                                                        {"EF a", ""},
                                                        {"AG (a | b | c | d)", "none"}}) {
    EXPECT_EQ(inputs_of(answer_to(model, formula)), inputs) << formula;
  }
}

TEST(FormulaText, NamesWhatIsWrong) {
  const ModelPtr model = machine_of({{"P'Box 1", "x", "P'Box 2"}, {"idle", "x", "idle"}});
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "column 1 of the formula: expected a name"},
           {"EF Idle",
            "column 4 of the formula: no state or variable is called 'Idle'; did you mean "
            "'idle'?"},
           {"EF Box", "more than one state or variable is called 'Box'"},
           {"EF (idle", "expected ')', but it ends"},
           {"idle idle", "expected an operator or the end"},
           {"G idle", "CTL needs A or E before 'G'"},
           {"AF<=30 idle", "the model has no clock"},
           {"A<> <=30 idle", "the model has no clock"},
           {"A[F<=3 idle]", "the model has no clock"},
           {"A[idle U<=3 idle]", "the model has no clock"},
           {"idle --> idle --> idle", "does not nest"},
           {"E<> idle --> idle", "does not nest"},
           {"E<> idle and E<> !idle", "does not nest"},
           {"A[] not idle > 3", "how tightly 'not' binds"},
           {"!idle == 2 --> idle", "how tightly '!' binds"},
           {"A[] idle | idle && idle", "how tightly '|' binds"},
           {"A[] idle xor idle or idle", "how tightly 'xor' binds"},
           {"idle <- idle", "'<-' is no operator"},
           {"idle <- 3", "'<-' is no operator"},
           {"idle -- idle > 0", "'--' is no operator"},
           {"0 < idle < 2", "do not chain"},
           {"max(idle, idle)", "a bound is of one sum"},
           {"EF { }", "expected a condition"},
           {"E[idle]", "expected U, W or R"},
           {"idle + 1", "expected a condition"},
           {"(idle > 0) + 1 > 0", "expected a number"},
           {"idle * idle > 0", "must be a constant"},
           {"enabled(fly)", "no transition is called 'fly'"},
           {"EF \"idle", "never closed"},
           {"EF {x}", "no expression language"},
           {std::string(100'000, '('), "nested more than"},
           {std::string(100'000, '!'), "nested more than"}}) {
    EXPECT_THAT(([&, text = formula] { answer_to(model, text); }),
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace trawl::test
