#include "engine/diff/diff.hpp"

#include <deque>
#include <map>
#include <random>
#include <set>

#include "engine/graph/build.hpp"
#include "engine/models/machine/machine.hpp"
#include "formats/graph/minimal_machine.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/tools/editing/editing.hpp"

namespace trawl::test {
namespace {

using testing::HasSubstr;
using States = std::set<std::uint32_t>;

Machine random_machine(std::mt19937& random) {
  Machine machine{.inputs = {"a", "b"}, .outputs = {"0", "1"}};
  const std::uint32_t size = 1 + (random() % 5), arcs_at_most = 2 + (random() % 2);
  for (std::uint32_t state = 0; state < size; ++state) {
    machine.states.push_back(std::to_string(state));
    for (const std::uint32_t input : {0, 1}) {
      for (auto arcs = random() % 4 == 0 ? random() % arcs_at_most : 1; arcs > 0; --arcs) {
        machine.arcs.push_back({state, input, random() % 6 == 0 ? 1U : 0U,
                                static_cast<std::uint32_t>(random() % size)});
      }
    }
  }
  return machine;
}

// By answer, the states that it leads to.
std::map<diff::Answer, States> answers_of(const Machine& machine, const States& from,
                                          const std::string& input) {
  std::map<diff::Answer, States> answers;
  for (const std::uint32_t state : from) {
    bool takes = false;
    for (const Machine::Arc& arc : machine.arcs) {
      if (arc.source != state || machine.inputs[arc.input] != input) continue;
      answers[machine.outputs[arc.output]].insert(arc.target);
      takes = true;
    }
    if (!takes) answers[std::nullopt].insert(state);
  }
  return answers;
}

// The length of the shortest difference, or 0.
std::size_t naive_product(const Machine& first, const Machine& second, bool conforms) {
  std::map<std::pair<States, States>, std::size_t> depths{{{{0}, {0}}, 0}};
  for (std::deque<std::pair<States, States>> open{{{0}, {0}}}; !open.empty(); open.pop_front()) {
    const std::size_t depth = depths[open.front()] + 1;
    for (const std::string& input : first.inputs) {
      auto ours = answers_of(first, open.front().first, input);
      auto theirs = answers_of(second, open.front().second, input);
      if (conforms && theirs.size() == 1 && theirs.contains(std::nullopt)) continue;
      if (!conforms && ours.size() != theirs.size()) return depth;
      for (const auto& [answer, states] : ours) {
        if (!theirs.contains(answer)) return depth;
        if (depths.try_emplace({states, theirs[answer]}, depth).second)
          open.emplace_back(states, theirs[answer]);
      }
    }
  }
  return 0;
}

bool follows(const Machine& machine, const diff::Difference& difference) {
  States states{0};
  for (const auto& [input, answer] : difference.trace)
    states = answers_of(machine, states, input)[answer];
  return !states.empty();
}

TEST(Diff, AgreesWithANaiveProductOnRandomPairs) {
  std::mt19937 random(21);
  Job job({.threads = 1});
  std::map<std::size_t, int> by_length;
  for (unsigned round = 0; round < scaled(3000); ++round) {
    const Machine first = random_machine(random);
    Machine second = round % 2 == 0 ? first : random_machine(random);
    if (round % 2 == 0 && !second.arcs.empty())
      second.arcs[random() % second.arcs.size()].target = random() % second.states.size();
    for (const bool conforms : {false, true}) {
      const auto found = diff::compare({make_model(first)}, {make_model(second)}, {conforms}, job);
      const std::size_t shortest = naive_product(first, second, conforms);
      ASSERT_EQ(found.list.empty() ? 0 : found.list[0].trace.size(), shortest) << round;
      ASSERT_FALSE(found.stopped);
      for (const diff::Difference& one : found.list)
        ASSERT_NE(follows(first, one), follows(second, one)) << round;
      ++by_length[shortest];
    }
  }
  EXPECT_GT(by_length[0], 20);
  EXPECT_GT(by_length[3], 5);
}

TEST(Diff, AMinimalMachineIsTheSameAndStaysAsItIs) {
  std::mt19937 random(22);
  Job job({.threads = 1});
  int smaller = 0;
  for (unsigned round = 0; round < scaled(500); ++round) {
    const Machine machine = random_machine(random);
    const Graph graph = build_graph(make_model(machine), job),
                minimal = minimal_machine(graph, job);
    ASSERT_EQ(diff::compare({graph.model()}, {minimal.model()}, {}, job).count, 0) << round;
    ASSERT_EQ(minimal_machine(minimal, job).state_count(), minimal.state_count());
    smaller += minimal.state_count() < graph.state_count() ? 1 : 0;
  }
  EXPECT_GT(smaller, 5);
}

using DiffCommand = Editing;

TEST_F(DiffCommand, ListsEachFaultOnce) {
  scratch.write("a.dot", R"(digraph { __start0 -> p; p -> q [label="x / 0"]; q -> p [label="x / 0"]
    p -> p [label="y / on"]; q -> q [label="y / on"] })");
  scratch.write("b.dot", R"(digraph { __start0 -> p; p -> q [label="x / 0"]; q -> p [label="x / 0"]
    p -> p [label="y / ON_1"]; q -> q [label="y / ON_2"]; q -> p [label="z / 0"] })");
  const nlohmann::json found = result("diff a.dot b.dot", 1)["differences"];
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0]["trace"].size(), 1);
  EXPECT_EQ(found[2]["first"], nlohmann::json::parse("[null]"));
  EXPECT_EQ(result("diff a.dot b.dot --rename 'ON_*=on'", 1)["count"], 1);
  EXPECT_EQ(result("diff a.dot b.dot --rename 'ON_*=on' --common-inputs")["same"], true);
  EXPECT_EQ(result("diff b.dot a.dot --rename 'ON_*=on' --conforms")["conforms"], true);
  result("diff a.dot b.dot --rename 'ON_*=on' --conforms", 1);
  EXPECT_THAT(shell("trawl diff a.dot a.dot --rename typo=x").err, HasSubstr("'typo'"));
  EXPECT_THAT(stepped("b.dot --from d.json --test 3", "", 2), HasSubstr("d.json"));
  shell("trawl diff b.dot a.dot --json > d.json");
  EXPECT_THAT(stepped("b.dot --from d.json --test 3", ""), HasSubstr("step 2: z / 0"));
}

