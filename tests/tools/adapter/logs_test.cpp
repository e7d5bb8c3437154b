#include <random>
#include <set>

#include "tests/support/sanitizers.hpp"
#include "tests/tools/adapter/devices.hpp"

namespace trawl::test {
namespace {

using Logs = Devices;

// The oracle keeps the set of states that explain each session so far.
TEST_F(Logs, AgreeWithFollowingAllStates) {
  constexpr unsigned kStates = 4, kSessions = 12;
  struct Edge {
    unsigned from, to, input, output;
  };
  std::mt19937 random(1);
  const auto below = [&](unsigned end) { return static_cast<unsigned>(random() % end); };
  for (unsigned round = 0; round < scaled(18); ++round) {
    std::vector<Edge> edges;
    std::string machine = "digraph { __start0 -> s0;";
    for (unsigned at = 0; at < 4 * kStates; ++at) {
      const Edge& edge =
          edges.emplace_back(Edge{at % kStates, at < kStates ? (at + 1) % kStates : below(kStates),
                                  at / kStates % 2, below(2)});
      machine += fmt::format(" s{} -> s{} [label=\"i{}/o{}\"];", edge.from, edge.to, edge.input,
                             edge.output);
    }
    scratch.write("m.dot", machine + "}");
    const bool any_start = round % 2 == 1;
    std::vector<std::set<unsigned>> states(kSessions,
                                           any_start ? std::set{0U, 1U, 2U, 3U} : std::set{0U});
    std::vector<unsigned> passed(kSessions);
    std::string log;
    for (unsigned line = 0; line < 5 * kSessions; ++line) {
      const unsigned session = line < kSessions ? line : below(kSessions), input = below(2),
                     output = below(2);
      log += fmt::format(R"({{"session": {}, "input": "i{}", "output": "o{}"}})"
                         "\n",
                         session, input, output);
      std::set<unsigned> next;
      for (const Edge& edge : edges) {
        if (states[session].contains(edge.from) && edge.input == input && edge.output == output)
          next.insert(edge.to);
      }
      passed[session] += next.empty() ? 0 : 1;
      states[session] = next;
    }
    scratch.write("l.jsonl", log);
    const nlohmann::json results = shell(std::string("trawl replay m.dot - --log --json <l.jsonl") +
                                         (any_start ? " --any-start" : ""))
                                       .json()["results"];
    ASSERT_EQ(results.size(), kSessions);
    for (unsigned session = 0; session < kSessions; ++session) {
      EXPECT_EQ(results[session]["steps_passed"], passed[session]) << machine << log;
      EXPECT_EQ(results[session]["verdict"] == "SUCCESS", !states[session].empty());
    }
  }
}

TEST_F(Logs, EventsMustComeOnTime) {
  const std::string replay =
      "replay '" + source_file("data/pump/pump.cpn").string() + "' l.jsonl --log";
  const auto write = [&](const std::string& end) {
    scratch.write("l.jsonl", R"({"time": 0, "command": "set_rate", "arguments": {"rate": 100}}
{"time": 1, "command": "start", "error": "no volume"}
{"time": 1, "command": "set_volume", "arguments": {"ml": 10}, "state": {"volume": 10}}
{"time": 2, "command": "start", "output": 600}
{"time": 3, "command": "pause"}
)" + end);
  };
  write(R"({"time": 123, "event": "reminder"})");
  EXPECT_EQ(result(replay)["steps"], 6);
  for (const char* wrong :
       {R"({"time": 122, "event": "reminder"})", R"({"time": 124, "event": "reminder"})",
        R"({"time": 124, "command": "stop"})", R"({"time": 4, "command": "pause"})",
        R"({"time": 4, "command": "stop", "state": {"mode": "Paused"}})"}) {
    write(wrong);
    EXPECT_EQ(result(replay, 1)["results"][0]["line"], 6) << wrong;
  }
}

TEST_F(Logs, BadLinesAreNamed) {
  expect_refused(R"(printf '{"input": "coin"}\nhello\n' | trawl replay m.dot - --log)",
                 ":2: not a JSON object");
  expect_refused(R"(echo '{"input": "coin", "result": "x"}' | trawl replay m.dot - --log)",
                 "\"result\"");
  expect_refused(R"(echo '{"command": "coin"}' | trawl replay m.dot - --log)", "need an interface");
  expect_refused("trawl replay m.dot - --log </dev/null", "the log has no step");
}

}  // namespace
}  // namespace trawl::test
