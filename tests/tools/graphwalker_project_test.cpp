#include <string>
#include <string_view>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/io/text.hpp"
#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// The door and the lamp share a state. In twins.json, two models have a loop of one name.
class GraphWalkerProject : public InFolder {
 protected:
  GraphWalkerProject() {
    scratch.write("door.json", contents_of(source_file("data/hall/door.json")));
    scratch.write("lamp.graphml", contents_of(source_file("data/hall/lamp.graphml")));
    scratch.write("twins.json", R"({"models": [
      {"name": "A", "startElementId": "v", "vertices": [{"id": "v", "name": "home", "sharedState": "s"}],
       "edges": [{"id": "e", "name": "again", "sourceVertexId": "v", "targetVertexId": "v"}]},
      {"name": "B", "vertices": [{"id": "v", "name": "home", "sharedState": "s"}, {"id": "w", "name": "away"}],
       "edges": [{"id": "e", "name": "again", "sourceVertexId": "v", "targetVertexId": "v"},
                 {"id": "f", "sourceVertexId": "v", "targetVertexId": "w"}]}]})");
  }

  std::string output_of(const std::string& lines, int exit = 0) const {
    const Outcome outcome = shell("set -e; " + lines);
    EXPECT_EQ(outcome.exit, exit) << lines << '\n' << outcome.out << outcome.err;
    return outcome.out;
  }

  // As GraphWalker prints it without --verbose. "-" is an element without a name.
  void write_walk(std::string_view names) {
    std::string walk;
    for (const std::string_view name : words_of(names))
      walk += fmt::format("{{\"currentElementName\":\"{}\"}}\n", name == "-" ? "" : name);
    scratch.write("w.gw", walk);
  }
};

TEST_F(GraphWalkerProject, AStaleStartIsReportedWithItsOwnFile) {
  scratch.write("old.json",
                R"({"models": [{"startElementId": "gone", "vertices": [{"id": "v"}]}]})");
  EXPECT_THAT(shell("trawl explore door.json --with old.json").err, HasSubstr("old.json: skipped"));
}

TEST_F(GraphWalkerProject, ASavedGraphRefusesAWalkThatItCannotFollow) {
  output_of("trawl explore door.json --with lamp.graphml -o hall.trawl");
  write_walk("v_Outside e_Enter v_Inside v_LampOff e_Switch v_LampOn");
  output_of("trawl replay door.json --with lamp.graphml w.gw");
  EXPECT_THAT(output_of("trawl replay hall.trawl w.gw 2>&1", 2), HasSubstr("project's own files"));
  output_of("trawl tests hall.trawl --criterion edges -o own.gw; trawl replay hall.trawl own.gw");
}

TEST_F(GraphWalkerProject, FurtherFilesBelongToTheModel) {
  EXPECT_THAT(shell("trawl explore door.json").err,
              HasSubstr("no other model has the shared state HALL; --with"));
  EXPECT_THAT(output_of("trawl explore door.json --with lamp.graphml --with ./door.json --json"),
              HasSubstr(R"("states":3,"edges":4)"));
  scratch.write("door.trawl.toml", R"(with = ["lamp.graphml"])");
  EXPECT_THAT(output_of("mkdir sub; cd sub; trawl explore ../door.json --json"),
              HasSubstr(R"("states":3,)"));
  expect_refused("ln -s lamp.graphml l.jsonl; trawl tests door.json --criterion edges -o l.jsonl",
                 "--with");
  expect_refused("trawl explore door.json --with m.dot", "--with takes");
  expect_refused("trawl explore m.dot --with door.json", "--with has no effect");
}

TEST_F(GraphWalkerProject, BothVerticesOfASharedStateAreActiveAndVisited) {
  output_of(
      "trawl check door.json --with lamp.graphml --ctl 'AG (v_Inside <-> v_LampOff)' --ctl 'EF "
      "v_LampOff'");
  output_of("trawl check door.json --with lamp.graphml --ctl 'AG !v_Inside' -o t.gw", 1);
  EXPECT_EQ(
      text("t.gw"),
      R"({"currentElementName": "v_Outside", "modelName": "door", "currentElementID": "out", "test": "AG !v_Inside"}
{"currentElementName": "e_Enter", "modelName": "door", "currentElementID": "enter"}
{"currentElementName": "v_Inside", "modelName": "door", "currentElementID": "in"}
{"currentElementName": "v_LampOff", "modelName": "lamp", "currentElementID": "n0"}
)");
}

TEST_F(GraphWalkerProject, EachVertexOfASharedStateIsANode) {
  EXPECT_THAT(output_of("trawl tests twins.json --criterion nodes -o t.gw"),
              HasSubstr("covered 3 of 3"));
  EXPECT_THAT(text("t.gw"), HasSubstr(R"("home", "modelName": "B")"));
}

TEST_F(GraphWalkerProject, EachFormatKeepsTheModelOfAStep) {
  for (const std::string suite : {"t.jsonl", "t.csv", "t.xml", "t.gw", "t.json"}) {
    output_of("trawl tests twins.json --criterion transitions -o " + suite);
    for (const std::string criterion : {" --criterion transitions", " --criterion edges"})
      EXPECT_THAT(output_of(fmt::format("trawl replay twins.json {}{}", suite, criterion)),
                  HasSubstr("covered 3 of 3"))
          << suite;
  }
  output_of(
      "trawl explore twins.json -o t.trawl; trawl tests t.trawl --criterion transitions -o "
      "u.jsonl");
  EXPECT_EQ(text("u.jsonl"), text("t.jsonl"));
}

