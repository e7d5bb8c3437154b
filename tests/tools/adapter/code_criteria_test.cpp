#include <random>
#include <set>

#include "tests/support/sanitizers.hpp"
#include "tests/tools/adapter/devices.hpp"

namespace trawl::test {
namespace {

using testing::IsSupersetOf;

class CodeCriteria : public Devices {
 protected:
  // The suite's inputs, which `replay` must find to cover as much.
  std::set<std::string> covering(const std::string& model, const std::string& criterion,
                                 int required) const {
    const nlohmann::json made =
        result(fmt::format("tests {} --criterion {} -o s.jsonl", model, criterion));
    EXPECT_EQ(made["required"], required) << criterion;
    EXPECT_EQ(made["covered"], required) << criterion;
    const Outcome replayed =
        shell(fmt::format("trawl replay {} s.jsonl --criterion {}", model, criterion));
    EXPECT_THAT(replayed.out, testing::HasSubstr(fmt::format("covered {0} of {0}", required)));
    std::set<std::string> all;
    for (const auto& test : inputs("s.jsonl")) all.insert(test.begin(), test.end());
    return all;
  }
};

// The oracle tries each value.
TEST_F(CodeCriteria, BoundariesAreWhereAGuardChangesItsResult) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < scaled(12); ++round) {
    const long factor = 1 + random() % 9, limit = 100 + random() % 2'000'000;
    const bool is_square = round % 3 == 2, is_strict = random() % 2 == 0;
    const auto holds = [&](long n) {
      return (is_square ? n : factor) * n + (is_strict ? 1 : 0) <= limit;
    };
    long last = 0;
    while (holds(last + 1)) ++last;
    net(fmt::format("colset N = int with 0..{}; var n : N; fun f n = {} * n;\nplace A : U = ()\n"
                    "transition Go [f n {} {}]\nboth A ()",
                    is_square ? 30'000 : 5'000'000, is_square ? "n" : std::to_string(factor),
                    is_strict ? "<" : "<=", limit),
        "commands = ['Go']");
    EXPECT_EQ(covering("n.cpn", "boundaries", 2),
              (std::set{fmt::format(R"(Go {{"n":{}}})", last),
                        fmt::format(R"(Go {{"n":{}}}!)", last + 1)}));
  }
}

// The oracle looks in the suite for an input at which turning that condition alone turns the guard.
TEST_F(CodeCriteria, EachConditionDecidesBothWays) {
  using Guard = bool (*)(unsigned);
  const std::vector<std::pair<std::string, Guard>> kGuards{
      {"(a andalso b) orelse (c andalso d)",
       [](unsigned x) { return (x & 3) == 3 || (x & 12) == 12; }},
      {"a orelse b, not c orelse d", [](unsigned x) { return (x & 3) != 0 && (x & 12) != 4; }},
      {"not (a orelse (b andalso c)) andalso d",
       [](unsigned x) { return (x & 9) == 8 && (x & 6) != 6; }}};
  for (const auto& [text, guard] : kGuards) {
    net("colset B = bool; var a, b, c, d : B;\nplace A : U = ()\ntransition Go [" + text +
            "]\nboth A ()",
        "commands = ['Go']");
    std::set<std::pair<unsigned, bool>> decided;
    const std::set<std::string> suite = covering("n.cpn", "mcdc", 8);
    for (const std::string& input : suite) {
      unsigned values = 0;
      for (unsigned at = 0; at < 4; ++at)
        values |=
            input.find(fmt::format("{}\":true", "abcd"[at])) != std::string::npos ? 1U << at : 0;
      EXPECT_EQ(guard(values), !input.ends_with('!')) << input;
      for (unsigned bit = 1; bit < 16; bit *= 2) {
        if (guard(values) != guard(values ^ bit)) decided.emplace(bit, (values & bit) != 0);
      }
    }
    EXPECT_EQ(decided.size(), 8) << text;
    EXPECT_LE(suite.size(), 6) << text;
  }
}

TEST_F(CodeCriteria, AConditionMayProtectAnEquation) {
  net("colset N = int with 0..3; var n : N; var q : INT;\nplace A : U = ()\n"
      "transition Go [n > 0, q = 6 div n]\nboth A ()",
      "commands = ['Go']");
  EXPECT_THAT(covering("n.cpn", "mcdc", 2), testing::Contains(R"(Go {"n":0}!)"));
}

TEST_F(CodeCriteria, ScriptsOfAnInfiniteChart) {
  scratch.write(
      "n.scxml",
      R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
    <datamodel><data id="n" expr="0"/><data id="sum" expr="0"/></datamodel><state id="a">
    <transition event="tick"><assign location="n" expr="n % 20 == 19 ? n + 2 : n + 1"/></transition>
    <transition event="add" cond="n > 2 &amp;&amp; _event.data.v &lt;= 100 * n" target="b"/></state>
    <state id="b"><transition event="back" target="a"/></state></scxml>)");
  scratch.write("n.trawl.toml",
                "[interface]\nrefusal = 'error'\n[interface.commands]\ntick = 'tick'\n"
                "back = 'back'\nadd.parameters.v = {min = 0, max = 1000000}");
  EXPECT_THAT(covering("n.scxml", "branches", 2), testing::Contains("tick"));
  EXPECT_THAT(covering("n.scxml", "boundaries", 6),
              IsSupersetOf({R"(add {"v":300})", R"(add {"v":301}!)"}));
  covering("n.scxml", "mcdc", 4);
  EXPECT_THAT(covering("n.scxml --max-depth 6", "refusals", 4), IsSupersetOf({"back!", "tick!"}));
}

TEST_F(CodeCriteria, AMarkedNetNeedsNoInterface) {
  net("colset D = int with 0..500; var d : D;\nplace A : U = ()\ntransition Go [d >= 1, d <= "
      "400]\nboth A ()");
  EXPECT_THAT(covering("n.cpn --inputs Go", "boundaries", 4),
              testing::ElementsAre("P'Go 1 {d = 0}!", "P'Go 1 {d = 1}", "P'Go 1 {d = 400}",
                                   "P'Go 1 {d = 401}!"));
}

}  // namespace
}  // namespace trawl::test
