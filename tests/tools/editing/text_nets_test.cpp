#include <pugixml.hpp>

#include "engine/models/ml/syntax/lexer.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cpn/cpn_file.hpp"
#include "formats/cpn/flatten.hpp"
#include "formats/load.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/tools/editing/editing.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class TextNets : public Editing {
 protected:
  std::string fault_in(const std::string& text) const try {
    load_model(scratch.write("n.cnet", text), {.for_tests = true});
    return "none";
  } catch (const InputError& error) {
    return std::string(error.what()).substr(scratch.path("n.cnet").size());
  }
};

TEST_F(TextNets, ClausesRunInTheirOrder) {
  scratch.write("n.cnet", R"(state a : INT = 1; state b : list INT = []
    input swap (n : 0..3)
      let old = a
      set a = n
      set b = a :: List.take (b, Int.min (1, length b))
      reply {old = old, new = a, all = b, even = n mod 2 = 0, maybe = SOME n}
    observe a)");
  const std::string seen = stepped("n.cnet --json", "swap {\"n\":2}\nswap {\"n\":3}\npath\n");
  EXPECT_THAT(seen, HasSubstr(R"({\"all\":[3,2],\"even\":false,\"maybe\":{\"SOME\":3},)"
                              R"(\"new\":3,\"old\":2},\"state\":{\"a\":3})"));
}

TEST_F(TextNets, EachTransitionHasItsOwnVariables) {
  scratch.write("n.cnet", R"(state total : 0..3 = 0
    fun size x = x
    input add (size : 1..2); when total + size <= 3; set total = total + size
    input flag (size : BOOL); when size
    input guess (n : 1..2); when n = total
    input clear (unused : red | green); when size total > 0; set total = 0)");
  EXPECT_EQ(counts("n.cnet"), Counts(4, 5 + 4 + 2 + 6));
  EXPECT_THAT(shell("trawl convert n.cnet -o n.cpn").out, HasSubstr("the interface"));
  EXPECT_EQ(counts("n.cpn"), counts("n.cnet"));
}

TEST_F(TextNets, AStateIsAVariableInFormulasAndProofs) {
  scratch.write("n.cnet", R"(state level : INT = 0; place Log : INT
    transition up; when level < 3; set level = level + 1; put Log level
    transition down; when level > ~2; set level = level - 1)");
  EXPECT_THAT(fault_in(text("n.cnet")), HasSubstr("write it before the 'set'"));
  scratch.write("n.cnet", R"(state level : INT = 0; place Log : INT
    transition up; when level < 3; put Log level; set level = level + 1
    transition down; when level > ~2; set level = level - 1)");
  result("check n.cnet --ctl 'AG level <= 3' --ctl 'AG {level >= ~2}' --ctl 'EF level == -2'");
  result("check n.cnet --ctl 'AG level <= 2'", 1);
  result("check n.cnet --ctl 'AG level >= 0'", 1);
}

TEST_F(TextNets, ItsInterfaceDrivesASystem) {
  scratch.write("n.cnet", R"(clock virtual 1s; refusal error
    state rings : 0..2 = 0
    place Off = (); place Timer : unit timed
    input arm; take Off; when rings < 2; put Timer @+ 30; reply "armed"
    output ring (rings); take Timer; put Off; set rings = rings + 1)");
  adapter(R"(
  if c == 'arm' and ('due' in s or s.get('rings') == 2): out['error'] = 'no'
  elif c == 'arm': s['due'] = 29 if bug else 30; out['output'] = 'armed'
  if 'advance' in r and 'due' in s:
    s['due'] -= r['advance']
    if s['due'] <= 0:
      del s['due']; s['rings'] = s.get('rings', 0) + 1
      out['events'] = [{'event': 'ring', 'data': {'rings': s['rings']}}])");
  result("run n.cnet --adapter 'python3 a.py' --tests 5");
  result("run n.cnet --adapter 'python3 a.py early' --max-failures 1", 1);
}