TEST_F(GraphWalkerProject, AStepRunsTheEdgeOfOneModel) {
  scratch.write("bare.jsonl", R"({"steps": [{"input": "again", "output": "home"}]})");
  EXPECT_THAT(output_of("trawl replay twins.json bare.jsonl --criterion transitions"),
              HasSubstr("covered 1 of 3"));
  scratch.write("wrong.jsonl", R"({"steps": [{"input": "home->away", "model": "A"}]})");
  EXPECT_THAT(output_of("trawl replay twins.json wrong.jsonl", 1), HasSubstr("INVALID_EVENT"));
  EXPECT_THAT(output_of("trawl run twins.json --tests 1 --steps 1"), HasSubstr("33.3% covered"));
}

TEST_F(GraphWalkerProject, OnlyAnAdapterThatSaysSoIsHeldToTheModel) {
  scratch.write("fork.json", R"({"models": [
    {"name": "A", "startElementId": "v", "vertices": [{"id": "v", "sharedState": "s"}, {"id": "w", "name": "a"}],
     "edges": [{"name": "go", "sourceVertexId": "v", "targetVertexId": "w"}]},
    {"name": "B", "vertices": [{"id": "v", "sharedState": "s"}, {"id": "w", "name": "b"}],
     "edges": [{"name": "go", "sourceVertexId": "v", "targetVertexId": "w"}]}]})");
  const auto run_with = [&](std::string_view reset, std::string_view output, int exit) {
    scratch.write(
        "a.py",
        fmt::format("import json, sys\nfor r in map(json.loads, sys.stdin):\n"
                    "  print(json.dumps({} if 'reset' in r else {{'output': {}}}), flush=True)\n",
                    reset, output));
    return output_of("trawl run fork.json --tests 4 --adapter 'python3 a.py'", exit);
  };
  EXPECT_THAT(run_with("{'models': True}", "r['model'].lower()", 0), HasSubstr("100% covered"));
  EXPECT_THAT(run_with("{'models': True}", "'a'", 1),
              HasSubstr("the system gives 'a', and the model 'b'"));
  EXPECT_THAT(run_with("{}", "'a'", 0), HasSubstr("50% covered"));
}

TEST_F(GraphWalkerProject, OfflineWalksAreFollowedThroughJumps) {
  const std::string replay = "trawl replay twins.json w.gw --criterion transitions";
  write_walk("home again home home again home - away");
  EXPECT_THAT(output_of(replay), HasSubstr("covered 3 of 3"));
  write_walk("home home again home again home");
  EXPECT_THAT(output_of(replay), HasSubstr("covered 1 of 3"));
  write_walk("home home again away");
  EXPECT_THAT(output_of(replay, 1), HasSubstr("WRONG_OUTPUT"));
  write_walk("away again home");
  EXPECT_THAT(output_of(replay, 1), HasSubstr("at the start"));
  write_walk("home away");
  EXPECT_THAT(output_of(replay, 1), HasSubstr("INVALID_EVENT"));
  scratch.write("alt.json", R"([{"id": "v", "name": "home", "modelName": "A"},
    {"id": "v", "name": "home", "modelName": "B"}, {"id": "f", "modelName": "B"},
    {"id": "w", "name": "away", "modelName": "B", "data": {}}])");
  EXPECT_THAT(output_of("trawl replay twins.json alt.json"), HasSubstr("1 step: 1 passed"));
}

TEST_F(GraphWalkerProject, AWalkWithoutJumpsStillReplays) {
  scratch.write("old.gw", R"({"currentElementName": "home", "test": "t1"}
{"currentElementName": "", "edge": "home->away"}
{"currentElementName": "away"})");
  EXPECT_THAT(output_of("trawl replay twins.json old.gw"), HasSubstr("1 step: 1 passed"));
}

TEST_F(GraphWalkerProject, AWalkGoesOnToTheNextStart) {
  scratch.write("two.json", R"({"models": [
    {"name": "A", "startElementId": "a", "vertices": [{"id": "a", "name": "a"}, {"id": "b", "name": "b"}],
     "edges": [{"name": "x", "sourceVertexId": "a", "targetVertexId": "b"}]},
    {"name": "B", "startElementId": "c", "vertices": [{"id": "c", "name": "c"}, {"id": "d", "name": "d"}],
     "edges": [{"name": "y", "sourceVertexId": "c", "targetVertexId": "d"}]}]})");
  write_walk("a x b c y d");
  EXPECT_THAT(output_of("trawl replay two.json w.gw"), HasSubstr("2 tests, 2 steps: 2 passed"));
  EXPECT_THAT(output_of("trawl tests two.json --criterion transitions -o t.gw; trawl replay "
                        "two.json t.gw --criterion transitions"),
              HasSubstr("transitions: covered 2 of 2"));
  EXPECT_THAT(text("t.gw"), HasSubstr(R"("c", "modelName": "B")"));
  EXPECT_THAT(shell("trawl explore two.json").err, Not(HasSubstr("unreachable")));
}

TEST_F(GraphWalkerProject, AStartInDoubtIsAskedForWhereItMatters) {
  scratch.write("ring.json", R"({"models": [{"vertices": [{"id": "a"}, {"id": "b"}], "edges": [
    {"sourceVertexId": "a", "targetVertexId": "b"}, {"sourceVertexId": "b", "targetVertexId": "a"}]}]})");
  output_of(
      "trawl explore ring.json; trawl check ring.json --ctl 'AG EF a'; trawl check ring.json "
      "--start b --ctl b");
  expect_refused("trawl check ring.json --ctl a", "--start");
  expect_refused("trawl tests ring.json --criterion edges", "name one with --start, such as a, b");
}

}  // namespace
}  // namespace trawl::test
