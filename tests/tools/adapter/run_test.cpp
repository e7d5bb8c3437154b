#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <functional>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <unistd.h>

#include "formats/online/protocol.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using Arguments = std::vector<std::string>;
using testing::HasSubstr;

const std::string kTurnstile = source_file("data/turnstile.dot");
const Arguments kPosix{source_file("data/posix/posix.cpn"), "--inputs", "sys_*", "--outputs",
                       "Return,Fail"};

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outcome run(const Arguments& arguments) {
  return run_trawl(Arguments{"run", "--json"} + arguments);
}

std::string python(std::string_view script) {
  return "python3 -B '" + source_file(script).string() + "'";
}

bool soon(const std::function<bool()>& condition) {
  for (int waits = 0; waits < 3000 && !condition(); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return condition();
}

bool has_ended(const std::string& id_file) {
  const std::string id = std::to_string(std::stoi(contents_of(id_file)));
  std::error_code gone;  // a process that only waits to be reaped has no program either
  return std::filesystem::read_symlink("/proc/" + id + "/exe", gone).empty();
}

// A model of one state, and a shell adapter that runs `on_b` instead of answering "b".
struct Echo {
  Arguments with(const std::string& on_b) const {
    return {model, "--adapter",
            R"(while read -r line; do case $line in *reset*) echo {};; *'"b"'*) )" + on_b +
                R"(;; *) echo '{"output": 1}';; esac; done)"};
  }

  Scratch scratch;
  std::string model = scratch.write("echo.dot", R"(digraph { s -> s [label="a/1\nb/1"] })");
};

TEST(Protocol, GivesANetsBindingAsJson) {
  const std::string input = R"(T {b = true, n = ~3, p = (1,[2,3]), s = "a\",\n\065}"})";
  const auto request = nlohmann::json::parse(
      online::input_request(input, online::InputForm::transition_and_binding));
  EXPECT_EQ(request["input"], input);
  EXPECT_EQ(request["transition"], "T");
  EXPECT_EQ(request["binding"].dump(), R"x({"b":true,"n":-3,"p":"(1,[2,3])","s":"a\",\nA}"})x");
  EXPECT_EQ(online::input_request("a {b}", online::InputForm::text), "{\"input\": \"a {b}\"}\n");
}

TEST(Protocol, TakesOnlyAnErrorForARefusalAndNoMisspeltKeyForSilence) {
  using Kind = online::Answer::Kind;
  const auto kind = [](const std::string& line) { return online::parse_answer(line).kind; };
  for (const std::string none : {"false", "null", "0", R"("")", R"(" ")"})
    EXPECT_EQ(online::parse_answer(R"({"output": "x", "error": )" + none + "}").text, "x") << none;
  for (const char* line : {"{}", R"({"error": false})", R"({"ms": 3, "failed": false})",
                           R"({"output": null, "result": 1})"})
    EXPECT_EQ(kind(line), Kind::output) << line;
  for (const char* line : {R"({"error": true})", R"({"error": 2})", R"({"error": "false"})"})
    EXPECT_EQ(kind(line), Kind::refusal) << line;
  for (const char* line :
       {R"({"error": ""})", R"({"error": " \t"})", R"({"error": []})", R"({"Output": "x"})",
        R"({"error": false, "response": "x"})", R"({"refused": true})"})
    EXPECT_EQ(kind(line), Kind::fault) << line;
}

TEST(Run, TheShippedAdaptersPass) {
  const auto compiled =
      std::filesystem::path(trawl_program()).replace_filename("turnstile_adapter");
  for (const std::string& adapter :
       {python("data/adapters/turnstile.py"), "'" + compiled.string() + "'"}) {
    const Outcome outcome =
        run({kTurnstile, "--adapter", adapter, "--tests", "7", "--steps", "30", "--copies", "2"});
    ASSERT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
    EXPECT_EQ(outcome.json()["tests"], 7);
    EXPECT_EQ(outcome.json()["steps"], 210);
    EXPECT_EQ(outcome.json()["coverage"], 1);
  }
}