TEST_F(TextNets, ErrorsGiveTheLineAndTheColumn) {
  const std::string head = "state n : INT = 0\ninput go (k : BOOL)\n";
  for (const auto& [rest, fault] : std::vector<std::pair<std::string, std::string>>{
           {"  when n > 0\n  when k andalso m", ":4:18: condition of 'go': at 'm'"},
           {"  set n = 1; reply \"é\" ^ size", ":3:"},
           {"  let x = 1; set n = x + y", ":3:26: effect of 'go': at 'y'"},
           {"  set m = 1", ":3:7: this page has no state 'm'"},
           {"  take n x", ":3:8: 'n' is a state"},
           {"  when (n > 0\n  set n = 1", ":3:8: this '(' is not closed"},
           {"  wehn n > 0", ":3:3: 'wehn' starts no statement; did you mean 'when'?"},
           {"  When n > 0", ":3:3: 'When' starts no statement; did you mean 'when'?"},
           {"  when n > 0 // positive", ":3:14: a comment is written (* like this *)"},
           {"# a title", ":3:1: a comment is written"},
           {"  when\n  set n = 1", ":3:7: a condition is missing here"},
           {"input stop (n : INT)", ":3:13: 'n' is a state"},
           {"input stop (x)", ":3:13: give 'x' a colour set"},
           {"input stop (x : NUMBER)", ":3:17: colour set of 'x'"},
           {"input go (j : INT)", ":3:7: 'go_2': an earlier input 'go' has the parameters (k)"},
           {"  reply fn x => x", "no colour set holds"},
           {"state m : INT", ":3:7: a state needs a colour set and its first value"},
           {"state m : INT = []", ":3:17: first value of 'm'"},
           {"instance a : Net", "a page contains itself"},
           {"instance a : Nowhere", ":3:14: the file has no page 'Nowhere'"},
           {"clock real 1ms", ":3:1: write the unit of time"},
           {"observe m", ":3:9: "},
           {"(* open", ":3:1: this comment is not closed"}})
    EXPECT_THAT(fault_in(head + rest), HasSubstr(fault)) << rest;
  EXPECT_THAT(fault_in("when true"), HasSubstr(":1:1: 'when' must follow an input"));
  EXPECT_THAT(fault_in(""), HasSubstr("the file has no state"));
  EXPECT_THAT(fault_in(std::string(cnet::kMaxBytes + 1, ' ')), HasSubstr("16"));
}

TEST_F(TextNets, ItsWordsAreNamesInsideCode) {
  scratch.write("n.cnet", R"(fun bump state =
state + 1
fun twice set x = (
set (set x))
state n : 0..4 = 0; place Idle = ()
input open
when n < 4 andalso
let val input = 1 in input > 0 end
read Idle (* a remark is no inscription *)
set n = twice bump n)");
  EXPECT_EQ(counts("n.cnet"), Counts(3, 2));
}

TEST_F(TextNets, AMutantNamesItsOwnLine) {
  scratch.write("n.cnet",
                "state n : 0..9 = 0\ninput go\n  when n < 5\n  when n <> 7\n"
                "  let k = 1\n  set n = n + k\n");
  scratch.write("e.jsonl", R"({"steps": [{"input": "go"}]})");
  const std::string out = shell("trawl mutate n.cnet e.jsonl --list 99").out;
  EXPECT_THAT(out, testing::ContainsRegex("'n <> 7' is dropped +\\(n.cnet:4\\)"));
  EXPECT_THAT(out, testing::ContainsRegex("'n < 5' is dropped +\\(n.cnet:3\\)"));
  EXPECT_THAT(out, testing::ContainsRegex("k = 2[^\n]*\\(n.cnet:5\\)"));
}

TEST_F(TextNets, ConvertingTwiceChangesNothing) {
  scratch.write("all.cnet", contents_of(source_file("tests/fuzz/seeds/cnet.cnet")));
  for (const std::string& model :
       {data("insulin-pump.cpn"), data("printer.cpn"), std::string("all.cnet")}) {
    const std::string first = model == "all.cnet"
                                  ? "trawl convert all.cnet -o first.cpn; trawl convert first.cpn"
                                  : "trawl convert " + model;
    ASSERT_EQ(
        shell(first + " -o a.cnet && trawl convert a.cnet -o b.cpn && trawl convert b.cpn -o "
                      "c.cnet && trawl convert c.cnet -o d.cpn && trawl convert c.cnet -o e.cnet")
            .exit,
        0);
    EXPECT_EQ(text("a.cnet"), text("c.cnet"));
    EXPECT_EQ(text("a.cnet"), text("e.cnet"));
    EXPECT_EQ(text("b.cpn"), text("d.cpn"));
    const std::string within = " --time ignore --max-depth 9 --setup /dev/null";
    EXPECT_EQ(counts("a.cnet" + within), counts(model + within));
    EXPECT_EQ(counts("b.cpn" + within), counts(model + within));
  }
  EXPECT_THAT(text("a.cnet"),
              HasSubstr("monitor \"Jobs done\" : collector\n  watch transition Bench Work 1"));
}

