#include "tests/tools/adapter/devices.hpp"

namespace trawl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Interfaces = Devices;

constexpr const char* kRun = "run n.cpn --tests 10 --max-failures 1 -o f.jsonl --adapter ";

// The limit of `Take` depends on the state.
const std::string kAccount = R"(var n, sum : INT;
  place Sum : INT = 0
  transition Put [n > 0, n <= 3000000]
  take Sum sum
  give Sum (sum + n) mod 5000000
  transition Take [n > 0, n <= sum]
  take Sum sum
  give Sum sum - n)";
const std::string kAccountAdapter = R"(
  elif c == 'Put' and 0 < a['n'] <= 3000000 + (bug == 'put'): s['sum'] = (s.get('sum', 0) + a['n']) % 5000000
  elif c == 'Take' and 0 < a['n'] <= s.get('sum', 0) - (bug == 'take'): s['sum'] -= a['n']
  else: out['error'] = 'no'
  out['state'] = {'sum': s.get('sum', 0) + (bug == 'sum' and s.get('sum', 0) > 40), 'other': 1})";

TEST_F(Interfaces, ARunTriesLimitsAndShrinksValues) {
  net(kAccount, "commands = ['Put', 'Take']\nobserve = {sum = 'Sum'}\nrefusal = 'error'");
  adapter(kAccountAdapter);
  const std::string run = kRun;
  EXPECT_EQ(result(run + "'python3 a.py'")["steps"], 1000);
  EXPECT_EQ(result(run + "'python3 a.py put'", 1)["failures"][0]["verdict"], "NOT_REFUSED");
  EXPECT_THAT(inputs("f.jsonl"), ElementsAre(ElementsAre(R"(Put {"n":3000001}!)")));
  EXPECT_EQ(result(run + "'python3 a.py take'", 1)["failures"][0]["verdict"], "REFUSED");
  EXPECT_THAT(inputs("f.jsonl"), ElementsAre(ElementsAre(R"(Put {"n":1})", R"(Take {"n":1})")));
  EXPECT_EQ(result(run + "'python3 a.py sum'", 1)["failures"][0]["message"],
            "state.sum: the system gives 42, and the model 41");
}

TEST_F(Interfaces, RefusalsAreTriedOnlyWhereTheInterfaceTellsThem) {
  net(kAccount, "commands = ['Put', 'Take']");
  adapter(kAccountAdapter);
  EXPECT_EQ(result(std::string(kRun) + "'python3 a.py put' --export all.jsonl")["failed"], 0);
  EXPECT_THAT(text("all.jsonl"), testing::Not(HasSubstr("refused")));
  EXPECT_THAT(text("all.jsonl"), HasSubstr(":3000000}"));
}

TEST_F(Interfaces, OneFaultIsOneSavedTest) {
  net(kAccount, "commands = ['Put', 'Take']\nobserve = {sum = 'Sum'}");
  adapter(kAccountAdapter);
  const nlohmann::json run =
      result("run n.cpn --tests 20 -o f.jsonl --adapter 'python3 a.py sum'", 1);
  EXPECT_GT(run["failed"], 10);
  EXPECT_EQ(run["causes"], 1);
  EXPECT_THAT(inputs("f.jsonl"), ElementsAre(ElementsAre(R"(Put {"n":41})")));
  result("run n.cpn --suite f.jsonl --adapter 'python3 a.py sum'", 1);
  result("run n.cpn --suite f.jsonl --adapter 'python3 a.py'");
}

