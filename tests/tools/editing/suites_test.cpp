#include "tests/tools/editing/editing.hpp"

namespace trawl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kMailNet = R"(page Mail
place Out : INT = 1`1 ++ 1`2; place Sent : INT; place Stop; place Late : unit timed = () @ 9
transition Send (n : INT); take Out n; unless Stop; when n > 0; when n < 2; put Sent n
transition Ack (n : INT); take Sent n; put Out n
transition Halt; unless Stop; put Stop
transition Pair (n : INT); take Out 2`n
transition Timeout; take Late; put Late
transition Idle; priority P_LOW
)";

class EditedSuites : public Editing {
 protected:
  EditedSuites() { scratch.write("n.cnet", kMailNet); }
  void write_changed(const std::vector<std::pair<std::string, std::string>>& changes) const {
    std::string net = kMailNet;
    for (const auto& [from, to] : changes) net.replace(net.find(from), from.size(), to);
    scratch.write("new.cnet", net);
  }
};

TEST_F(EditedSuites, StepChoosesGoesBackAndSaves) {
  const std::string out =
      stepped("n.cnet -o all.jsonl", "Send\r\n\nAck {n=1}\n2\nback 2\nsave one.jsonl\nAck\nq\n1\n");
  EXPECT_THAT(out, HasSubstr("step 3: Halt"));
  EXPECT_THAT(inputs("one.jsonl"), ElementsAre(ElementsAre("Mail'Send 1 {n = 1}")));
  EXPECT_THAT(inputs("all.jsonl"), ElementsAre(testing::SizeIs(2)));
  EXPECT_EQ(result("replay n.cnet all.jsonl")["passed"], 1);
  EXPECT_THAT(stepped("n.cnet --from all.jsonl", "restart\n"), HasSubstr("step 2: Ack"));
  EXPECT_THAT(stepped("n.cnet", "Sned\n9\nSend\n", 2), HasSubstr("did you mean 'Send'"));
  stepped("n.cnet --inputs Send,Halt --outputs Ack -o marked.jsonl", "Send\nAck\nHalt\n");
  EXPECT_THAT(text("marked.jsonl"), HasSubstr(R"("output": "Mail'Ack 1 {n = 1}")"));
  EXPECT_EQ(result("replay n.cnet marked.jsonl")["passed"], 1);
}

TEST_F(EditedSuites, StepSaysWhyATransitionIsNotEnabled) {
  const std::string out = stepped("n.cnet",
                                  "why Ack\nwhy Pair\nwhy Timeout\nwhy Idle\nwhy Send\n"
                                  "Send\nwhy Send\nHalt\nwhy Send\n");
  for (const char* cause :
       {"'Ack' is not enabled: Mail'Sent 1 is empty", "the tokens on Mail'Out 1 are not those",
        "'Timeout' is not enabled: its tokens are not ready", "'Idle' is not enabled: another step",
        "'Send' fires in step 1", "its condition n < 2 is false", "Mail'Stop 1 is not empty"})
    EXPECT_THAT(out, HasSubstr(cause));
  EXPECT_THAT(stepped(data("kanban.pnml"), "why accept1\n"),
              HasSubstr("working1 holds 0, and it needs 1"));
  EXPECT_THAT(stepped("m.dot", "why push\n"), HasSubstr("it leaves the state unlocked"));
  EXPECT_THAT(stepped(data("microwave.scxml"), "why start\n"), HasSubstr("its guard"));
  EXPECT_THAT(stepped(data("account.cnet"), "why withdraw {\"amount\":5}\n"),
              HasSubstr("amount <= balance is false"));
}

TEST_F(EditedSuites, StepStartsFromACounterexample) {
  shell("trawl check " + data("account.cnet") + " --ctl 'AG balance < 70' --json > c.json");
  EXPECT_THAT(stepped(data("account.cnet") + " --from c.json", ""), HasSubstr("state: balance=70"));
  expect_refused("trawl step n.cnet --from s.jsonl --test t9 </dev/null", "no test or trace 't9'");
}

TEST_F(EditedSuites, ReplaySaysWhyAndTakesShortNames) {
  scratch.write(
      "short.jsonl",
      R"({"steps": [{"input": "Send"}, {"input": "Mail'Ack {n=1}"}, {"input": "Ack", "refused": true}]}
    {"steps": [{"input": "Halt"}, {"input": "Send"}]}
    {"steps": [{"input": "Send {n = 2}"}]}
    {"steps": [{"input": "Send", "refused": true}]})");
  const nlohmann::json runs = result("replay n.cnet short.jsonl", 1)["results"];
  EXPECT_EQ(runs[0]["verdict"], "SUCCESS");
  EXPECT_EQ(runs[1]["why"], "Mail'Stop 1 is not empty");
  EXPECT_EQ(runs[2]["why"], "it is enabled only with other values");
  EXPECT_THAT(runs[2]["possible"], ElementsAre("Mail'Halt 1", "Mail'Send 1 {n = 1}"));
  EXPECT_EQ(runs[3]["verdict"], "NOT_REFUSED");
  scratch.write("marked.jsonl", R"({"steps": [{"input": "Send", "output": "Ack"}]})");
  result("replay n.cnet marked.jsonl --inputs Send,Halt,Timeout,Idle --outputs Ack");
  scratch.write("one.jsonl", R"({"steps": [{"input": "Send"}]})");
  EXPECT_GT(result("mutate n.cnet one.jsonl --operators omit-transition --time ignore")["killed"],
            0);
  write_changed({{"n < 2", "n < 3"}});
  expect_refused("trawl replay new.cnet one.jsonl", "'Send' can mean");
}

TEST_F(EditedSuites, ASuiteSurvivesAChange) {
  stepped("n.cnet", "Halt\nsave a.jsonl\nrestart\nSend\nAck\nsave b.jsonl\nHalt\nsave c.jsonl\n");
  shell(R"(for t in a b c; do sed "s/\"t1\"/\"$t\"/" $t.jsonl; done > old.jsonl)");
  write_changed(
      {{"Ack (n : INT); take Sent n; put Out n", "Ack (k : INT); take Sent k; put Out k + 1"}});
  nlohmann::json done = result("replay new.cnet old.jsonl -o up.jsonl");
  EXPECT_EQ(done["kept"][0]["name"], "a");
  EXPECT_EQ(done["changed"][0]["how"], "step 2 gets a new name; step 2 gets a new output");
  EXPECT_EQ(result("replay new.cnet up.jsonl")["passed"], 3);

  write_changed({{"page Mail", "page Post"}, {"transition Halt; unless Stop; put Stop", ""}});
  done = result("replay new.cnet old.jsonl -o up.jsonl");
  EXPECT_EQ(done["dropped"][0]["how"], "none of its steps is possible");
  EXPECT_THAT(done["dropped"][1]["how"].get<std::string>(), HasSubstr("it then repeats b"));
  EXPECT_THAT(inputs("up.jsonl"),
              ElementsAre(ElementsAre("Post'Send 1 {n = 1}", "Post'Ack 1 {n = 1}")));
  result("replay new.cnet up.jsonl");
}

TEST_F(EditedSuites, EveryUpdatedTestPasses) {
  const std::string marks = " --inputs 'Send,Halt,Idle,Timeout' --outputs Ack";
  write_changed(
      {{"n > 0; when n < 2", "n > 1"}, {"take Sent n; put Out n", "take Sent n; put Out 1"}});
  for (const std::string& options : {std::string(), marks}) {
    result("tests n.cnet --time ignore --criterion switch --max-length 6 -o old.jsonl" + options);
    const nlohmann::json done = result("replay new.cnet --time ignore old.jsonl -o up.jsonl");
    EXPECT_FALSE(done["changed"].empty());
    EXPECT_EQ(result("replay new.cnet --time ignore up.jsonl")["passed"], done["tests"]);
  }
}

TEST_F(EditedSuites, RankCutsATourAndReadsMarkovsVector) {
  result("tests m.dot --criterion switch -o tour.jsonl");
  const nlohmann::json cut =
      result("rank m.dot tour.jsonl --split --by limit-product -o cut.jsonl");
  EXPECT_GT(cut["tests"], 5);
  EXPECT_EQ(cut["steps"], result("replay m.dot tour.jsonl")["steps"]);
  EXPECT_EQ(result("replay m.dot cut.jsonl --criterion edges")["covered"], 9);

  scratch.write("c.tra", "3 4\n0 2 1 a\n2 1 0.25 b\n2 2 0.75 c\n1 0 1 d\n");
  for (const std::string model : {"m.dot", "c.tra --start 0"}) {
    result("tests " + model + " --criterion edges --max-length 3 -o t.jsonl");
    result("markov " + model + " --discrete -o v.txt");
    const std::string rank = "rank " + model + " t.jsonl --by limit-product";
    const std::vector<double> own = result(rank)["scores"],
                              given = result(rank + " --limits v.txt")["scores"];
    EXPECT_THAT(given, testing::Pointwise(testing::DoubleNear(1e-6), own));
  }
  scratch.write("v.txt", "0.5\n0.5\n");
  expect_refused("trawl rank m.dot s.jsonl --by limit-product --limits v.txt", "the list has 2");
}

TEST_F(EditedSuites, BenchScoresAnOutsideGenerator) {
  shell("mv m.dot 'a; b.dot'");
  const std::string bench = "bench 'a; b.dot' --repeats 2 --criterion edges ";
  const nlohmann::json rows = result(bench +
                                     "--outside 'copy=test -f {model} && cp s.jsonl {suite}' "
                                     "--outside 'cat s.jsonl'")["results"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[1]["criterion"], "copy");
  EXPECT_EQ(rows[1]["steps"], 1);
  EXPECT_EQ(rows[0]["mutants"], rows[1]["mutants"]);
  EXPECT_GT(rows[0]["score"], rows[1]["score"]);
  EXPECT_EQ(rows[1]["killed"], rows[2]["killed"]);
  EXPECT_THAT(result(bench + "--outside 'echo oops >&2; exit 5'", 2)["results"][1]["cause"]
                  .get<std::string>(),
              HasSubstr("5: oops"));
  EXPECT_EQ(result(bench + "--outside 'sleep 100; true' --time-limit 2", 3)["results"][1]["status"],
            "stopped");
  scratch.write("a; b.trawl.toml", "outside = 'touch ran'");
  expect_refused("trawl " + bench, "would run a program");
}

}  // namespace
}  // namespace trawl::test
