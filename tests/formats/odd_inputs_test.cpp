// The fuzzer's targets on their seeds, on inputs that once broke a reader, and at the limits that
// docs/formats.md states.

#include <functional>
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/support/job.hpp"
#include "formats/io/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace trawl::fuzz {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class OddInputs : public testing::Test {
 protected:
  std::string outcome(std::string_view target, std::string_view input) const {
    return outcome_of(target_named(target), input, folder_).substr(0, 2000);
  }

  test::Scratch folder_;
  Job memory_cap_{{.threads = 1, .max_memory = std::size_t{1} << 30}};
};

// `count` copies of the pattern, in which {0} counts from 0 and {1} from 1.
std::string times(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string nest(int depth, std::string_view open, const std::string& core,
                 std::string_view close) {
  return times(depth, open) + core + times(depth, close);
}

std::string symmetric_net(const std::string& nodes) {
  return "<pnml><net type='symmetricnet'>" + nodes + "</net></pnml>";
}

std::string marked_place(const std::string& marking) {
  return symmetric_net("<place id='p'><hlinitialMarking><structure>" + marking +
                       "</structure></hlinitialMarking></place>");
}

std::string cpn_net(const std::string& content) {
  return "<workspaceElements><cpnet>" + content + "</cpnet></workspaceElements>";
}

// Each page but the last holds the next one `copies` times.
std::string cpn_pages(int levels, int copies) {
  std::string page = "<page id='p{0}'>";
  for (int i = 0; i < copies; ++i) {
    page += "<trans id='" + std::to_string(i) + "-{0}'><subst subpage='p{1}'/></trans>";
  }
  return cpn_net(times(levels - 1, page + "</page>") + fmt::format("<page id='p{}'/>", levels - 1));
}

std::string pcml_conditions(int count, std::string_view condition) {
  return "<PcML><States><Root Name='r' Type='BASIC'/></States><Conditions>"
         "<InState Name='c0' State='r'/>" +
         times(count - 1, condition) + "</Conditions></PcML>";
}

TEST_F(OddInputs, TheSeedsAreSound) {
  for (const Target& target : targets()) {
    const std::vector<std::string> seeds = seeds_of(target);
    ASSERT_FALSE(seeds.empty()) << target.name;
    // Those from the tests of Standard ML include its errors.
    for (std::size_t i = 0; i < (target.name == "ml" ? 17 : seeds.size()); ++i) {
      EXPECT_THAT(outcome(target.name, seeds.at(i)), Not(StartsWith("refused"))) << seeds[i];
    }
  }
}

TEST_F(OddInputs, OnceBrokeAReader) {
  const std::string dots = "<dotconstant/><dotconstant/>";
  const std::string cases[][3]{
      {"ml", "colset subsets = bool; colset B = subsets ;; B.size ()", "2"},
      {"ml", "colset I = int ;; I.input (CPN'In (\"1\", ref 5))", "a number is expected"},
      {"ml",
       "colset A0 = unit; " + times(60, "colset A{1} = product A{0} * A{0};") +
           "; A60.mkstr A60.base",
       "larger than the limit of 64 MB"},
      {"symmetric",
       marked_place(nest(100, "<numberof><cardinality>", "<empty><dot/></empty>",
                         "</cardinality>" + dots + "</numberof>")),
       "p\n"},
      {"cpn", cpn_net("<page id=''><place id='p'/></page>"), "_'p 1"},
      {"pnml", "<pnml><net/></pnml><pnml/>", "it follows the root element"},
      {"dot",
       "digraph {{" + times(2500, "a{0} ") + "} -> {" + times(2000, "b{0} ") + "} [label=\"x/y\"]}",
       "memory"},
      {"kiss2", ".i 1025\n.o 0\n" + times(25, "-") + times(1000, "0") + " a a", "memory"},
      {"dot",
       "digraph {{" + times(1000, "a{0} ") + "} -> {" + times(1000, "b{0} ") + "} [label=\"" +
           times(51, "{0}/x\\n") + "\"]}",
       "the limit is 50000000"},
      {"requirements", "R: transition Alarm_On" + times(100, "+"), "R: 4"},
      {"requirements", "R: transition " + nest(100, "(", "[^x]+", ")+") + "x",
       "no transition matches"},
  };
  for (const auto& [target, input, expected] : cases) {
    EXPECT_THAT(outcome(target, input), HasSubstr(expected)) << input.substr(0, 200);
  }
}

struct Bound {
  const char* target;
  int most;
  const char* message;
  std::function<std::string(int)> input;
};

const Bound kBounds[]{
    {"pnml", 2000, "nested more than 2000 deep",
     [](int n) {
       return "<pnml><net>" + nest(n - 3, "<page>", "<place id='p'/>", "</page>") + "</net></pnml>";
     }},
    {"scxml", 2000, "nested more than 2000 deep",
     [](int n) {
       return "<scxml>" +
              nest(n - 2, "<state id='s{0}'>", "<transition event='e' target='s0'/>", "</state>") +
              "</scxml>";
     }},
    {"scxml", 2000, "nested more than 2000 deep",
     [](int n) {
       return "<scxml><state><onentry>" +
              nest(n - 4, "<if cond='true'>", "<raise event='e'/>", "</if>") +
              "</onentry></state></scxml>";
     }},
    {"mcc", 2000, "nested more than 2000 deep",
     [](int n) {
       return "<set><property><id/><formula>" +
              nest(n - 4, "<negation>", "<true/>", "</negation>") + "</formula></property></set>";
     }},
    {"cpn", 2000, "nested more than 2000 deep",
     [](int n) {
       return cpn_net("<page/><globbox>" +
                      nest(n - 4, "<block>", "<ml>val n = 1</ml>", "</block>") + "</globbox>");
     }},
    {"cpn", 200, "nested more than 200 deep", [](int n) { return cpn_pages(n, 1); }},
    {"cpn", 6, "more than 1000000 nodes and arcs", [](int n) { return cpn_pages(n, 10); }},
    {"symmetric", 500, "nested more than 500 deep",
     [](int n) { return marked_place(nest(n - 1, "<add>", "<dotconstant/>", "</add>")); }},
    {"symmetric", 100, "nested more than 100 deep",
     [](int n) {
       return symmetric_net("<place id='p'><type><structure>" +
                            nest(n - 1, "<productsort>", "<dot/>", "<dot/></productsort>") +
                            "</structure></type></place>");
     }},
    {"dot", 200, "nested more than 200 deep",
     [](int n) { return "digraph " + nest(n + 1, "{{", "a", "}}"); }},
    {"pcml", 100, "nested more than 100 deep",
     [](int n) { return pcml_conditions(n, "<NotCondition Name='c{1}' Condition='c{0}'/>"); }},
    {"pcml", 13, "longer than 64 KB",
     [](int n) {
       return pcml_conditions(n, "<OrCondition Name='c{1}' Cond1='c{0}' Cond2='c{0}'/>");
     }},
    {"formula", 500, "nested more than 500 deep", [](int n) { return nest(n - 1, "(", "p", ")"); }},
    {"arithmetic", 200, "nested more than 200 deep",
     [](int n) { return nest(n - 1, "(", "1", ")"); }},
    {"arithmetic", 50'000, "more than 100000 operations",
     [](int n) { return times(n, "1+") + "1"; }},
    {"ml", 1000, "nested more than 1000 deep", [](int n) { return nest(n - 1, "(", "1", ")"); }},
    {"ml", 100, "nested more than 100 deep",
     [](int n) {
       return "colset L0 = int;" + times(n, "colset L{1} = list L{0};") +
              fmt::format("; L{}.base", n);
     }},
    {"ml", 200, "nested more than 200 deep",
     [](int n) { return nest(n, "structure S = struct ", "", " end") + ";; let open S in 1 end"; }},
    {"ml", 1000, "more than 1000 signatures and functors",
     [](int n) { return times(n, "signature S = sig end;") + "; 1"; }},
    {"requirements", 2000, "may have 2000 characters",
     [](int n) { return "R: transition " + nest(999, "(", "t" + times(n - 1999, "|"), ")"); }},
    {"csv", 20, "no header with the columns 'test' and 'input' in the first 21 rows",
     [](int n) { return times(n, "title\n") + "test,input\nt,a"; }},
};

TEST_F(OddInputs, WorkUpToEachLimitAndAreRefusedBeyond) {
  for (const auto& [target, most, message, input] : kBounds) {
    SCOPED_TRACE(fmt::format("{}: {}", target, message));
    EXPECT_THAT(outcome(target, input(most)), Not(StartsWith("refused")));
    EXPECT_THAT(outcome(target, input(most + 1)), HasSubstr(message));
    EXPECT_THAT(outcome(target, input(most * 10)), StartsWith("refused"));
  }
}

TEST_F(OddInputs, GetASuggestionForAMistypedName) {
  EXPECT_THAT(outcome("ml", "val hours = 1 ;; huors"), HasSubstr("did you mean 'hours'?"));
  EXPECT_THAT(outcome("requirements", "R: transition Alarm_In"),
              HasSubstr("did you mean 'Alarm_On'?"));
}

TEST_F(OddInputs, MayNestJsonToAnyDepth) {
  const std::string deep = R"({"more": )" + nest(200'000, "[", "", "]");
  EXPECT_EQ(outcome("jsonl", deep + R"(, "steps": []})"), "t1:\n");
  EXPECT_EQ(outcome("gw", deep + R"(, "currentElementName": "v"})"), "t1:\n");
  EXPECT_THAT(outcome("graphwalker", deep + R"(, "models": []})"), HasSubstr("has no vertices"));
}

TEST_F(OddInputs, AreRefusedUnreadIfTooLong) {
  for (const Target& target : targets()) {
    if (target.seed_from != nullptr || target.name == "jsonl") continue;
    const std::string path = folder_.write("long" + std::string(target.extensions[0]), "");
    std::filesystem::resize_file(path, kMaxModelBytes + 1);
    EXPECT_THAT([&] { target.read(path); },
                testing::ThrowsMessage<InputError>(HasSubstr(
                    target.name == "cnet" ? "the limit of 16 MB" : "the limit of 1024 MB")));
  }
}

}  // namespace
}  // namespace trawl::fuzz
