#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "formats/io/escape.hpp"
#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// `c` cannot be reached, and `back` is only taken from `b`.
constexpr std::string_view kSmallMachine = R"(digraph {
  a -> b [label="go / 1"]; a -> a [label="stay / 0"]; b -> a [label="back / 0"]; c -> a [label="lost / 0"] })";

struct Page {
  Page(const Scratch& scratch, Words arguments) {
    const std::string path = scratch.path("page.html");
    std::filesystem::remove(path);
    arguments.insert(arguments.begin(), {"report", "--json", "-o", path});
    outcome = run_trawl(arguments);
    if (std::filesystem::exists(path)) html = contents_of(path);
    // Without its tags, and with a bar after each cell.
    for (std::size_t at = html.find("<body>"); at < html.size();) {
      const std::size_t end = html.find('>', at) + 1;
      if (html.compare(at, end - at, "</td>") == 0) text += '|';
      at = std::min(html.find('<', end), html.size());
      text.append(html, end, at - end);
    }
  }

  // Of the node or arrow with that label.
  std::string mark(const std::string& label) const {
    const std::size_t end = html.find("\"><title>" + label + "</title>");
    if (end == html.npos) return "not drawn";
    const std::size_t start = html.rfind('"', end - 1) + 1;
    return html.substr(start, end - start);
  }

  Outcome outcome;
  std::string html, text;
};

std::string sha256_of(const std::string& file) {
  return Process({"sha256sum", file}).wait().out.substr(0, 64);
}

std::string grouped(const nlohmann::json& number) {
  return fmt::to_string(fmt::group_digits(number.get<std::uint64_t>()));
}

// What the page should say, given the results of `replay` and `mutate`.
std::string coverage_row(const nlohmann::json& edges) {
  return fmt::format("Edges of the graph|{}|{}|", grouped(edges["covered"]),
                     grouped(edges["required"]));
}

std::string score_row(const nlohmann::json& mutants) {
  std::string row = "All|";
  for (const char* key : {"mutants", "killed", "equivalent", "alive", "undecided"}) {
    row += grouped(mutants[key]) + '|';
  }
  return row;
}

TEST(Page, AgreesWithTheOtherCommandsOnEveryKindOfModel) {
  const Scratch scratch;
  const std::string suite = scratch.path("suite.jsonl");
  Words models;
  for (const std::string name : {"insulin-pump.cpn", "repair.pnpro", "turnstile.dot",
                                 "microwave.scxml", "cash_machine.json", "repair_shop.pcml"}) {
    models.push_back(source_file("data/" + name));
  }
  for (const char* name : {"saved.trawl", "chain.tra"}) {
    ASSERT_EQ(run_trawl({"explore", models[1], "-o", scratch.path(name)}).exit, 0);
    models.push_back(scratch.path(name));
  }
  for (const std::string& model : models) {
    SCOPED_TRACE(model);
    ASSERT_EQ(run_trawl({"tests", model, "--criterion=transitions", "-o", suite}).exit, 0);
    const Page page(scratch, {model, "--suite", suite, "--sample=30", "--threads=3"});
    ASSERT_EQ(page.outcome.exit, 0) << page.outcome.err;
    EXPECT_EQ(page.outcome.json(), run_trawl({"report", model, "--json"}).json());
    EXPECT_TRUE(page.html ==
                Page(scratch, {model, "--suite", suite, "--sample=30", "--threads=1"}).html);
    EXPECT_THAT(page.html, AllOf(HasSubstr("class=\"node good\""), Not(HasSubstr("Graphviz")),
                                 HasSubstr("The likeliest states"), HasSubstr("States per level")));

    const auto edges = run_trawl({"replay", model, suite, "--criterion=edges", "--json"}).json();
    EXPECT_THAT(page.text, HasSubstr(coverage_row(edges)));
    const auto mutants = run_trawl({"mutate", model, suite, "--sample=30", "--json"}).json();
    EXPECT_THAT(page.text, HasSubstr(score_row(mutants)));
    const auto tested =
        run_trawl({"replay", model, suite, "--criterion=requirements", "--json"}).json();
    if (tested["required"] == 0) continue;
    EXPECT_THAT(page.text,
                HasSubstr(fmt::format("{} of {} requirements tested", grouped(tested["covered"]),
                                      grouped(tested["required"]))));
  }
}