TEST(Run, ABrokenAdapterFailsItsTestAndStartsAgain) {
  const std::pair<std::string, std::string> cases[] = {
      {"echo oops >&2; exit 7", "exited with status 7; its last error output:\noops"},
      {"sleep 60 & kill -KILL $$", "signal 9"},
      {"exec >&-; sleep 60", "closed its output"},
      {R"(printf '<\001\377>\n')", "no JSON object"},
      {R"(echo '{"output": [1]}')", "no text"},
      {R"(printf '{}\n{}\n')", "more than one answer"},
      {"tr '\\0' x </dev/zero", "over 16 MB"},
      {R"(echo '{"error": "busy"}')", "refuses (busy)"},
      {"printf half; sleep 60", "no answer in 2 s after printing 'half'"},
  };
  for (const auto& [on_b, message] : cases) {
    const Echo echo;
    const std::string junit = echo.scratch.path("junit.xml");
    const Outcome outcome =
        run(echo.with(on_b) + Arguments{"--suite", echo.scratch.write("suite.txt", "b\na a\n"),
                                        "--junit", junit, "--timeout",
                                        on_b.starts_with("printf half") ? "2" : "60"});
    ASSERT_EQ(outcome.exit, 1) << on_b << outcome.err;
    EXPECT_EQ(outcome.json()["failed"], 1) << on_b;
    EXPECT_EQ(outcome.json()["steps"], 3) << on_b;
    EXPECT_THAT(outcome.json()["failures"][0]["message"].get<std::string>(), HasSubstr(message));
    pugi::xml_document document;
    ASSERT_TRUE(document.load_file(junit.c_str()));
    EXPECT_TRUE(document.select_node("//testsuite[@tests=2][@failures=1]/testcase[1]/failure"));
    EXPECT_EQ(contents_of(junit).find_first_of("\001\377"), std::string::npos);
  }
}

TEST(Run, ShowsEqualFailuresOnce) {
  const Echo echo;
  const Outcome outcome =
      run_trawl(Arguments{"run"} + echo.with("echo {}") +
                Arguments{"--suite", echo.scratch.write("suite.txt", "a b\nb\na a b\n")});
  EXPECT_EQ(outcome.out.find("WRONG_OUTPUT"), outcome.out.rfind("WRONG_OUTPUT"));
  EXPECT_THAT(outcome.out, HasSubstr("and likewise 2 other tests"));
}

TEST(Run, NoChildOutlivesItAndResultsSurviveAnInterrupt) {
  for (const int signal : {SIGINT, SIGKILL}) {
    const Echo echo;
    const std::string id = echo.scratch.path("id"), failing = echo.scratch.path("failing.txt");
    Process trawl(Arguments{trawl_program(), "run", "--json", "--timeout", "60", "-o", failing} +
                  echo.with("cd '" + echo.scratch.path() +
                            "'; trap '' TERM; sleep 60 & echo $! >new; " +
                            "setsid sleep 60 & echo $! >stray; mv new id; wait") +
                  Arguments{"--suite", echo.scratch.write("suite.txt", "!\"a\"\na b\n")});
    ASSERT_TRUE(soon([&] { return std::filesystem::exists(id); }));
    kill(trawl.id(), signal);
    const Outcome outcome = trawl.wait();
    EXPECT_TRUE(soon([&] { return has_ended(id) && has_ended(echo.scratch.path("stray")); }));
    if (signal == SIGKILL) continue;
    EXPECT_EQ(outcome.exit, 3);
    EXPECT_EQ(outcome.json()["complete"], false);
    EXPECT_EQ(outcome.json()["failed"], 1);
    EXPECT_EQ(contents_of(failing), "!\"a\"\n");
  }
}

TEST(Run, ResultsSurviveAFaultInTheModel) {
  const Scratch scratch;
  const std::string model = scratch.write("faulty.scxml", R"(<scxml>
    <state id="s"><transition event="a" target="t"/></state>
    <state id="t"><transition event="b" target="u"/></state>
    <state id="u"><transition event="c" cond="Math.random() > 0"/></state></scxml>)");
  const std::string all = scratch.path("all.txt");
  const Outcome outcome =
      run({model, "--suite", scratch.write("suite.txt", "a\na b c\n"), "-o", all});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Math.random"));
  EXPECT_EQ(outcome.json()["complete"], false);
  EXPECT_EQ(contents_of(all), "a\n");
}

TEST(Run, WithoutAnAdapterItWritesTheTestsThatItGenerates) {
  const Scratch scratch;
  const std::string model = source_file("data/cash_machine.json"), suite = scratch.path("s.jsonl");
  const Outcome outcome = run({model, "--coverage", "100", "-o", suite});
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["behaviours"]["requirements"]["covered"], 3);
  const Outcome replayed = run_trawl({"replay", model, suite, "--criterion=transitions", "--json"});
  EXPECT_EQ(replayed.exit, 0);
  EXPECT_EQ(replayed.json()["covered"], 8);
  EXPECT_EQ(run({model, "--duration", "0.1"}).exit, 0);
}

TEST(Run, RefusesOptionsThatMakeNoSense) {
  for (const char* option :
       {"--select=best", "--weight=coin", "--weight=kick=2", "--weight=coin=-1", "--coverage=101",
        "--copies=0", "--timeout=0", "--errors=x", "--whole-preambles", "--suite=none.txt"}) {
    EXPECT_EQ(run({kTurnstile, option}).exit, 2) << option;
  }
}

