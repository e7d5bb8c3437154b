#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <pthread.h>

#include "engine/models/ml/evaluator.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::ml {
namespace {

using testing::HasSubstr;
using Table = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kDeclarations = R"(
  val count = 3;
  colset U = unit with e; colset B = bool with (no, yes); colset INT = int; colset S = string;
  colset R = real; colset SMALL = int with ~1..count; colset E = with a | b | c;
  colset PH = index ph with 1..count; colset P = product SMALL * E; colset L = list INT;
  colset REC = record seq : SMALL * data : E; colset UN = union Data : P + Ack + Nak : B;
  colset SHORT = list E with 1..2; colset WORD = string with "a".."c" and 0..2;
  fun odd n = n mod 2 = 1; colset ODD = subset SMALL by odd; colset ALL_ODD = subset INT by odd;
  colset FEW = subset P with [(2, b), (0, a)]; colset T = int timed; colset ALIAS = T declare all;
  colset MIX = product S * R * L;
  var m, n : INT; var s : SMALL; var x : E; var l : L; globref cell = 0;)";

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no failure";
}

std::string repeated(std::string_view text, int times) {
  std::string whole;
  while (times-- > 0) whole += text;
  return whole;
}

struct Net {
  explicit Net(std::string_view more = "", ProgramOptions options = {})
      : program(std::move(options)) {
    program.declare(kDeclarations, {});
    program.declare(more, {"net.cpn", 7});
    binding.resize(program.variable_count());
  }

  const ColourSet& set(std::string_view name) const { return program.colour_set(name, {}); }
  Inscription arc(std::string_view text, std::string_view colours = "INT") {
    return program.compile_tokens(text, set(colours), {.element = "arc"});
  }
  Value value(std::string_view text, std::string_view colours = "INT") {
    return evaluator.evaluate(arc(text, colours).terms.at(0).value, binding);
  }
  std::string tokens(std::string_view text, std::string_view colours = "INT") {
    std::vector<Tokens> found;
    evaluator.add_tokens(arc(text, colours), binding, found);
    std::string shown;
    for (const Tokens& each : found) {
      shown += fmt::format("{}{}`{}", shown.empty() ? "" : " ", each.count,
                           set(colours).show(each.value));
      if (each.stamped || each.time != 0)
        shown += fmt::format("@{}{}", each.stamped ? "" : "+", each.time);
    }
    return shown;
  }
  std::string failure(std::string_view text, std::string_view colours = "INT") {
    return failure_of([&] { tokens(text, colours); });
  }
  // Takes the bound variables out of the binding.
  std::string take_bound() {
    std::string shown;
    for (VariableId id = 0; id < binding.size(); ++id) {
      const Variable& variable = program.variable(id);
      if (binding[id]) shown += variable.name + '=' + variable.colours->show(binding[id]) + ' ';
      binding[id] = {};
    }
    return shown;
  }

  Program program;
  Evaluator evaluator{program};
  std::vector<Value> binding;
};

TEST(ColourSets, NumberTheirValuesInOrder) {
  Net net;
  ASSERT_THAT(net.program.faults(), testing::IsEmpty());
  const std::map<std::string, std::uint64_t> sizes{
      {"U", 1},    {"B", 2},   {"SMALL", 5},  {"E", 3},     {"PH", 3},  {"P", 15},
      {"REC", 15}, {"UN", 18}, {"SHORT", 12}, {"WORD", 13}, {"ODD", 3}, {"FEW", 2}};
  for (const auto& [name, size] : sizes) {
    const ColourSet& colours = net.set(name);
    ASSERT_EQ(colours.size, size) << name;
    std::set<std::string> encodings;
    for (std::uint64_t i = 0; i < size; ++i) {
      const Value value = colours.at(i, net.evaluator.heap());
      EXPECT_EQ(colours.position_of(value), i) << name;
      EXPECT_TRUE(net.evaluator.contains(colours, value)) << name;
      EXPECT_TRUE(equal(net.value(colours.show(value), name), value)) << colours.show(value);
      std::string bytes;
      encode(value, bytes);
      EXPECT_TRUE(encodings.insert(bytes).second) << name;
    }
  }
  for (const char* name : {"INT", "S", "R", "L", "ALL_ODD", "MIX"})
    EXPECT_FALSE(net.set(name).size);
  EXPECT_TRUE(net.set("T").timed);
  EXPECT_FALSE(net.set("ALIAS").timed);
  EXPECT_TRUE(net.set("ALIAS").declares_all);
}

