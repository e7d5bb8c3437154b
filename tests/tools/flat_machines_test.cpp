#include <algorithm>
#include <string>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

class FlatMachine : public InFolder {
 protected:
  FlatMachine() {
    // TABLE has a word "state,input,output,next" for each transition. It refuses all else.
    scratch.write("trawl_adapter.py", R"(import json, os, sys
ROWS = [row.split(",") for row in os.environ["TABLE"].split()]
class Adapter:
    state = ROWS[0][0]
    def step(self, text):
        for state, given, output, target in ROWS:
            if (state, given) == (self.state, text):
                self.state = target
                return output
if __name__ == "__main__":
    for line in sys.stdin:
        asked = json.loads(line)
        if "reset" in asked: adapter, answer = Adapter(), {}
        else:
            output = adapter.step(asked["input"])
            answer = {"error": "no"} if output is None else {"output": output}
        print(json.dumps(answer), flush=True)
)");
    scratch.write("k.kiss2", ".i 1\n.o 2\n0 a b 1-\n1 a a 00\n0 b a 11\n1 b b -1\n");
    scratch.write("t.aut", "des (0,4,4)\n(0,send,1)\n(1,i,2)\n(2,\"tau\",3)\n(3,recv,0)\n");
  }

  int run_on(const std::string& table, const std::string& arguments) const {
    return shell("export TABLE='" + table + "'; trawl run --adapter 'python3 trawl_adapter.py' " +
                 arguments)
        .exit;
  }
  nlohmann::json json_of(const std::string& command) const {
    const Outcome outcome = shell(command + " --json");
    EXPECT_EQ(outcome.exit, 0) << command << '\n' << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }
  double probability(const std::string& arguments) const {
    return json_of("trawl markov " + arguments)["probability"].front();
  }
};

constexpr const char* kRightCircuit = "a,0,10,b a,1,00,a b,0,11,a b,1,01,b";
constexpr const char* kWrongCircuit = "a,0,10,b a,1,00,a b,0,11,a b,1,00,b";

TEST_F(FlatMachine, AnExportedMooreMachinePassesItsOwnSuite) {
  scratch.write("m.dot", R"(digraph { a [label="0 / say \"hi\""]; b [label="1 / 1, 1/0"]
      a -> b [label=0]; b -> a [label=0] })");
  ASSERT_EQ(shell("trawl tests m.dot --criterion edges -o s.jsonl").exit, 0);
  ASSERT_EQ(shell("trawl explore m.dot -o out.dot").exit, 0);
  EXPECT_EQ(shell("trawl replay out.dot s.jsonl").exit, 0);
  EXPECT_EQ(json_of("trawl explore out.dot")["edges"], 2);
  EXPECT_EQ(shell("trawl tests out.dot --start b --criterion edges -o b.jsonl && "
                  "! grep start_output b.jsonl")
                .exit,
            0);
}

TEST_F(FlatMachine, AnAcceptorIsTestedByWhatItAccepts) {
  scratch.write("even.dot", R"(digraph { e [shape=doublecircle]
      e -> e [label=0]; e -> o [label=1]; o -> o [label=0]; o -> e [label=1] })");
  ASSERT_EQ(shell("trawl tests even.dot --criterion complete -o c.jsonl").exit, 0);
  EXPECT_EQ(run_on("e,0,true,e e,1,false,o o,0,false,o o,1,true,e", "even.dot --suite c.jsonl"), 0);
  EXPECT_EQ(run_on("e,0,true,e e,1,false,o o,0,false,e o,1,true,e", "even.dot --suite c.jsonl"), 1);
  EXPECT_EQ(run_on("e,0,,e e,1,,e", "even.dot --tests 1"), 1);
  ASSERT_EQ(shell("trawl explore even.dot -o even.trawl").exit, 0);
  for (const std::string model : {"even.dot", "even.trawl"}) {
    EXPECT_EQ(shell("trawl check " + model + " --ctl 'AG (accepting <-> e)'").exit, 0);
    EXPECT_EQ(shell("trawl check " + model + " --ctl 'AG accepting'").exit, 1);
  }
}

