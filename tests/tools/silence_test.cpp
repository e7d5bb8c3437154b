// What `run` and `replay` make of a system's silence, and of its first words, on small marked nets.

#include <set>
#include <sstream>
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class Silence : public InFolder {
 protected:
  // Each word is an arc, as in "p0>i". Places start with a p, and p0 holds the only token.
  void write_net(const std::string& arcs) const {
    std::set<std::string> nodes;
    std::string body;
    std::istringstream words(arcs);
    for (std::string source, target; std::getline(words >> std::ws, source, '>') >> target;) {
      nodes.insert({source, target});
      body += fmt::format(R"(<arc id="{0}_{1}" source="{0}" target="{1}"/>)", source, target);
    }
    for (const std::string& node : nodes) {
      body +=
          fmt::format(R"(<{0} id="{1}">{2}</{0}>)", node[0] == 'p' ? "place" : "transition", node,
                      node == "p0" ? "<initialMarking><text>1</text></initialMarking>" : "");
    }
    scratch.write(
        "n.pnml",
        R"(<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">)" +
            body + "</page></net></pnml>");
  }

  Outcome trawl(const std::string& command, const std::string& rest) const {
    return shell("trawl " + command + " n.pnml --inputs 'i*' --outputs 'o*' " + rest);
  }

  // A system that answers a reset and each input with these lines.
  std::string adapter(const std::string& at_reset, const std::string& at_input) const {
    scratch.write(
        "system.sh",
        fmt::format(
            "while read -r line; do case $line in *reset*) printf '%s\\n' '{}';; *) printf '%s\\n' "
            "'{}';; esac; done\n",
            at_reset, at_input));
    return " --adapter 'sh system.sh'";
  }

  void expect_silence_to_fail() const {
    scratch.write("quiet.jsonl", R"({"steps": [{"input": "i", "output": ""}]})");
    for (const Outcome& outcome : {trawl("run", "--tests 6 --steps 1" + adapter("{}", "{}")),
                                   trawl("replay", "quiet.jsonl")}) {
      EXPECT_EQ(outcome.exit, 1) << outcome.out << outcome.err;
      EXPECT_THAT(outcome.out, HasSubstr("WRONG_OUTPUT"));
    }
  }
};

TEST_F(Silence, FailsWhereManyOutputsAreConcurrent) {
  std::string arcs = "p0>i";
  for (int output = 1; output <= 14; ++output) arcs += fmt::format(" i>p{0} p{0}>o{0}", output);
  write_net(arcs);
  expect_silence_to_fail();
}

TEST_F(Silence, FailsWhereAnInternalLoopFollowsTheOutput) {
  write_net("p0>i i>p1 p1>iB iB>p3 p1>o o>p2 p2>t t>p2");
  expect_silence_to_fail();
  EXPECT_EQ(trawl("run", "--tests 1 --steps 1 -o made.jsonl").exit, 0);
  EXPECT_EQ(trawl("replay", "made.jsonl").exit, 0);
}

TEST_F(Silence, FailsWhereAReplyIsOwedBesideAHeartbeat) {
  write_net("p0>i i>p1 p1>oReply oReply>p0 p0>oBeat oBeat>p0");
  expect_silence_to_fail();
  const Outcome replying =
      trawl("run", "--tests 2 --steps 5 --json" + adapter("{}", R"({"output": "oReply"})"));
  EXPECT_EQ(replying.exit, 0) << replying.out << replying.err;
  EXPECT_EQ(replying.json()["steps"], 10);
}

TEST_F(Silence, ASystemThatMaySpeakFirstDoesNotFailATestThatStartsOtherwise) {
  write_net("p0>t t>p1 p1>i i>p3 p0>oHello oHello>p2");
  scratch.write("s.jsonl", R"({"steps": [{"input": "i", "output": ""}]})");
  scratch.write("s.txt", "i\n");
  for (const std::string suite : {"s.jsonl", "s.txt"}) {
    const Outcome outcome =
        trawl("run",
              "--json --suite " + suite + adapter(R"({"output": "oHello"})", R"({"error": "no"})"));
    EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
    EXPECT_EQ(outcome.json()["inconclusive"], 1);
  }
  for (const std::string seed : {"1", "2", "3", "4"})
    EXPECT_EQ(trawl("run", "--suite s.jsonl --seed " + seed).exit, 0);
}

TEST_F(Silence, ADrawThatCannotBeListedAllowsEachOfItsOutcomes) {
  const auto arc = [](const char* way, const char* transition, const char* place,
                      const char* text) {
    return fmt::format(R"(<arc id="{1}{2}" orientation="{0}"><transend idref="{1}"/>)"
                       R"(<placeend idref="{2}"/><annot><text>{3}</text></annot></arc>)",
                       way, transition, place, text);
  };
  scratch.write(
      "dice.cpn",
      R"(<workspaceElements><cpnet><globbox><ml>colset INT = int;</ml><ml>var n : INT;</ml></globbox>
      <page id="p"><pageattr name="R"/><trans id="g"><text>Get</text></trans><trans id="r"><text>Reply</text></trans>
      <place id="A"><text>A</text><type><text>INT</text></type><initmark><text>0</text></initmark></place>
      <place id="B"><text>B</text><type><text>INT</text></type></place>)" +
          arc("PtoT", "g", "A", "0") + arc("TtoP", "g", "B", "floor (uniform (0.0, 3.0))") +
          arc("PtoT", "r", "B", "n") + arc("TtoP", "r", "A", "0") +
          "</page></cpnet></workspaceElements>");
  for (int reply = 0; reply <= 3; ++reply) {
    const std::string answer = fmt::format(R"({{"output": "R\u0027Reply 1 {{n = {}}}"}})", reply);
    const Outcome outcome =
        shell("trawl run dice.cpn --inputs Get --outputs Reply --tests 2 --steps 5" +
              adapter("{}", answer));
    EXPECT_EQ(outcome.exit, reply < 3 ? 0 : 1) << outcome.out << outcome.err;
  }
}

}  // namespace
}  // namespace trawl::test