TEST(ColourSets, ExcludeWhatIsOutOfRange) {
  Net net;
  for (const auto& [name, text] : Table{{"SMALL", "4"},
                                        {"PH", "ph 0"},
                                        {"P", "(~2, a)"},
                                        {"REC", "{seq = 9, data = a}"},
                                        {"UN", "Data (4, a)"},
                                        {"SHORT", "[]"},
                                        {"SHORT", "[a, a, a]"},
                                        {"WORD", R"("ad")"},
                                        {"WORD", R"("aaa")"},
                                        {"ODD", "2"},
                                        {"ODD", "5"},
                                        {"ALL_ODD", "8"},
                                        {"FEW", "(2, a)"}}) {
    EXPECT_FALSE(net.evaluator.contains(net.set(name), net.value(text, name))) << text;
    EXPECT_FALSE(net.set(name).position_of(net.value(text, name))) << text;
  }
}

TEST(ColourSets, SurviveEncoding) {
  Net net;
  const auto encoded = [&](std::string_view text) {
    std::string bytes;
    encode(net.value(text, "MIX"), bytes);
    return bytes;
  };
  const std::string text =
      R"(("é\"\n",0.30000000000000004,[~4611686018427387904,~1,64,4611686018427387903]))";
  Heap heap;
  EXPECT_EQ(net.set("MIX").show(heap.decode(encoded(text))), text);
  EXPECT_EQ(encoded(R"(("", 0.0, []))"), encoded(R"(("", ~0.0, []))"));
  EXPECT_EQ(net.set("MIX").show(heap.decode(encoded(R"(("", 1.0, 500000`7))"))).size(), 1'000'010);
}

TEST(NetLibrary, GivesTheDocumentedResults) {
  Net net;
  for (const auto& [text, result] : Table{
           {"(PH.all (), PH.size (), PH.ord (ph 2), E.col 2, all'E ())",
            "([ph 1, ph 2, ph 3], 3, 1, c, [a, b, c])"},
           {"(P.mult (1`1 ++ 1`2, 2`a), P.legal (9, a), P.ord (0, b))",
            "([(1, a), (1, a), (2, a), (2, a)], false, 4)"},
           {"REC.mult ([1, 2], [a, b])",
            "[{data = a, seq = 1}, {data = b, seq = 1}, {data = a, seq = 2}, {data = b, seq = 2}]"},
           {"REC.lt ({seq = 1, data = c}, {seq = 2, data = a})", "true"},
           {"(REC.set_seq {seq = 1, data = c} 2, P.set_2 (1, a) b)",
            "({data = c, seq = 2}, (1, b))"},
           {"(UN.of_Ack Ack, UN.of_Data Ack, UN.mkstr (Data (~1, a)), B.mkstr true)",
            R"x((true, false, "Data(((~1),a))", "yes"))x"},
           {"E.mkstr_ms [b, a, b]", R"("1`a++\n2`b")"},
           {R"x(UN.input_ms (TextIO.openString "2`Ack ++ 1`Data((~1,b))"))x",
            "[Ack, Ack, Data (~1, b)]"},
           {R"(REC.input (TextIO.openString "{data = b, seq = 2}"))", "{data = b, seq = 2}"},
           {"(2`1 ++ 1`2 ++ 1`1 -- 2`1, 2 ** [1, 2], size (3`a), cf (a, [a, b, a]), ~1`a)",
            "([2, 1], [1, 1, 2, 2], 3, 2, [])"},
           {"(1`a -- 2`a) handle Subtract => [c]", "[c]"},
           {"([a, b] == [b, a], [a] <><> [a, a], [a] <<= [a], [a] << [a], [a, b] >> [b])",
            "(true, true, true, false, true)"},
           {"([true, false] % a, [true] // [a, b], ms_to_col (1`a), ext_ms (fn n => n`a) [1, 2])",
            "([], [a, b], a, [a, a, a])"},
           {"(mem [1] 1, remdupl [1, 2, 1], rm 1 [2, 1, 1], rmall 1 [1, 2, 1], ins_new [1] 1)",
            "(true, [2, 1], [2, 1], [2], [1])"},
           {"(contains [1] [1, 1], contains_all [1] [1, 1], intersect [1, 1, 2] [2, 1], [1] ^^ "
            "[2])",
            "(true, false, [1, 2], [1, 2])"},
           {"sort (fn ((i, _), (j, _)) => i < j) [(2, a), (1, c), (2, b), (1, a)]",
            "[(1, c), (1, a), (2, a), (2, b)]"},
           {"sort (fn ((i, _), (j, _)) => i <= j) [(0, a), (0, b), (0, c)]",
            "[(0, a), (0, b), (0, c)]"},
           {"sort (fn ((i, _), (j, _)) => i <= j) [(1, a), (2, a), (1, b), (2, b), (1, c)]",
            "[(1, c), (1, b), (1, a), (2, b), (2, a)]"},
           {"unique_sort (fn ((i, _), (j, _)) => i < j) [(1, a), (2, a), (1, b)]",
            "[(1, b), (2, a)]"},
           {"(unique_sort op <= [1, 1, 2], sort op < [], get_ran Empty [a])",
            "([1, 1, 2], [], (a, []))"},
           {"TMS.ms (TMS.tsub ([a@1, b@1, a@2, c@1, a@9], [a@5]))", "[a, c, a, b]"},
           {"(gamma (1.0, 0.0), CPN'Random.int ~1, CPN'Random.int 0 handle Div => 7)",
            "(0.0, 0, 7)"},
           {"((fn e => e + 1) 1, case false of yes => yes)", "(2, false)"},
           {"(TMS.ms (2`a@5 +++ 1`b@+1), IntInf.toInt (time ()), case a@3 of _@t => t)",
            "([a, a, b], 0, 3)"},
           {"map (fn ((a, i, j) | (b, j, i)) => i - j | _ => 0) [(a, 3, 1), (b, 3, 1), (c, 3, 1)]",
            "[2, ~2, 0]"}}) {
    EXPECT_EQ(net.program.evaluate_to_text(text), result) << text;
  }
}