TEST(Page, ShowsCoverageRequirementsAndTheLongRun) {
  const Scratch scratch;
  scratch.write("m.requirements",
                "Leaves: transition *go*\nRests: transition *stay*\nArrives: state b\n"
                "Returns: ctl EF (b & EX a)\n");
  const Page page(scratch, {scratch.write("m.dot", kSmallMachine), "--suite",
                            scratch.write("s.txt", "go\ngo back go\n")});
  EXPECT_EQ(page.outcome.exit, 0);
  EXPECT_THAT(page.text, HasSubstr("Rests|no test|0||\nLeaves|covered|2|t1, t2|\n"
                                   "Arrives|covered|2|t1, t2|\nReturns|covered|1|t2|"));
  EXPECT_EQ(page.mark("go / 1"), "edge good");
  EXPECT_EQ(page.mark("stay / 0"), "edge bad");
  EXPECT_EQ(page.mark("lost / 0"), "edge faint");
  EXPECT_EQ(page.mark("b"), "node good");
  EXPECT_EQ(page.mark("c"), "node faint");
  EXPECT_THAT(page.text, HasSubstr("a|0.6667|visited|\nb|0.3333|visited|"));
  EXPECT_THAT(page.text, HasSubstr("It would be killed by stay"));
}

// The two edges read the same, so no test can tell them apart.
TEST(Page, CreditsTwinsAsReplayDoes) {
  const Scratch scratch;
  const std::string model =
      scratch.write("m.json", R"({"models": [{"name": "m", "startElementId": "a",
    "vertices": [{"id": "a", "name": "v_A"}], "edges": [
      {"id": "1", "name": "e_Go", "sourceVertexId": "a", "targetVertexId": "a", "requirements": ["R1"]},
      {"id": "2", "name": "e_Go", "sourceVertexId": "a", "targetVertexId": "a", "requirements": ["R2"]}]}]})");
  const std::string suite =
      scratch.write("s.jsonl", R"({"name": "t", "steps": [{"input": "e_Go", "output": "v_A"}]})");
  EXPECT_EQ(
      run_trawl({"replay", model, suite, "--criterion=requirements", "--json"}).json()["covered"],
      2);
  EXPECT_THAT(Page(scratch, {model, "--suite", suite}).text,
              HasSubstr("R1|covered|1|t|\nR2|covered|1|t|"));
}

TEST(Page, JudgesASuiteOfMarkedInputsAndOutputs) {
  const Scratch scratch;
  const std::string net = source_file("data/repair.pnpro"), suite = scratch.path("s.jsonl");
  const auto marked = [&](Words arguments) {
    arguments.insert(arguments.end(), {"--inputs=fail", "--outputs=accept"});
    return arguments;
  };
  ASSERT_EQ(run_trawl(marked({"tests", net, "--criterion=transitions", "-o", suite})).exit, 0);
  const auto mutants = run_trawl(marked({"mutate", net, suite, "--json"})).json();
  const auto edges =
      run_trawl(marked({"replay", net, suite, "--criterion=edges", "--json"})).json();
  EXPECT_THAT(Page(scratch, marked({net, "--suite", suite})).text,
              AllOf(HasSubstr(score_row(mutants)), HasSubstr(coverage_row(edges))));
}