TEST_F(TextNets, TheLayoutKeepsNodesApart) {
  shell("trawl convert " + data("insulin-pump.cpn") + " -o b.cpn");
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(text("b.cpn").c_str()));
  for (const auto& page : xml.select_nodes("//page")) {
    const auto shapes = page.node().select_nodes("*/ellipse | */box");
    const auto overlap = [](pugi::xml_node a, pugi::xml_node b, const char* axis,
                            const char* size) {
      const auto centre = [&](pugi::xml_node one) {
        return one.parent().child("posattr").attribute(axis).as_int();
      };
      return 2 * std::abs(centre(a) - centre(b)) <
             a.attribute(size).as_int() + b.attribute(size).as_int();
    };
    for (const auto* a = shapes.begin(); a != shapes.end(); ++a) {
      for (const auto* b = a + 1; b != shapes.end(); ++b)
        EXPECT_FALSE(overlap(a->node(), b->node(), "x", "w") &&
                     overlap(a->node(), b->node(), "y", "h"));
    }
  }
  EXPECT_GT(xml.select_nodes("//globbox/color").size(), 3);
}

TEST_F(TextNets, OddNamesAndBrokenCodeSurvive) {
  scratch.write("n.cpn", cpn_file("colset U = unit\nval broken = (\"\nval fine = 2 (* two *)\n"
                                  "place end : U = fine`()\nplace a\"b\\c : U\ntransition 1st\n"
                                  "take end\ngive a\"b\\c (* only a remark *)"));
  ASSERT_EQ(shell("trawl convert n.cpn -o a.cnet && trawl convert a.cnet -o b.cpn").exit, 0);
  EXPECT_EQ(result("diff n.cpn a.cnet")["same"], true);
  EXPECT_EQ(result("diff n.cpn b.cpn")["same"], true);
}

TEST_F(TextNets, CodeInOtherFilesMovesWithTheNet) {
  scratch.write("one.sml", "val folder = \"./\"; use (folder ^ \"two.sml\"); val n = 1;");
  scratch.write("two.sml",
                "fun m () = valOf (Int.fromString (TextIO.inputAll (TextIO.openIn \"d.txt\")))");
  scratch.write("d.txt", "2");
  net("use \"one.sml\";\nplace P : U = (n + m ())`()\ntransition T\ntake P");
  EXPECT_THAT(shell("mkdir far && trawl convert n.cpn -o far/n.cnet").out,
              HasSubstr("n.trawl.toml"));
  EXPECT_EQ(counts("far/n.cnet"), Counts(4, 3));
  scratch.write("far/d.txt", "mine");
  EXPECT_THAT(shell("trawl convert n.cpn -o far/n.cnet").out,
              HasSubstr("d.txt, which its code reads"));
  EXPECT_EQ(text("far/d.txt"), "mine");
  expect_refused("trawl convert n.cpn -o x.cnet --set n=4", "is for a .dot file");
  expect_refused("trawl convert m.dot -o x.cnet", "only a .cpn or .cnet file");
}

// The flat nets must be alike word for word, and so have the same counts.
TEST_F(TextNets, EveryCorpusNetIsTheSameAsText) {
  SKIP_WITHOUT_CORPUS();
  SKIP_UNDER_SANITIZERS("the fuzzer's seeds take the same paths");
  const auto words_of = [](const cpn::Document& document) {
    std::string words;
    const auto add = [&](const coloured::Text& text) {
      for (const ml::Lexeme& word : ml::split_lexemes(text.text))
        words += word.is(";") || word.text.empty() ? "" : word.text + ' ';
    };
    const coloured::Net net = cpn::flatten(document.pages);
    for (const auto& place : net.places) add({place.name}), add(place.colours), add(place.initial);
    for (const auto& one : net.transitions) {
      for (const auto& text : {{one.name}, one.guard, one.delay, one.code, one.priority}) add(text);
      for (const auto& [kind, place, text] : one.arcs) {
        words += fmt::format("{} {} ", static_cast<int>(kind), place);
        if (kind < coloured::Net::Arc::Kind::inhibitor) add(text);
      }
    }
    return words;
  };
  int converted = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(corpus() / "cpn")) {
    if (file.path().extension() != ".cpn" || file.path().stem() == "test_cpn4_5") continue;
    const cpn::Document drawn = cpn::read_document(file.path(), {});
    const std::string written = cnet::cnet_text(drawn);
    const cpn::Document read = cnet::parse_cnet(written, "").document;
    EXPECT_EQ(words_of(read), words_of(drawn)) << file.path();
    EXPECT_EQ(read.monitors.size(), drawn.monitors.size()) << file.path();
    ++converted;
  }
  EXPECT_GT(converted, 100);
}

}  // namespace
}  // namespace trawl::test