TEST(ColourSets, NumberAndFailAsInCpnTools) {
  Net net(R"(colset BIG = intinf; colset TWICE = subset SMALL with [1, 9, 1];
             colset ODDS = product B * ODD; colset OPEN = union None + Some : INT;
             colset PLAIN = union Up + Down; colset ONE = record only : E;
             fun fails f x = (f x; false) handle CPN'Error _ => true;)");
  ASSERT_THAT(net.program.faults(), testing::IsEmpty());
  for (const auto& [text, result] : Table{
           {"(SHORT.col 4, List.nth (SHORT.all (), 6), WORD.col 5)", R"(([b, a], [a, b], "ab"))"},
           {R"((SHORT.ord [b, a], SHORT.ord [a, c], WORD.ord "cb"))", "(5, 5, 9)"},
           {"(PH.col 7, PH.ord (ph 0), OPEN.ord None, OPEN.col 0)", "(ph 8, ~1, 0, None)"},
           {"(ODD.size (), ODD.all (), ODD.ord 3, ODD.col 1, ODD.base)",
            "(5, [~1, 1, 3], 2, 1, ~1)"},
           {"(ODDS.size (), length (ODDS.all ()), ODDS.ord (yes, 1), ODDS.col 6)",
            "(10, 6, 6, (true, 1))"},
           {"(TWICE.all (), TWICE.size (), TWICE.ord 1, TWICE.legal 9)",
            "([1, 9, 1], 3, 0, false)"},
           {"[fails E.col 3, fails SMALL.ord 9, fails INT.all (), fails L.ran (), fails ODD.col 3,"
            " fails (P.set_1 (1, a)) 9, fails OPEN.size (), fails E.col 2]",
            "[true, true, true, true, true, true, true, false]"},
           {R"(E.mkstr (E.col ~1) handle CPN'Error why => why)", R"("Out of range!")"},
           {"(BIG.mkstr ~3, INT.mkstr ~3, PLAIN.of_Up Up, ONE.mult [a])",
            R"x(("~3", "(~3)", true, [{only = a}]))x"}}) {
    EXPECT_EQ(net.program.evaluate_to_text(text), result) << text;
  }
  EXPECT_EQ(net.failure("E.col 5", "E"), "arc: E has no colour number 5");
}

TEST(ColourSets, ShowRealsAsRealToStringDoes) {
  EXPECT_EQ(
      Net().tokens("map R.mkstr [1.0, ~0.1, 1E20] = map Real.toString [1.0, ~0.1, 1E20]", "B"),
      "1`yes");
}

TEST(ColourSets, OverflowLikeAnyInt) {
  const char* const sets =
      "colset N = int with 1..40000; colset NN = product N * N; colset BIG = intinf;";
  Net narrow(sets, {.narrow_integers = true}), wide(sets);
  for (const std::string text :
       {"NN.size ()", "NN.ord (40000, 1)", R"(INT.input (TextIO.openString "1073741824"))"}) {
    const std::string tested = "(" + text + " handle Overflow => 0) = 0";
    EXPECT_EQ(narrow.tokens(tested, "B"), "1`yes") << text;
    EXPECT_EQ(wide.tokens(tested, "B"), "1`no") << text;
  }
  EXPECT_EQ(narrow.tokens(R"(BIG.input (TextIO.openString "1073741824"))", "BIG"), "1`1073741824");
}

TEST(ColourSets, ReadAsInCpnTools) {
  Net net(R"(fun read input text = input (TextIO.openString text);
             fun each input s = case SOME (input s) handle Match => NONE | Option => SOME 0 of
                                  NONE => [] | SOME n => n :: each input s;)");
  for (const auto& [text, result] : Table{
           {R"(read (each INT.input) "1 % two\n (~3) x 4.5 -6")", "[1, ~3, 0, 4, ~6]"},
           {R"x(read MIX.input "( \"a,) b\" , ~1.5E1, [1, (~2)])")x",
            R"x(("a,) b", ~15.0, [1, ~2]))x"},
           {R"x((read L.input "[]", read PH.input "ph(2)", read B.input "yes", read U.input "e"))x",
            "([], ph 2, true, ())"},
           {R"(read SMALL.input "9" handle CPN'Error _ => 0)", "0"},
           {R"(read E.input "d" handle CPN'StreamIO.IOError _ => c)", "c"},
           {R"((read INT.input_ms "2`5 ++ 1`6", read INT.input_ms "empty"))", "([5, 5, 6], [])"}}) {
    EXPECT_EQ(net.program.evaluate_to_text(text), result) << text;
  }
  EXPECT_THAT(net.failure(R"x(read P.input "(9, a)")x", "P"),
              HasSubstr("9 is not in the colour set SMALL"));
}