TEST(Page, AFailingTestOrPropertyIsShownAndFailsTheCommand) {
  const Scratch scratch;
  const std::string model = scratch.write("m.dot", kSmallMachine);
  const Page tested(scratch, {model, "--suite", scratch.write("s.txt", "go\ngo stay\n")});
  EXPECT_EQ(tested.outcome.exit, 1);
  EXPECT_THAT(tested.text,
              AllOf(HasSubstr("1 of 2 tests pass"), HasSubstr("t2|2|INVALID_EVENT at step 2, stay"),
                    HasSubstr("Mutation scores: missing, since a test that fails")));
  const Page checked(scratch, {model, "--ctl", "EF b", "--ctl", "AG a"});
  EXPECT_EQ(checked.outcome.exit, 1);
  EXPECT_THAT(checked.text, AllOf(HasSubstr("2|AG a|fails|\n1|EF b|holds|"),
                                  HasSubstr("Counterexample for property 2")));
}

TEST(Page, ItsRecordChecksOutAndMakesItAgain) {
  const Scratch scratch;
  const Words files{
      scratch.write("my model.dot", kSmallMachine), scratch.write("s.txt", "go back\n"),
      scratch.write("my model.requirements", "R: state b\n"), scratch.write("w.txt", "stay 3\n")};
  const Page page(scratch, {files[0], "--suite", files[1], "--weights", files[3], "--seed=7",
                            "--sample=5", "--restart", "--ctl=EF b", "--time-limit=500"});
  for (const std::string& file : files) {
    EXPECT_THAT(page.text, HasSubstr(file + '|' + sha256_of(file) + '|'));
  }
  const std::string version = run_trawl({"--version"}).out;
  EXPECT_THAT(page.text, HasSubstr(version.substr(0, version.size() - 1)));

  const std::size_t start = page.text.find("trawl report ") + 5;
  std::string arguments = page.text.substr(start, page.text.find('\n', start) - start);
  for (std::size_t at = 0; (at = arguments.find("&#39;")) != arguments.npos;) {
    arguments.replace(at, 5, "'");
  }
  const std::string again = scratch.path("again.html");
  Process({"sh", "-c", "\"$0\"" + arguments + " -o \"$1\"", trawl_program(), again}).wait();
  EXPECT_TRUE(contents_of(again) == page.html) << arguments;
}

TEST(Page, SaysWhatItCouldNotCompute) {
  const Scratch scratch;
  const std::string endless = scratch.write("endless.pnml", R"(<pnml><net id="n"><place id="store"/>
    <transition id="make"/><transition id="idle"/><arc source="make" target="store"/></net></pnml>)");
  scratch.write("endless.requirements", "Makes: transition make\n");
  const Page page(scratch, {endless, "--suite", scratch.write("s.txt", "make make\n")});
  EXPECT_EQ(page.outcome.exit, 3);
  EXPECT_EQ(page.outcome.json()["complete"], false);
  EXPECT_THAT(page.text, AllOf(HasSubstr("This report is incomplete"), HasSubstr("States|&ge; "),
                               HasSubstr("Bounds and liveness\nThis section is partial"),
                               HasSubstr("Makes|covered|1|t1|"), Not(HasSubstr("no deadlock"))));
  EXPECT_EQ(page.mark("make"), "node good");
  EXPECT_EQ(page.mark("idle"), "node bad");

  const Page hurried(scratch,
                     {source_file("data/insulin-pump.cpn"), "--set=hours=90", "--time-limit=0.1"});
  EXPECT_EQ(hurried.outcome.exit, 3);
  EXPECT_THAT(hurried.html, AllOf(HasSubstr("time limit"), HasSubstr("<svg")));

  const std::string bare = scratch.path("bare.html");
  Process({"env", "PATH=" + scratch.path(), trawl_program(), "report",
           source_file("data/turnstile.dot"), "-o", bare})
      .wait();
  EXPECT_THAT(contents_of(bare), HasSubstr("Picture of the model: pictures need Graphviz"));
}

TEST(Page, RecordsTheFilesThatAModelReads) {
  const Scratch scratch;
  const std::string labels = scratch.write("c.lab", "0=\"init\" 1=\"up\"\n0: 0 1\n");
  const Page page(scratch, {scratch.write("c.tra", "2 2\n0 1 0.25\n1 0 4\n")});
  EXPECT_THAT(page.text, HasSubstr(labels + '|' + sha256_of(labels) + '|'));
  EXPECT_EQ(page.mark("0.25"), "edge");
}