TEST_F(DiffCommand, ComparesModelsOfDifferentKinds) {
  scratch.write("door.dot", R"(digraph { __start0 -> shut; shut -> ajar [label="open / creak"]
    ajar -> shut [label="close"] })");
  scratch.write("door.cnet",
                "state ajar : BOOL = false\ninput open; when not ajar; set ajar = true; "
                "reply \"creak\"\ninput close; when ajar; set ajar = false");
  const std::string net =
      "place Shut = (); place Moving; place Ajar; place Loud\n"
      "transition open; take Shut; put Moving\ntransition swing; take Moving; put Loud\n"
      "transition close; take Ajar; put Shut\ntransition creak; take Loud; put Ajar\n";
  scratch.write("net.cnet", net);
  scratch.write("net.trawl.toml", "inputs = 'open,close'\noutputs = 'creak'");
  scratch.write("door.scxml", R"(<scxml><state id="shut"><transition event="open" target="ajar">
    <send target="#_parent" event="creak"/></transition></state>
    <state id="ajar"><transition event="close" target="shut"/></state></scxml>)");
  for (const char* pair : {"door.dot door.cnet", "door.dot net.cnet", "net.cnet door.scxml",
                           "door.cnet net.cnet", "door.scxml door.cnet"})
    EXPECT_EQ(result(std::string("diff ") + pair)["same"], true) << pair;
  scratch.write("quiet.cnet", net + "transition oiled; take Moving; put Ajar");
  const std::string marks = " --inputs open,close --outputs creak";
  EXPECT_EQ(result("diff quiet.cnet door.dot" + marks, 1)["differences"][0]["first"].size(), 2);
  EXPECT_EQ(result("diff net.cnet quiet.cnet --conforms" + marks)["conforms"], true);
  result("diff quiet.cnet net.cnet --conforms" + marks, 1);
}

TEST_F(DiffCommand, FindsADeepDifferenceInLargeAndInfiniteModels) {
  const auto counter = [&](const char* name, const std::string& guard) {
    scratch.write(name, "state n : INT = 0\ntransition up; when " + guard + "; set n = n + 1");
  };
  counter("a.cnet", "n < 4000");
  counter("b.cnet", "n < 4001");
  counter("c.cnet", "true");
  EXPECT_EQ(result("diff a.cnet b.cnet", 1)["differences"][0]["trace"].size(), 4001);
  EXPECT_EQ(result("diff a.cnet a.cnet")["pairs"], 4001);
  EXPECT_EQ(result("diff c.cnet c.cnet --max-states 500", 3)["same"], nullptr);
  EXPECT_EQ(result("diff a.cnet c.cnet --max-depth 50")["within"], "--max-depth 50");
  SKIP_UNDER_SANITIZERS("it lists many states before it gives up on the whole graph");
  EXPECT_EQ(result("diff c.cnet a.cnet", 1)["count"], 1);
}

TEST_F(DiffCommand, SeesLimitsAndDelays) {
  for (const char* limit : {"700", "701"}) {
    scratch.write(fmt::format("l{}.cnet", limit),
                  fmt::format("input pay (n : 0..9999); when n < {}", limit));
    scratch.write(fmt::format("t{}.scxml", limit), fmt::format(R"(<scxml><state id="a"><onentry>
      <send event="t" delay="{}ms"/></onentry><transition event="t" target="b">
      <send target="#_parent" event="ring"/></transition></state><state id="b"/></scxml>)",
                                                               limit));
  }
  EXPECT_EQ(result("diff l700.cnet l701.cnet", 1)["differences"][0]["trace"][0]["input"],
            R"(pay {"n":700})");
  EXPECT_EQ(result("diff l700.cnet l700.cnet", 3)["same"], nullptr);
  EXPECT_THAT(shell("trawl diff t700.scxml t701.scxml").out, HasSubstr("wait"));
  result("diff t700.scxml t700.scxml");
}

TEST_F(DiffCommand, ConvertWritesAMachineAndNamesWhatItLoses) {
  EXPECT_EQ(result("convert " + data("microwave.scxml") + " -o all.dot")["left_out"].size(), 1);
  const int fewest =
      result("convert " + data("microwave.scxml") + " --minimise -o few.dot")["states"];
  EXPECT_EQ(counts("few.dot").first, fewest);
  EXPECT_LE(fewest, counts("all.dot").first);
  EXPECT_EQ(result("diff few.dot " + data("microwave.scxml"))["same"], true);
  scratch.write("bit.cnet", "state on : BOOL = false\ninput flip; set on = not on; reply on");
  result("convert bit.cnet -o bit.dot");
  EXPECT_EQ(result("diff bit.dot bit.cnet")["same"], true);
  EXPECT_THAT(shell("trawl convert " + data("repair_shop.pcml") + " -o r.dot").out,
              HasSubstr("the rates"));
}

}  // namespace
}  // namespace trawl::test