TEST(Inscriptions, TellTokensFromMultisetsByType) {
  Net net;
  EXPECT_EQ(net.tokens("[1, 2]", "INT"), "1`1 1`2");
  EXPECT_EQ(net.tokens("[1, 2]", "L"), "1`[1,2]");
  EXPECT_EQ(net.tokens("2`[1] ++ 1`[]", "L"), "2`[1] 1`[]");
  EXPECT_EQ(net.tokens("empty", "INT"), "");
  EXPECT_EQ(net.tokens("empty", "L"), "1`[]");
  EXPECT_EQ(net.tokens("if true then 2`[1] else empty", "L"), "2`[1]");
  EXPECT_EQ(net.tokens("1000000000`1 ++ 0`2 ++ (1 - count)`3 ++ 1`~4"), "1000000000`1 1`~4");
  EXPECT_EQ(net.tokens("E.all () -- 1`b;", "E"), "1`a 1`c");
  EXPECT_EQ(net.tokens(" (* nothing *) "), "");
  EXPECT_EQ(net.arc("1`0" + repeated(" ++ 1`1", 5000)).terms.size(), 5001);
  EXPECT_EQ(net.failure("1`1 ++\n 2`a"),
            "arc: at line 2, column 4 ('a'): this has type E, but a token of INT is needed");
}

TEST(Inscriptions, CarryDelaysAndStamps) {
  Net net("fun later n = 1`n @+ 4;");
  for (const auto& [text, result] : Table{{"1 + 1 @+ 2 * 3 + 1", "1`2@+7"},
                                          {"1`1 ++ 2`2 @+ 5", "1`1@+5 2`2@+5"},
                                          {"1`1@+5 +++ 1`2@+6", "1`1@+5 1`2@+6"},
                                          {"1`1 ++ 1`2@+5 +++ 1`3@+6", "1`1@+5 1`2@+5 1`3@+6"},
                                          {"if true then 1`1 else empty @+ 3", "1`1@+3"},
                                          {"1 @+ if false then 1 else 2", "1`1@+2"},
                                          {"2`1@5 +++ 1`2@0", "2`1@5 1`2@0"},
                                          {"1@5", "1`1@5"},
                                          {"later 1", "1`1@+4"}}) {
    EXPECT_EQ(net.tokens(text, "T"), result) << text;
  }
  EXPECT_THAT(net.failure("1 @+ 2", "INT"), HasSubstr("INT is not timed"));
  EXPECT_FALSE(net.program.compile_delay("@+ ", {}));

  Net real("", {.real_time = true});
  real.evaluator.set_time(0.25);
  EXPECT_EQ(real.tokens("1 @++ time () + 1.0", "T"), "1`1@+1.25");
  EXPECT_EQ(real.evaluator.take_effects(), kReadsTime);
}