TEST_F(Interfaces, TheSystemMakesUpAValueThatTheModelRemembers) {
  net(R"(colset IDS = list INT; var id : INT; var ids : IDS; var name : S;
    place Open : IDS = []
    transition Login [id >= 1000, not (mem ids id), length ids < 3, String.size name <= 5]
    take Open ids
    give Open id :: ids
    transition Logout [mem ids id]
    take Open ids
    give Open rm id ids)",
      "refusal = 'error'\nreplies = {Login = 'id'}\n"
      "commands = {Login = {parameters = ['name']}, Logout = 'Logout'}");
  adapter(R"(
  elif c == 'Login' and len(s) < 3 and len(a['name']) <= 5 + (bug == 'long'):
    out['output'] = next(iter(s)) if s and bug == 'twice' else random.randrange(1000, 10**9)
    s[out['output']] = 1
  elif c != 'Logout' or s.pop(a['id'], None) is None: out['error'] = 'no')");
  const std::string run = kRun;
  EXPECT_EQ(result(run + "'python3 a.py'")["coverage"], 1);
  EXPECT_EQ(result(run + "'python3 a.py twice'", 1)["failures"][0]["shrunk_steps"], 2);
  EXPECT_EQ(result(run + "'python3 a.py long'", 1)["failures"][0]["verdict"], "NOT_REFUSED");
  expect_refused("trawl tests n.cpn --criterion transitions -o test_n.py", "makes up");
  result("tests n.cpn --criterion transitions -o s.jsonl");
  EXPECT_EQ(result("run n.cpn --suite s.jsonl --adapter 'python3 a.py'")["coverage"], 1);
}

const std::string kAlarm = R"(place Idle : U = ()
  place Due : T
  transition Arm
  take Idle ()
  give Due ()@+50
  transition Cancel
  take Due ()@+50
  give Idle ()
  transition Ring
  take Due ()
  give Idle ())";
const std::string kAlarmInterface =
    "commands = ['Arm', 'Cancel']\nevents = ['Ring']\nsilence = '5ms'\n";

TEST_F(Interfaces, TooEarlyAndTooLateAreFaults) {
  net(kAlarm, kAlarmInterface + "clock = 'virtual'");
  adapter(R"(
  elif c: s = {'left': int(bug)} if c == 'Arm' else {}
  elif s:
    s['left'] -= r['advance']
    if s['left'] <= 0: s, out = {}, {'events': ['Ring']})");
  const std::string run = kRun;
  EXPECT_EQ(result(run + "'python3 a.py 50'")["coverage"], 1);
  result(run + "'python3 a.py 49'", 1);
  EXPECT_THAT(inputs("f.jsonl"), ElementsAre(ElementsAre("Arm", R"(wait {"time":49})")));
  result(run + "'python3 a.py 51'", 1);
  EXPECT_THAT(inputs("f.jsonl"), ElementsAre(ElementsAre("Arm", R"(wait {"time":50})")));

  const nlohmann::json mutants = result("mutate n.cpn f.jsonl --operators change-constant");
  EXPECT_EQ(mutants["equivalent"], 0);
  EXPECT_GT(mutants["killed"], 0);
}

// `Peek` shows the fault at once, and `Read` only after a wait.
TEST_F(Interfaces, OneFaultThatShowsInTwoWaysIsOneCause) {
  net(R"(colset B = bool; var on, armed : B;
    place On : B = true
    place Armed : B = false
    place Due : T
    transition Arm
    take Armed false
    give Armed true
    give Due ()@+50
    transition Cancel
    take Armed true
    give Armed false
    take Due ()@+50
    transition Expire
    take Due ()
    take Armed true
    give Armed false
    take On on
    give On false
    transition Peek
    both Armed armed
    transition Read
    both On on)",
      "commands = ['Arm', 'Cancel', 'Peek', 'Read']\nreplies = {Peek = 'armed', Read = "
      "'on'}\nclock = 'virtual'");
  adapter(R"(
  elif c == 'Arm': s['left'] = 50
  elif c in ('Peek', 'Read'): out['output'] = 'left' in s if c == 'Peek' else 'off' not in s
  elif not c and 'left' in s:
    s['left'] -= r['advance']
    if s['left'] <= 0: s = {'off': 1})");
  scratch.write("s.jsonl", R"({"steps": [{"input": "Arm"}, {"input": "Cancel"}, {"input": "Peek"}]}
{"steps": [{"input": "Arm"}, {"input": "Cancel"}, {"input": "wait {\"time\":50}"}, {"input": "Read"}]})");
  const nlohmann::json run = result("run n.cpn --suite s.jsonl --adapter 'python3 a.py'", 1);
  EXPECT_EQ(run["failed"], 2);
  EXPECT_EQ(run["causes"], 1);
}