TEST_F(FlatMachine, ChainsAndDrawsFollowTheProbabilities) {
  scratch.write("chain.dot", R"(digraph { a [label=up] b [label=down]
      a -> a [label=0.99]; a -> b [label=0.01]; b -> a [label=1.0] })");
  EXPECT_NEAR(probability("chain.dot --probability b"), 1 / 101., 1e-9);
  EXPECT_NEAR(probability(R"(chain.dot --probability 'output == "down"')"), 1 / 101., 1e-9);

  scratch.write("mdp.dot", R"(digraph { a -> a [label="x/no:0.8"]; a -> a [label="y/no:1.0"]
      a -> b [label="x/yes:0.2"]; b -> a [label="x/back:1.0"] })");
  ASSERT_EQ(shell("trawl explore mdp.dot -o mdp.trawl").exit, 0);
  for (const std::string model : {"mdp.dot", "mdp.trawl"}) {
    EXPECT_NEAR(probability(model + " --probability b"), 1 / 11., 1e-9);
    const nlohmann::json trace = json_of("trawl simulate " + model + " --steps 5500")["trace"];
    const auto is_yes = [](const nlohmann::json& step) { return step["output"] == "yes"; };
    EXPECT_NEAR(std::count_if(trace.begin(), trace.end(), is_yes), 500, 90);
  }
}

TEST_F(FlatMachine, AnOpenBitMayHaveAnyValue) {
  ASSERT_EQ(shell("trawl tests k.kiss2 --criterion complete -o c.jsonl && "
                  "trawl explore k.kiss2 -o k.trawl && trawl explore k.kiss2 -o k.dot")
                .exit,
            0);
  for (const std::string arguments :
       {"k.kiss2 --tests 2", "k.kiss2 --suite c.jsonl", "k.trawl --tests 2", "k.dot --tests 2"}) {
    EXPECT_EQ(run_on(kRightCircuit, arguments), 0) << arguments;
    EXPECT_EQ(run_on(kWrongCircuit, arguments), 1) << arguments;
  }
  for (const auto& [output, exit] : {std::pair("10", 0), {"--", 0}, {"0-", 1}, {"1", 1}}) {
    scratch.write("one.jsonl",
                  R"({"steps": [{"input": "0", "output": ")" + std::string(output) + "\"}]}");
    EXPECT_EQ(shell("trawl replay k.kiss2 one.jsonl").exit, exit) << output;
  }
}

TEST_F(FlatMachine, GeneratedSourceLeavesTheSameBitsOpen) {
  scratch.write("trawl_adapter.hpp", R"(#include <cstdlib>
struct Adapter {
  bool in_b = false;
  std::optional<std::string> step(const std::string& input) {
    if (input == "0") return (in_b = !in_b) ? "10" : "11";
    return in_b ? std::getenv("LOOP") : "00";
  }
};)");
  const Outcome built = shell(
      "trawl tests k.kiss2 --criterion edges -o test_k.py && trawl tests k.kiss2 --criterion edges "
      "-o k.cpp && c++ -std=c++17 -Wall -Wextra -Werror k.cpp -lgtest_main -lgtest");
  ASSERT_EQ(built.exit, 0) << built.err;
  EXPECT_EQ(shell("LOOP=01 ./a.out | grep 'PASSED  ] 1'").exit, 0);
  EXPECT_EQ(shell("LOOP=00 ./a.out").exit, 1);
  const auto pytest = [&](const std::string& table) {
    return shell("TABLE='" + table + "' pytest-3 -q test_k.py").out;
  };
  EXPECT_THAT(pytest(kRightCircuit), testing::HasSubstr("1 passed"));
  EXPECT_THAT(pytest(kWrongCircuit), testing::HasSubstr("1 failed"));
}

TEST_F(FlatMachine, AMutantThatOnlySettlesAnOpenBitIsEquivalent) {
  ASSERT_EQ(shell("trawl tests k.kiss2 --criterion complete -o c.jsonl").exit, 0);
  // Of the 12 other outputs, `11` fits both `1-` and `-1`.
  const auto result = json_of("trawl mutate k.kiss2 c.jsonl --operators change-output");
  EXPECT_EQ(result["equivalent"], 2) << result;
  EXPECT_EQ(result["killed"], 10);
}

TEST_F(FlatMachine, StatesThatNoOutputsTellApartExplainALongSuite) {
  scratch.write("alike.kiss2", ".i 1\n.o 1\n0 a b 0\n1 a a 1\n0 b a -\n1 b b 1\n");
  const Outcome outcome = shell("trawl tests alike.kiss2 --criterion complete --max-steps 8");
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr("no outputs tell 'a' from 'b'"));
}