TEST(Inscriptions, BindVariablesByMatching) {
  Net net;
  const auto matched = [&](std::string_view text, std::string_view token,
                           std::string_view colours) {
    const Term term = net.arc(text, colours).terms.at(0);
    if (!term.pattern) return std::string("no pattern");
    const bool fits = net.evaluator.match(*term.pattern, net.value(token, colours), net.binding);
    const std::string bound = net.take_bound();
    return !fits ? "no match" : term.pattern->exact ? bound : bound + "inexact";
  };
  EXPECT_EQ(matched("2`Data (s, x)", "Data (1, b)", "UN"), "s=1 x=b ");
  EXPECT_EQ(matched("Data (s, x)", "Ack", "UN"), "no match");
  EXPECT_EQ(matched("{seq = count, data = x}", "{seq = 3, data = c}", "REC"), "x=c ");
  EXPECT_EQ(matched("n :: l", "[1, 2]", "L"), "n=1 l=[2] ");
  EXPECT_EQ(matched("n :: l", "[]", "L"), "no match");
  EXPECT_EQ(matched("[n, n]", "[1, 2]", "L"), "no match");
  EXPECT_EQ(matched("(n + 1, x)", "(1, a)", "P"), "x=a inexact");
  EXPECT_EQ(matched("(l as n :: [2])", "[1, 2]", "L"), "n=1 l=[1,2] ");
  EXPECT_EQ(matched("l as [n]", "[1, 2]", "L"), "no match");
  for (const char* text : {"l as [_]", "l as [n + 1]"}) {
    EXPECT_THAT(net.failure(text, "L"), HasSubstr("after 'as'"));
  }
  EXPECT_EQ(matched("s", "4", "INT"), "no match");
  EXPECT_EQ(matched("n @+ 2", "4", "T"), "n=4 ");
  EXPECT_EQ(matched("(count - 1)`n", "4", "INT"), "n=4 ");
  EXPECT_EQ(matched("m`n", "4", "INT"), "no pattern");
  EXPECT_EQ(matched("0`n", "4", "INT"), "no pattern");
  EXPECT_THAT(net.arc("(fn n => n) m").variables, testing::ElementsAre(0));
}

TEST(Inscriptions, SplitGuardsAndRunCode) {
  Net net;
  const Guard guard =
      net.program.compile_guard("[n > 0 andalso (m, x) = (n + 1, b)], map odd [n]", {});
  ASSERT_EQ(guard.conjuncts.size(), 3);
  ASSERT_EQ(guard.conjuncts[1].equations.size(), 1);
  const Conjunct::Equation& equation = guard.conjuncts[1].equations[0];
  net.binding[1] = Value::of(2);
  EXPECT_TRUE(net.evaluator.match(
      equation.pattern, net.evaluator.evaluate(equation.source, net.binding), net.binding));
  EXPECT_TRUE(net.evaluator.holds(guard.conjuncts[1].test, net.binding));
  EXPECT_FALSE(net.evaluator.holds(guard.conjuncts[2].test, net.binding));

  const auto code = net.program.compile_code("input (m);\noutput (x, l);\naction (c, [m]);", {});
  net.evaluator.run(code.value_or(CodeSegment()), net.binding);
  EXPECT_EQ(net.take_bound(), "m=3 n=2 x=c l=[3] ");
  EXPECT_FALSE(net.program.compile_code("input (); output (); action ();", {}));
  EXPECT_THAT(failure_of([&] { net.program.compile_guard("[n + 1]", {}); }),
              HasSubstr("bool is needed"));
}