TEST_F(Interfaces, CheckLetsTimePassWhileACommandIsEnabled) {
  net(kAlarm);
  const std::string check = "check n.cpn --time relative --ctl 'EF fired(Ring)'";
  EXPECT_FALSE(result(check, 1).contains("timing"));
  net(kAlarm, kAlarmInterface + "clock = 'virtual'");
  EXPECT_TRUE(result(check).contains("timing"));
  scratch.write("n.requirements", "RING: ltl G (fired(Arm) -> F<=50 fired(Ring, Cancel))\n");
  result("check n.cpn");
  adapter("");
  EXPECT_EQ(
      result(
          "run n.cpn --tests 1 --steps 1 --weight wait=0 --adapter 'python3 a.py'")["not_watched"]
          .size(),
      1);
  expect_refused("trawl tests n.cpn --criterion requirements", "cannot aim at a deadline");
}

TEST_F(Interfaces, WithoutAClockNoDelayIsTestedOrCalledEquivalent) {
  net(kAlarm.substr(0, kAlarm.find("transition Cancel")) +
      kAlarm.substr(kAlarm.find("transition Ring")));
  const std::string marks = " --time relative --inputs Arm --outputs Ring";
  result("tests n.cpn --criterion edges -o s.jsonl" + marks);
  EXPECT_EQ(result("mutate n.cpn s.jsonl --operators change-constant" + marks)["equivalent"], 0);
  adapter(
      "  else: assert set(r) == {'input', 'transition', 'binding'}; out['output'] = \"P'Ring 1\"");
  const Outcome outcome = shell("trawl run n.cpn --suite s.jsonl --adapter 'python3 a.py'" + marks);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("delays were not tested"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("ADAPTER_FAULT")));
}

TEST_F(Interfaces, AnEventMayComeAfterItsAnswer) {
  net("place A : U = ()\nplace B : U\ntransition Ask\ntake A ()\ngive B ()\n"
      "transition Tell\ntake B ()\ngive A ()",
      "commands = ['Ask']\nevents = ['Tell']\nsilence = '300ms'");
  adapter(R"(
  elif bug != 'mute':
    say({}); time.sleep(0.01); out = {'event': 'Tell'})");
  const std::string run = "run n.cpn --tests 1 --steps 3 --shrink-runs 0 --adapter ";
  EXPECT_EQ(result(run + "'python3 a.py'")["steps"], 3);
  EXPECT_EQ(result(run + "'python3 a.py mute'", 1)["failures"][0]["message"],
            R"(events: the system gives [], and the model [{"event":"Tell"}])");
}

TEST_F(Interfaces, AChartHasDataAndTimers) {
  scratch.write(
      "n.scxml",
      R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
    <datamodel><data id="rate" expr="0"/></datamodel>
    <state id="idle"><transition event="start" cond="_event.data.v > rate + 700" target="on">
      <assign location="rate" expr="_event.data.v % 9"/></transition></state>
    <state id="on"><onentry><send event="done" delay="5s"/></onentry>
      <transition event="done" target="idle"><send event="beep" target="#_parent"/></transition></state></scxml>)");
  scratch.write(
      "n.trawl.toml",
      "[interface]\nrefusal = 'ignored'\nsilence = '5ms'\nclock = {kind = 'virtual', unit = '1s'}\n"
      "commands.start.parameters.v = {min = 0, max = 2000000}\nobserve.mode = ['idle', 'on']");
  adapter(R"(
  elif c and not s.get('left') and a['v'] > s.get('rate', 0) + 700 - (bug == 'limit' and s.get('rate', 0) > 0):
    s = {'rate': a['v'] % 9, 'left': 5 + (bug == 'late')}
  elif not c and s.get('left'):
    s['left'] = max(0, s['left'] - r['advance'])
    out['events'] = [] if s['left'] else ['beep']
  out['state'] = {'mode': 'on' if s.get('left') else 'idle'})");
  const std::string run = "run n.scxml --tests 10 --max-failures 1 --adapter ";
  const nlohmann::json passed = result(run + "'python3 a.py'");
  EXPECT_EQ(passed["behaviours"]["nodes"]["required"], 2);
  EXPECT_EQ(passed["coverage"], 1);
  EXPECT_EQ(result(run + "'python3 a.py late'", 1)["failures"][0]["shrunk_steps"], 2);
  EXPECT_EQ(result(run + "'python3 a.py limit'", 1)["failures"][0]["shrunk_steps"], 3);
}

