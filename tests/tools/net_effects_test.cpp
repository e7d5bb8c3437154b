#include <filesystem>
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;

class NetEffects : public InFolder {
 protected:
  // One transition takes the token of the place A, runs the action, and gives the token back.
  void write_net(const std::string& declarations, const std::string& guard,
                 const std::string& action) const {
    scratch.write("m.cpn", fmt::format(R"(<workspaceElements><cpnet>
        <globbox><ml id="d">colset C = int; var x : C; {}</ml></globbox>
        <page id="g"><pageattr name="Top"/>
        <place id="p"><text>A</text><type><text>C</text></type><initmark><text>0</text></initmark></place>
        <trans id="t"><text>T</text><cond><text>{}</text></cond><code><text>action ({})</text></code></trans>
        <arc id="a" orientation="BOTHDIR"><transend idref="t"/><placeend idref="p"/><annot><text>x</text></annot></arc>
        </page><instances><instance id="i" page="g"/></instances></cpnet></workspaceElements>)",
                                       declarations, guard, action));
  }
};

TEST_F(NetEffects, ReferencesServeFormulasSavedGraphsAndSuites) {
  write_net("globref n = 0; val seen = ref ([] : int list);", "[4 > !n]",
            "seen := !n :: !seen; inc n");
  EXPECT_EQ(shell("trawl explore m.cpn --json -o m.trawl").json()["states"], 5);
  for (const std::string file : {"m.cpn", "m.trawl"}) {
    const auto results =
        shell("trawl check --json --ctl 'AG n <= 4' --ctl 'AG n < 3' " + file).json()["results"];
    EXPECT_EQ(results[0]["verdict"], true) << file;
    EXPECT_EQ(results[1]["trace"].back()["state"], "Top'A 1=1`0, n=3, seen=[2,1,0]") << file;
  }
  EXPECT_EQ(shell("trawl check m.cpn --ctl 'AG {length (!seen) = !n}'").exit, 0);
  EXPECT_EQ(shell("trawl check m.cpn --ctl 'AG {length (!seen) < 4}'").exit, 1);
  EXPECT_EQ(shell("trawl explore m.cpn --constraint 'n <= 2' --json").json()["states"], 3);
  EXPECT_EQ(
      shell("trawl tests m.cpn --criterion edges -o s.jsonl && trawl replay m.cpn s.jsonl").exit,
      0);
  EXPECT_GT(shell("trawl mutate m.cpn s.jsonl --json").json()["killed"], 0);
}

TEST_F(NetEffects, ACheckpointKeepsReferences) {
  write_net("globref n = 0;", "[50000 > !n]", "inc n");
  EXPECT_EQ(shell("trawl explore m.cpn --checkpoint c --max-states 20000").exit, 3);
  const Outcome resumed = shell("trawl explore m.cpn --checkpoint c --json");
  EXPECT_THAT(resumed.err, HasSubstr("resuming"));
  EXPECT_EQ(resumed.json()["states"], 50001);
}

TEST_F(NetEffects, AProofForgetsOnlyAReferenceThatNothingReads) {
  const std::string check = "trawl check m.cpn --deadlock --max-states 300000";
  write_net("globref n = 0;", "", "inc n");
  EXPECT_EQ(shell(check).exit, 0);
  write_net("globref n = 0;", "[400000 > !n]", "inc n");
  EXPECT_EQ(shell(check).exit, 3);
}

TEST_F(NetEffects, WritingALogIsNotedOnceAndHasNoEffect) {
  write_net(R"(globref n = 0; fun log text = let val file = TextIO.openAppend "log.txt"
               in TextIO.output (file, text); TextIO.closeOut file end;)",
            "[3 > !n]", "inc n; log \"step\"");
  const Outcome outcome = shell("trawl explore m.cpn --json");
  EXPECT_EQ(outcome.json()["states"], 4);
  EXPECT_EQ(outcome.err,
            "trawl: warning: the model writes files, such as 'log.txt'; that has no effect here\n");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("log.txt")));
}

TEST_F(NetEffects, ReadingALogBackIsRefusedInEitherOrder) {
  scratch.write("log.txt", "old");
  const std::string write = R"(TextIO.openOut "log.txt")", read = R"(TextIO.openIn "./log.txt")";
  const std::string actions[] = {write + "; " + read, read + "; " + write};
  for (const std::string& action : actions) {
    write_net("", "", action);
    expect_refused("trawl explore m.cpn", "both writes and reads the file");
  }
  EXPECT_EQ(text("log.txt"), "old");
}

}  // namespace
}  // namespace trawl::test