TEST(Declarations, BreakOnlyWhatDependsOnThem) {
  Net net(R"(val old = 1; val old = missing; fun user () = old; val good = 2;
             fun syntax x = (x + ; val after = 3;
             val (SOME raised) = SOME (1 div 0); colset BAD = union One + Two : NOWHERE; var v : BAD;)");
  EXPECT_THAT(net.failure("user ()"),
              HasSubstr("user depends on a broken declaration (net.cpn:7: at line 1, column 24 "));
  EXPECT_THAT(net.failure("old"), HasSubstr("missing is not declared"));
  EXPECT_THAT(net.failure("syntax 1"), HasSubstr("syntax error"));
  EXPECT_THAT(net.failure("raised"), HasSubstr("raises the exception Div"));
  EXPECT_THAT(net.failure("case 1 of One => 1"), HasSubstr("NOWHERE is not declared"));
  EXPECT_THAT(net.failure("v"), HasSubstr("NOWHERE is not declared"));
  EXPECT_EQ(net.tokens("valOf (SOME good) + after"), "1`5");
}

TEST(Declarations, ThatFailBreakTheReferencesTheyMightChange) {
  const std::string before = R"(val limit = ref 3; val alias = limit; fun get () = !limit;
      fun set n = app (fn k => limit := k + n) [0]; val nested = ref [limit];
      structure Holder = struct val r = limit end;
      functor Setter () = struct val _ = limit := missing end;)";
  for (const char* failing :
       {"val _ = limit := missing;", "alias := 1 div 0;", "set missing;", "missing (!nested);",
        "fun later () = set missing; fun last () = later (); last ();", "Holder.r := missing;",
        "local open Holder in val _ = r := missing end;", "structure Made = Setter ();",
        "structure Gui = struct fun f () = set missing end; Gui.f ();", "val _ = limit := #[;"}) {
    Net net(before + failing);
    EXPECT_THAT(net.failure("get ()"), HasSubstr("might have changed (net.cpn:7: ")) << failing;
    EXPECT_EQ(net.tokens("!cell"), "1`0") << failing;
  }
  for (const char* harmless :
       {"fun later () = set missing;", "val later = fn () => set missing;", "missing (!limit);",
        "structure Gui = struct val n = 1 fun f () = set missing end;"}) {
    EXPECT_EQ(Net(before + harmless).tokens("get ()"), "1`3") << harmless;
  }
  Net net("val table = Array.array (2, 0); Array.update (table, 0, missing);");
  EXPECT_THAT(net.failure("Array.sub (table, 0)"), HasSubstr("missing is not declared"));
}

TEST(Declarations, ThatFailBreakTheNamesTheyOpen) {
  const std::string before = R"(val limit = 3; structure Good = struct val limit = 7 end;
      structure Bad = struct val limit = 7 val z = let val count = missing in count end end;
      functor Make () = struct val limit = missing end;)";
  for (const char* failing :
       {"open Bad;", "open Good Missing;", "structure Same = Bad; open Same;",
        "structure Made = Make (); open Made;", "local val k = missing in open Good end;"}) {
    Net net(before + failing);
    EXPECT_THAT(net.failure("limit"), HasSubstr("depends on a broken declaration")) << failing;
    EXPECT_EQ(net.tokens("count"), "1`3") << failing;
  }
  EXPECT_EQ(Net(before + "local open Bad in val k = z end;").tokens("limit"), "1`3");
}

TEST(Declarations, UseAndReadOnlyWhatTheCallerSupplies) {
  const std::map<std::string, std::string> files{
      {"a.sml", "use \"b.sml\";\r\nstructure A = struct val n = 1 +> 2 end;"},
      {"b.sml", "infix 6 +>; fun i +> j = i + j; use \"b.sml\";"},
      {"rates.txt", "5\r\n6\r\n"}};
  Net net(R"(val _ = use ("a" ^ ".sml"); use "gone.sml";
             fun lines s = case TextIO.inputLine s of NONE => [] | SOME l => l :: lines s;)",
          {.read_file = [&](const std::string& path) {
            if (!files.contains(path)) throw InputError("no such file");
            return files.at(path);
          }});
  EXPECT_EQ(net.tokens("A.n"), "1`3");
  EXPECT_EQ(net.tokens(R"(lines (TextIO.openIn "rates.txt"))", "S"), R"(1`"5\n" 1`"6\n")");
  EXPECT_THAT(net.program.faults(),
              testing::ElementsAre(HasSubstr("uses itself"), HasSubstr("no such file")));
  EXPECT_THAT(net.failure("Gone.n"), HasSubstr("a file that was not read (use \"gone.sml\""));
  EXPECT_THAT(net.failure(R"((TextIO.openOut "log"; TextIO.openIn "./log"; 1))"),
              HasSubstr("both writes and reads"));
  EXPECT_THAT(net.failure(R"((acceptConnection ("c", 1); 1))"), HasSubstr("may not open sockets"));
  EXPECT_EQ(net.tokens(R"(if false then receive ("c", integerDecode) else 1)"), "1`1");
}

