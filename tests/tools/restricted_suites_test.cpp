#include <string>

#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

// `Put` has no bound, and each `Put` is answered by an `Ack`.
class WithinRestriction : public InFolder {
 protected:
  WithinRestriction() {
    scratch.write("n.pnml", R"(<pnml><net id="n"><page id="g"><place id="p"/><place id="due"/>
      <transition id="Put"/><transition id="Ack"/><transition id="Get"/>
      <arc id="a" source="Put" target="due"/><arc id="b" source="due" target="Ack"/>
      <arc id="c" source="Ack" target="p"/><arc id="d" source="p" target="Get"/>
      </page></net></pnml>)");
  }

  nlohmann::json result(const std::string& command, int exit = 0) const {
    const Outcome outcome = shell("trawl " + command + " --json");
    EXPECT_EQ(outcome.exit, exit) << command << '\n' << outcome.err;
    return outcome.json();
  }

  const std::string bound = " --constraint 'p + due <= 2'";
};

TEST_F(WithinRestriction, ASuiteRemembersIt) {
  const std::string text_of_bound = bound.substr(1);
  for (const std::string file : {"r.jsonl", "r.xml", "r.gw"}) {
    const auto made = result("tests n.pnml --criterion edges -o " + file + bound);
    EXPECT_EQ(made["within"], text_of_bound);
    EXPECT_EQ(made["covered"], 9);
    const auto replayed = result("replay n.pnml " + file);
    EXPECT_EQ(replayed["suite_within"], text_of_bound) << file;
    EXPECT_FALSE(replayed.contains("within"));
  }
  EXPECT_EQ(result("replay n.pnml r.jsonl --criterion edges" + bound)["covered"], 9);
  EXPECT_EQ(result("replay n.pnml r.jsonl --max-depth 1")["leaving"], 1);
  result("rank n.pnml r.jsonl -o ranked.jsonl --by likelihood");
  EXPECT_EQ(result("rank n.pnml ranked.jsonl" + bound)["suite_within"], text_of_bound);
  const auto mutated = result("mutate n.pnml r.jsonl --max-states 200 -o more.jsonl" + bound);
  EXPECT_EQ(mutated["within"], text_of_bound);
  EXPECT_EQ(result("replay n.pnml more.jsonl" + bound)["leaving"], 0);
}

TEST_F(WithinRestriction, WhatItPreventsIsOpen) {
  const auto made = result("tests n.pnml --criterion transitions --disable Ack --max-depth 3", 3);
  EXPECT_EQ(made["open_list"], nlohmann::json({"Ack", "Get"}));
  EXPECT_EQ(made["infeasible"], 0);

  scratch.write("n.requirements",
                "small: ctl AG p <= 2\nfull: state p = 2\nfuller: state p = 3\n"
                "tiny: ctl AG p <= 1\nends: ctl AF p = 7\n");
  const auto required = result("tests n.pnml --criterion requirements" + bound, 3);
  EXPECT_EQ(required["covered"], 1);
  EXPECT_EQ(required["open_list"], nlohmann::json({"small", "fuller"}));
  EXPECT_EQ(required["infeasible_list"], nlohmann::json({"tiny", "ends"}));
  EXPECT_EQ(required["violations"].size(), 2U);
}

TEST_F(WithinRestriction, TheSystemStillGivesAnOutputThatIsCut) {
  const std::string options = " --inputs Put,Get --outputs Ack --constraint 'p + due <= 1 & p = 0'";
  result("tests n.pnml --criterion edges -o r.txt.jsonl" + options);
  EXPECT_THAT(text("r.txt.jsonl"), HasSubstr(R"("input": "Put", "output": "Ack")"));
  scratch.write("ack.sh", R"(while read -r line; do case $line in
    *reset*) echo '{}';; *Put*) echo '{"output": "Ack"}';; *) echo '{"output": ""}';; esac; done)");
  const auto ran =
      result("run n.pnml --tests 3 --steps 6 --adapter 'sh ack.sh' --export all.jsonl" + options);
  EXPECT_EQ(ran["failed"], 0);
  EXPECT_EQ(ran["steps"], 18);
  EXPECT_THAT(text("all.jsonl"), testing::Not(HasSubstr("p=2")));
}

TEST_F(WithinRestriction, ASimulationEndsAtACutAndAChainIsRefused) {
  const auto simulated = result("simulate n.pnml --disable Get" + bound);
  EXPECT_EQ(simulated["steps"], 4);
  EXPECT_EQ(simulated["deadlock"], false);
  expect_refused("trawl markov n.pnml" + bound, "would not be the model's");
  expect_refused("trawl usage n.pnml" + bound, "would not be the model's");
  EXPECT_EQ(result("markov m.dot --max-depth 9")["states"], 3);
  EXPECT_EQ(result("tests n.pnml --criterion usage --tests 2 --max-length 9" + bound)["tests"], 2);
  EXPECT_THAT(shell("trawl bench n.pnml --criterion edges --repeats 1" + bound).out,
              HasSubstr("p + due <= 2"));
}

TEST_F(WithinRestriction, ASavedGraphJudgesNoTest) {
  ASSERT_EQ(shell("trawl explore n.pnml -o n.trawl" + bound).exit, 0);
  EXPECT_EQ(result("tests n.trawl --criterion edges -o r.jsonl")["covered"], 9);
  for (const char* command : {"replay n.trawl r.jsonl", "mutate n.trawl r.jsonl", "run n.trawl"})
    expect_refused(std::string("trawl ") + command, "judged on the whole model");
}

}  // namespace
}  // namespace trawl::test