TEST_F(FlatMachine, InternalActionsAreNoInputs) {
  ASSERT_EQ(shell("for e in trawl dot aut; do trawl explore t.aut -o u.$e || exit; done").exit, 0);
  for (const std::string model : {"t.aut", "u.trawl", "u.dot", "u.aut"}) {
    for (const std::string criterion : {"transitions", "complete"}) {
      ASSERT_EQ(
          shell(fmt::format("trawl tests {} --criterion {} -o c.jsonl", model, criterion)).exit, 0);
      EXPECT_THAT(text("c.jsonl"), testing::Not(testing::ContainsRegex(R"x("(i|tau)")x")));
      EXPECT_EQ(shell("trawl replay " + model + " c.jsonl").exit, 0);
    }
  }
  for (const std::string arguments : {"t.aut --tests 2", "t.aut --suite c.jsonl"}) {
    EXPECT_EQ(run_on("a,send,,b b,recv,,a", arguments), 0);
    EXPECT_EQ(run_on("a,send,,b b,recv,,c", arguments), 1);
  }
  EXPECT_EQ(run_on("a,send,,b b,send,,b b,recv,,a", "t.aut --suite c.jsonl"), 1);
  EXPECT_EQ(json_of("trawl mutate t.aut c.jsonl --operators omit-arc")["killed"], 4);
  expect_refused("trawl tests t.aut --criterion edges --inputs '*tau*'", "only internal actions");

  scratch.write("race.aut", "des (0,3,3)\n(0,a,1)\n(0,i,2)\n(2,b,0)\n");
  expect_refused("trawl tests race.aut --criterion complete", "may be taken or refused");
}

TEST_F(FlatMachine, OutputsAreSeenBesideInternalActions) {
  scratch.write("o.aut", "des (0,3,3)\n(0,\"ask / yes\",1)\n(1,tau,2)\n(2,\"ask / no\",0)\n");
  ASSERT_EQ(shell("trawl tests o.aut --criterion complete -o c.jsonl").exit, 0);
  for (const std::string arguments : {"o.aut --tests 2", "o.aut --suite c.jsonl"}) {
    EXPECT_EQ(run_on("a,ask,yes,b b,ask,no,a", arguments), 0);
    EXPECT_EQ(run_on("a,ask,,a", arguments), 1);
  }
  EXPECT_EQ(json_of("trawl report o.aut")["states"], 3);
  expect_refused("trawl explore o.aut -o o.trawl && trawl tests o.trawl --criterion edges",
                 "the machine's own file");
}

TEST_F(FlatMachine, AnExportReadsBackAsWhatItWas) {
  for (const std::string labels :
       {"i tau", "0.25 0.75", "1.0 1.0", "x:0.5 x:0.5", "x/y:1 z/y:1", R"(\\x69 \\x74au)"}) {
    const std::size_t blank = labels.find(' ');
    scratch.write("e.dot", "digraph { trawl_probabilities=false; 0 -> 0 [label=\"" +
                               labels.substr(0, blank) + "\"]; 0 -> 1 [label=\"" +
                               labels.substr(blank + 1) + "\"] }");
    EXPECT_EQ(shell("suite() { trawl tests $1 --criterion edges -o $1.jsonl; }; suite e.dot && "
                    "for e in dot aut; do trawl explore e.dot -o f.$e && suite f.$e && "
                    "cmp e.dot.jsonl f.$e.jsonl || exit; done")
                  .exit,
              0)
        << labels;
  }
}

TEST_F(FlatMachine, EveryFormatTakesAStart) {
  scratch.write("f.xml", "<MFEE><STATES><STATE NAME='a'/><STATE NAME='b'/></STATES></MFEE>");
  scratch.write("f.pcml", R"(<PcML><States><Root Name="r" Type="XOR" Default="a">
      <State Name="a" Type="BASIC"/><State Name="b" Type="BASIC"/></Root></States></PcML>)");
  for (const std::string arguments :
       {"m.dot --start alarmed --ctl alarmed", "k.kiss2 --start b --ctl b",
        "f.xml --start b --ctl b", "f.pcml --start b --ctl b", R"(t.aut --start 3 --ctl '"3"')"}) {
    EXPECT_EQ(shell("trawl check " + arguments).exit, 0) << arguments;
  }
  expect_refused("trawl explore m.dot --start alarmd", "did you mean 'alarmed'?");
  expect_refused("trawl explore f.xml", "name the start with --start");
  expect_refused("trawl explore " + source_file("data/repair_shop.pcml").string() + " --start a",
                 "is for a flat machine");
}

}  // namespace
}  // namespace trawl::test