TEST(Page, ListsBothEndsOfALongTrace) {
  const Scratch scratch;
  std::string path = "digraph {";
  for (int i = 0; i < 1000; ++i) path += fmt::format("s{} -> s{} [label=e{}];", i, i + 1, i + 1);
  const Page page(scratch, {scratch.write("path.dot", path + '}')});
  EXPECT_THAT(
      page.text,
      AllOf(HasSubstr("40|e40|-s39; +s40|\n&vellip;|920 further steps||\n961|e961|-s960; +s961|"),
            HasSubstr("1,000|e1000|-s999; +s1000|\n|end|s1000|"),
            HasSubstr("Each bar is the sum of 10 levels"),
            HasSubstr("60 of 1,001 arrows are drawn")));
}

TEST(Page, StaysSmallWhateverTheNames) {
  const Scratch scratch;
  const std::string name(1500, '\'');  // grows fivefold when it is escaped
  std::string model = "digraph {", requirements, suite;
  for (int i = 0; i < 400; ++i) {
    model += fmt::format("\"{0}{1}\" -> \"{0}{2}\" [label=\"{0}{1}\"];", name, i, (i + 1) % 200);
    suite += fmt::format(R"({{"name": "{0}{1}", "steps": [{{"input": "{0}0"}}]}})"
                         "\n",
                         name, i);
    requirements += fmt::format("{}{}: state initial\n", name, i);
  }
  scratch.write("m.requirements", requirements);
  const Page page(scratch, {scratch.write("m.dot", model + '}'), "--suite",
                            scratch.write("s.jsonl", suite), "--sample=300"});
  EXPECT_EQ(page.outcome.exit, 0) << page.outcome.err;
  EXPECT_LT(page.html.size(), 5'000'000);
  EXPECT_THAT(page.text, AllOf(HasSubstr("400 of 400 requirements tested"),
                               HasSubstr("From requirements to tests: only the first"),
                               HasSubstr("m.requirements|")));
}

TEST(Page, RefusesWrongUsage) {
  const Scratch scratch;
  const std::string model = scratch.write("m.dot", kSmallMachine), page = scratch.path("p.html");
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"report", model, "-o", scratch.path("p.pdf")}, "written as .html"},
           {{"report", model, "--suite", "s.txt"}, "--suite needs -o"},
           {{"report", model, "-o", page, "--sample=3"}, "--sample needs --suite"},
           {{"report", model, "-o", page, "--weights", scratch.write("w.txt", "fly 2")}, "'fly'"},
       }) {
    const Outcome outcome = run_trawl(arguments);
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(page));
  }
}

// Looks at each framed page as the browser has laid it out.
constexpr std::string_view kProbe = R"(<script>onload = () => {
  const found = [...document.querySelectorAll('iframe')].map(frame => {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    const style = selector => frame.contentWindow.getComputedStyle(page.querySelector(selector));
    const ids = all('[id]').map(e => e.id);
    const spills = node => [...node.querySelectorAll('text')].some(text =>
      text.getBBox().width > node.querySelector('path, polygon, ellipse').getBBox().width);
    return {
      tags: [...new Set(all('*').map(e => e.localName))],
      attributes: [...new Set(all('*').flatMap(e => e.getAttributeNames()))],
      loose_links: all('a').filter(a => !ids.includes(a.getAttribute('href').slice(1))).length,
      repeated_ids: ids.length - new Set(ids).size,
      pictures: all('svg').filter(e => e.getBoundingClientRect().height > 20).length,
      spilling_labels: all('svg .node').filter(spills).length,
      too_wide: page.documentElement.scrollWidth > page.documentElement.clientWidth,
      marks_differ: style('svg .good > path').stroke != style('svg .bad > path').stroke,
      texts: all('h1, td code, svg title').map(e => e.textContent),
    };
  });
  document.body.textContent = '@@' + JSON.stringify(found).replace(/[<>&\u00a0]/g,
    c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0')) + '@@';
}</script>)";