TEST(Run, ItsHelpShowsNoOptionOfOtherCommands) {
  const Outcome help = run({"--help"});
  EXPECT_THAT(help.out, HasSubstr("--inputs"));
  EXPECT_THAT(help.out, testing::Not(HasSubstr("--chain")));
}

// It never meets a state again, and says how far it has counted.
constexpr std::string_view kCounter = R"(<scxml><script>n = 0</script><state id="s">
  <transition event="up"><script>n++</script><send target="#_parent" eventexpr="'' + n"/></transition>
  </state></scxml>)";

TEST(Run, ALongTestNeedsNoMoreMemory) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  const Scratch scratch;
  const auto peak = [](const std::string& model, int steps) {
    const Outcome outcome = run({model, "--tests", "1", "--steps", std::to_string(steps)});
    EXPECT_EQ(outcome.json()["steps"], steps) << outcome.err;
    return outcome.peak_memory;
  };
  EXPECT_LT(peak(kTurnstile, 2'000'000), peak(kTurnstile, 200'000) + (4 << 20));
  const std::string counter = scratch.write("counter.scxml", kCounter);
  EXPECT_LT(peak(counter, 700'000), peak(counter, 300'000) * 5 / 4);
}

TEST(Run, SeeksTheBranchesOfScripts) {
  const Scratch scratch;
  const std::string model = scratch.write("lock.scxml", R"(<scxml><script>n = 0</script>
    <state id="s"><transition event="up"><script>n = n &lt; 30 ? n + 1 : 0</script></transition>
    <transition event="a b c d"><script>n = 0</script></transition></state></scxml>)");
  const Outcome outcome = run({model, "--tests", "1", "--steps", "40"});
  EXPECT_EQ(outcome.json()["behaviours"]["branches"]["covered"], 2) << outcome.out;
  const Outcome blind = run({model, "--tests", "1", "--steps", "40", "--select", "any"});
  EXPECT_EQ(blind.json()["behaviours"]["branches"]["covered"], 1) << blind.out;
}

// The adapter is a copy, since another user may be unable to read the sources.
void expect_posix_to_pass(const std::string& launcher) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const fs::path script = scratch.path("adapter.py"), temporary = scratch.path("temporary");
  fs::copy_file(source_file("data/posix/adapter.py"), script);
  fs::create_directory(temporary);
  for (const fs::path& path : {fs::path(scratch.path()), script, temporary}) {
    fs::permissions(path, fs::perms::all);
  }
  const std::string adapter =
      "TMPDIR='" + temporary.string() + "' " + launcher + " python3 -B '" + script.string() + "'";
  const Outcome outcome = run(kPosix + Arguments{"--adapter", adapter, "--select", "coverage,mixed",
                                                 "--errors", "*Fail*", "--tests", "50"});
  ASSERT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.json()["behaviours"]["transitions"]["covered"], 27);
  EXPECT_TRUE(fs::is_empty(temporary));
}

TEST(Posix, TheRealFileSystemPassesAsRoot) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can run this test";
  expect_posix_to_pass("");
}

TEST(Posix, TheRealFileSystemPassesAsAnOrdinaryUser) {
  expect_posix_to_pass(
      geteuid() != 0 ? ""
                     : "PATH=/usr/bin:/bin setpriv --reuid=54321 --regid=54321 --clear-groups");
}

TEST(Posix, TheAdapterRefusesAPathOutsideItsFolder) {
  const Scratch scratch;
  const std::string adapter = "TMPDIR='" + scratch.path() + "' " + python("data/posix/adapter.py");
  const std::string suite = scratch.write("suite.txt", R"(!"sys_stat {p = \"../suite.txt\"}")");
  EXPECT_EQ(run(kPosix + Arguments{"--adapter", adapter, "--suite", suite}).exit, 0);
}

TEST(Posix, ASeededFaultIsShrunkToASuiteThatReplays) {
  const Scratch scratch;
  const std::string suite = scratch.path("failing.jsonl");
  const Arguments faulty{"--adapter", python("data/posix/faults.py") + " FstatLosesUnlinkedFiles"};
  const Outcome outcome =
      run(kPosix + faulty + Arguments{"--tests", "1000", "--max-failures", "1", "-o", suite});
  ASSERT_EQ(outcome.exit, 1) << outcome.err;
  EXPECT_LE(outcome.json()["failures"][0]["shrunk_steps"], 5);
  EXPECT_EQ(
      run_trawl(Arguments{"replay", kPosix[0], suite} + Arguments(kPosix.begin() + 1, kPosix.end()))
          .exit,
      0);
  EXPECT_EQ(run(kPosix + faulty + Arguments{"--suite", suite}).json()["failed"], 1);
}

}  // namespace
}  // namespace trawl::test