TEST(Declarations, TakeOverrides) {
  Net net("val rate = 1.0;",
          {.overrides = {{"count", "2 + 3"}, {"cell", "7"}, {"rate", "2"}, {"odd", "1"}}});
  EXPECT_EQ(net.program.evaluate_to_text("(PH.size (), !cell, rate)"), "(5, 7, 2.0)");
  EXPECT_TRUE(net.program.overrode("count"));
  EXPECT_FALSE(net.program.overrode("odd"));
  EXPECT_THAT(failure_of([] {
                Net("", {.overrides = {{"count", "\"x\""}}});
              }),
              HasSubstr("the value given for count: at column 1"));
}

TEST(Draws, AreListedWithTheirProbabilities) {
  Net net("val drawn = discrete (1, 9); val _ = cell := drawn;");
  EXPECT_THROW(net.tokens("discrete (1, 2)"), NotExplorable);
  EveryChance chance;
  net.evaluator.set_chance(&chance);
  std::map<std::string, double> outcomes;
  do {
    const std::string outcome =
        net.tokens("if bernoulli 0.25 = 1 then E.ord (E.ran ()) else discrete (2, 3)");
    outcomes[outcome] += chance.probability() * 24;
  } while (chance.next());
  for (const auto& [outcome, weight] :
       std::map<std::string, double>{{"1`0", 2}, {"1`1", 2}, {"1`2", 11}, {"1`3", 9}}) {
    EXPECT_NEAR(outcomes[outcome], weight, 1e-9) << outcome;
  }
  EXPECT_THAT(net.failure("discrete (1, 100000)"),
              HasSubstr("arc: it draws at random with discrete"));
  EXPECT_THROW(net.tokens("round (exponential 1.0)"), NotExplorable);
  EXPECT_EQ(net.arc("drawn").effects, kDrawnValue);
  EXPECT_NE(net.arc("!cell").effects & kDrawnValue, 0);
}

TEST(Draws, ChooseAConstructorOrALengthFirst) {
  Net net("colset TWICE = subset E with [a, b, a];");
  EveryChance chance;
  net.evaluator.set_chance(&chance);
  for (const auto& [event, probability] :
       std::map<std::string, double>{{"UN.ran () = Ack", 1.0 / 3},
                                     {"UN.ran () = Nak yes", 1.0 / 6},
                                     {"SHORT.ran () = [a]", 1.0 / 6},
                                     {R"(WORD.ran () = "")", 1.0 / 3},
                                     {"REC.ran () = {seq = 1, data = b}", 1.0 / 15},
                                     {"TWICE.ran () = a", 2.0 / 3},
                                     {"(ODD.ran (); false) handle CPN'Error _ => true", 2.0 / 5}}) {
    double sum = 0;
    do {
      if (net.value(event, "B").truth()) sum += chance.probability();
    } while (chance.next());
    EXPECT_NEAR(sum, probability, 1e-12) << event;
  }
}

TEST(Draws, HaveTheirMeans) {
  Net net;
  SeededChance chance(1);
  net.evaluator.set_chance(&chance);
  for (const auto& [draw, mean] :
       std::map<std::string, double>{{"real (discrete (1, 6))", 3.5},
                                     {"real (binomial (10, 0.3))", 3},
                                     {"real (binomial (5000, 0.1))", 500},
                                     {"real (poisson 4.0)", 4},
                                     {"uniform (1.0, 4.0)", 2.5},
                                     {"exponential 4.0", 0.25},
                                     {"Math.pow (normal (0.0, 9.0), 2.0)", 9},
                                     {"erlang (3, 2.0)", 1.5},
                                     {"chisq 5", 5},
                                     {"Math.pow (student 10, 2.0)", 0.125},
                                     {"gamma (2.0, 5.0)", 2.5},
                                     {"beta (1.0, 3.0)", 0.25},
                                     {"beta_pert (0.0, 6.0, 1.5)", 2},
                                     {"weibull (2.0, 2.0)", 1.7725},
                                     {"rayleigh 2.0", 2.5066}}) {
    const Value sum =
        net.value("foldl op + 0.0 (List.tabulate (40000, fn _ => " + draw + "))", "R");
    EXPECT_NEAR(sum.real() / 40000, mean, 0.03 * mean) << draw;
  }
}