nlohmann::json seen_in_browser(const Scratch& scratch, const std::string& frames) {
  Words command{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + scratch.path("profile"),
                "--dump-dom"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  command.push_back(
      scratch.write("probe.html", fmt::format("<meta charset=utf-8>{}{}", kProbe, frames)));
  const std::string dom = Process(command).wait().out;
  const std::size_t start = dom.find("<body>@@");
  if (start == dom.npos) throw std::runtime_error("the probe did not run to its end");
  return nlohmann::json::parse(dom.substr(start + 8, dom.rfind("@@") - start - 8));
}

TEST(Page, LooksRightInABrowserAndKeepsTextAsText) {
  if (Process({"sh", "-c", "command -v chromium"}).wait().exit != 0) GTEST_SKIP() << "no chromium";
  const Scratch scratch;
  const std::string odd = "</title></svg><script>x</script><img src=x onerror=x>'\"&lt;\\N{}é";
  const std::string model =
      scratch.write("<img src=x>.scxml",
                    fmt::format(R"(<scxml><state id="a"><transition event="go" target="b"/></state>
        <state id="b"><transition event="{0}" target="a"/></state></scxml>)",
                                xml_escaped("<b>\"&amp;</b>")));
  const std::string net = scratch.write("net.pnml", fmt::format(R"(<pnml><net id="n">
    <place id="p"><name><text>{0}</text></name><initialMarking><text>1</text></initialMarking></place>
    <place id="q"/><transition id="go"/><transition id="t"><name><text>t{0}</text></name></transition>
    <arc source="p" target="go"/><arc source="go" target="q"/><arc source="q" target="t"/></net></pnml>)",
                                                                xml_escaped(odd)));
  const std::string suite = scratch.write(
      "s.jsonl", nlohmann::json{{"name", odd}, {"steps", {{{"input", "go"}}}}}.dump());
  const std::string pump = source_file("data/insulin-pump.cpn"), tests = scratch.path("pump.jsonl");
  run_trawl({"tests", pump, "--criterion=transitions", "-o", tests});

  std::string frames;
  for (const Words& arguments : {Words{net, "--suite", suite}, Words{model, "--suite", suite},
                                 Words{pump, "--suite", tests, "--sample=20"}}) {
    const Page page(scratch, arguments);
    ASSERT_EQ(page.outcome.exit, 0) << page.outcome.err;
    for (const int width : {1100, 400}) {
      frames +=
          fmt::format("<iframe width={} srcdoc=\"{}\"></iframe>", width, xml_escaped(page.html));
    }
  }
  const nlohmann::json seen = seen_in_browser(scratch, frames);
  ASSERT_EQ(seen.size(), 6);
  for (const nlohmann::json& page : seen) {
    for (const std::string tag : page["tags"]) {
      EXPECT_THAT(
          tag, testing::MatchesRegex(
                   "html|head|meta|link|title|style|body|header|nav|main|section|h[123]|p|a|b|i|br|"
                   "small|code|span|div|ul|li|table|thead|tbody|t[rhd]|figure|figcaption|label|"
                   "input|svg|g|text|path|polygon|polyline|ellipse|rect|line"));
    }
    for (const std::string name : page["attributes"]) {
      EXPECT_THAT(name, Not(testing::MatchesRegex("on.*|src.*|xlink.*")));
    }
    EXPECT_EQ(page["loose_links"], 0);
    EXPECT_EQ(page["repeated_ids"], 0);
    EXPECT_GE(page["pictures"], 3);
    EXPECT_EQ(page["spilling_labels"], 0);
    EXPECT_EQ(page["too_wide"], false);
    EXPECT_EQ(page["marks_differ"], true);
  }
  EXPECT_THAT(seen[0]["texts"].get<Words>(),
              testing::IsSupersetOf({odd, 't' + odd, odd + "\n\u2022 1"}));
  EXPECT_THAT(seen[2]["texts"].get<Words>(),
              testing::IsSupersetOf({"<img src=x>.scxml", "<b>\"&amp;</b>"}));
}

}  // namespace
}  // namespace trawl::test