TEST_F(Interfaces, GeneratedSourceSpeaksTheInterface) {
  net(kAccount, "commands = ['Put', 'Take']\nobserve = {sum = 'Sum'}\nrefusal = 'error'");
  result("tests n.cpn --criterion boundaries -o test_account.py");
  const auto exit_with = [&](int most) {
    scratch.write("trawl_adapter.py", fmt::format(R"(class Adapter:
  sum = 0
  def answer(self, r):
    n, put = r['arguments']['n'], r['command'] == 'Put'
    if not 0 < n <= ({} if put else self.sum): return {{'error': 'no'}}
    self.sum = (self.sum + (n if put else -n)) % 5000000
    return {{'state': {{'sum': self.sum}}}}
)",
                                                  most));
    return shell("PYTHONDONTWRITEBYTECODE=1 pytest-3 -q -p no:cacheprovider test_account.py").exit;
  };
  EXPECT_EQ(exit_with(3'000'000), 0);
  EXPECT_EQ(exit_with(2'999'999), 1);
}

TEST_F(Interfaces, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> kCases{
      {"command = ['Put']", "n.trawl.toml:2: 'interface' has no key 'command'"},
      {"commands = ['Putt']", "Putt"},
      {"commands.Put.parameters = ['m']", "has no variable 'm'"},
      {"commands = ['Put']", "has too many values to try; make it a parameter"},
      {"commands = {wait = 'Put', Take = 'Take'}\nclock = 'virtual'", "trawl's own"},
      {"commands = ['Put', 'Take']\nobserve.x = 'Summ'", "Summ"},
      {"commands = ['Put', 'Take']\nclock = 'real'", "needs a tolerance"}};
  for (const auto& [interface, cause] : kCases) {
    net(kAccount, interface);
    expect_refused("trawl run n.cpn --tests 1", cause);
  }
  net("place A : U = ()\ntransition Go\nboth A ()\ntransition Spin\nboth A ()",
      "commands = ['Go']\nevents = ['Spin']");
  expect_refused("trawl run n.cpn --tests 1", "does not come to rest");
}

TEST_F(Interfaces, TheEvidenceOfARun) {
  scratch.write("m.requirements", "PAY-1 A coin is taken: transition *coin*\n");
  scratch.write("v.py",
                "import sys\nsys.stdin.readline()\nprint('{\"version\": \"2.1\"}', flush=True)\n" +
                    text("sut.py"));
  const std::string run =
      "run m.dot --adapter 'python3 v.py' --tests 1 --record r.json --junit j.xml ";
  result(run + "--steps 2 --min-coverage 100", 1);
  result(run + "--steps 30 --min-coverage 100");
  const nlohmann::json record = nlohmann::json::parse(text("r.json"));
  EXPECT_EQ(record["system_version"], "2.1");
  EXPECT_EQ(record["tests"][0]["steps"].size(), 30);
  EXPECT_EQ(record["requirements"][0]["result"], "passed");
  EXPECT_EQ(record["files"][0]["sha256"], shell("sha256sum m.dot").out.substr(0, 64));
  for (const char* part :
       {R"(name="coverage" value="1")", R"(name="steps" value="30")", "PAY-1", "1. "})
    EXPECT_THAT(text("j.xml"), HasSubstr(part));
  expect_refused("trawl run m.dot --adapter 'python3 absent.py'", "absent.py");
}

}  // namespace
}  // namespace trawl::test