TEST(References, ChangeOnlyInTheViewOfOneRun) {
  Net net("val log = ref ([] : string ref list);");
  EXPECT_EQ(net.tokens("let val own = ref 1 in inc own; !own end"), "1`2");
  EXPECT_THROW(net.tokens("(inc cell; 1)"), NotExplorable);
  net.evaluator.allow_assignments();
  const std::string step =
      "(inc cell; log := ref (Int.toString (!cell)) :: !log; concat (map ! (!log)))";
  EXPECT_EQ(net.tokens(step, "S"), R"(1`"1")");
  const Assignments after_one = net.evaluator.assignments();
  for (const char* expected : {R"(1`"21")", R"(1`"321")"}) {
    net.evaluator.reset();
    EXPECT_EQ(net.tokens(step, "S"), expected);
  }
  net.evaluator.set_assignments(after_one);
  EXPECT_EQ(net.tokens(step, "S"), R"(1`"21")");
  EXPECT_EQ(net.program.evaluate_to_text("!cell"), "0");
  net.evaluator.set_assignments({});
  EXPECT_EQ(net.tokens("!cell"), "1`0");
}

TEST(Limits, EndEvaluationWithAMessageOnASmallStack) {
  static Net net(
      R"(fun deep n = 1 + deep n; fun loop n = loop n : int; fun grow s = grow (s ^ s) : int;
                    fun sum 0 = 0 | sum n = n + sum (n - 1);
                    datatype tree = Leaf | Node of tree * int;
                    fun tall 0 = Leaf | tall n = Node (tall (n - 1), n);)");
  pthread_attr_t small;
  pthread_attr_init(&small);
  // The sanitizers make each frame several times larger.
  pthread_attr_setstacksize(&small, (test::kSanitized ? 4096 : 512) << 10);
  pthread_t thread{};
  const auto work = [](void*) -> void* {
    EXPECT_THAT(net.failure("deep 1 handle _ => 0"), HasSubstr("arc: its recursion is too deep"));
    EXPECT_THAT(net.failure("loop 1"), HasSubstr("does not end"));
    EXPECT_THAT(net.failure("if tall 99999 = tall 99999 then 1 else 0"),
                HasSubstr("nested more than 2000 deep"));
    EXPECT_THAT(net.failure("grow \"x\""), HasSubstr("MB of memory"));
    net.evaluator.reset();
    EXPECT_THAT(net.failure("raise Fail \"why\""), HasSubstr("the exception Fail \"why\""));
    EXPECT_EQ(net.tokens("sum 1000000"), "1`500000500000");
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &small, work, nullptr), 0);
  pthread_join(thread, nullptr);
}

TEST(Limits, RefuseTextsThatAreTooDeepOrTooLarge) {
  Net net;
  for (const std::string& text :
       {repeated("(", 100'000), repeated("1 + ", 100'000) + "1", repeated("1 :: ", 100'000) + "[]",
        repeated("fn _ => ", 100'000), "[] : int" + repeated(" list", 100'000),
        repeated("let val x = ", 100'000), repeated("1 + if ", 100'000)}) {
    EXPECT_THAT(net.failure(text), HasSubstr("nested more than"));
  }
  EXPECT_THAT(
      net.failure("let fun f x = (x, x) " + repeated("val f = fn x => f (f x) ", 30) + "in 1 end"),
      HasSubstr("types are too large"));
  EXPECT_EQ(net.tokens(repeated("if false then 0 else ", 900) + "1"), "1`1");
}

TEST(Inscriptions, NeverTakeADelayForAStamp) {
  Net net("fun later n = 1`n @+ 4; fun colour (n@_) = n; fun due (_@t) = t > 0 | due _ = false;");
  EXPECT_EQ(net.tokens("map colour (later 1 +++ [2@3])"), "1`1 1`2");
  EXPECT_EQ(
      net.tokens("(due (1@4), later 1 = later 1, later 1 = [2@4]) = (true, true, false)", "B"),
      "1`yes");
  EXPECT_THAT(net.failure("due (hd (later 1))", "B"), HasSubstr("has no stamp"));
  EXPECT_THAT(net.failure("later 1 = [1@4]", "B"), HasSubstr("cannot be compared"));
  EXPECT_THAT(net.failure("[1@4] -- later 1", "T"), HasSubstr("cannot be compared"));
}

}  // namespace
}  // namespace trawl::ml
