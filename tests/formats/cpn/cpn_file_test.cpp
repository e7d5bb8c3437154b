#include "formats/cpn/cpn_file.hpp"

#include <filesystem>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/models/coloured/coloured_model.hpp"
#include "engine/support/error.hpp"
#include "formats/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive_search.hpp"

namespace trawl::test {
namespace {

std::string label(const std::string& tag, const std::string& text) {
  return fmt::format("<{0}><text>{1}</text></{0}>", tag, text);
}

// The id is also the name.
std::string place(const std::string& id, const std::string& marking = "",
                  const std::string& more = "") {
  return fmt::format("<place id='{0}'><text>{0}</text>{1}{2}{3}</place>\n", id, label("type", "C"),
                     label("initmark", marking), more);
}

std::string transition(const std::string& id, const std::string& more = "") {
  return fmt::format("<trans id='{0}'><text>{0}</text>{1}</trans>\n", id, more);
}

std::string substitution(const std::string& id, const std::string& subpage,
                         const std::string& pairs = "") {
  return transition(id, fmt::format("<subst subpage='{}' portsock='{}'/>", subpage, pairs));
}

std::string arc(const std::string& orientation, const std::string& at_place,
                const std::string& at_transition, const std::string& text) {
  return fmt::format(
      "<arc id='a' orientation='{}'><transend idref='{}'/><placeend idref='{}'/>{}</arc>\n",
      orientation, at_transition, at_place, label("annot", text));
}

std::string page(const std::string& id, const std::string& body) {
  return fmt::format("<page id='{0}'><pageattr name='{0}'/>\n{1}</page>", id, body);
}

std::string cpn_text(const std::string& pages, const std::string& declarations = "") {
  return "<workspaceElements><cpnet><globbox><ml>colset C = int; var x : C;</ml>" + declarations +
         "</globbox>" + pages + "</cpnet></workspaceElements>";
}

class CpnFile : public testing::Test {
 protected:
  CpnFile() { std::filesystem::create_directories(scratch_.path("model/lib")); }

  ModelPtr load(const std::string& text, const LoadOptions& options = {}) const {
    return load_model(scratch_.write("model/net.cpn", text), options);
  }

  // The initial state, or the message that refuses the file.
  std::string start_of(const std::string& text, const LoadOptions& options = {}) const {
    try {
      const ModelPtr model = load(text, options);
      return model->state_name(model->initial_state());
    } catch (const InputError& error) {
      return error.what();
    }
  }

  Scratch scratch_;
};

const std::string kTwoWorkers = cpn_text(
    page("Top", place("A", "1") + place("B") + place("Z") +
                    substitution("S1", "Work", "(In,A)(Out,B)") +
                    substitution("S2", "Work", "(In,B)(Out,Z)") +
                    arc("PtoT", "A", "S1", "means nothing")) +
    page("Work", place("In", "99", "<port type='In'/>") + place("Out", "", "<port type='Out'/>") +
                     place("Own", "inst ()") + place("Count", "0") + transition("Do") +
                     arc("PtoT", "In", "Do", "x") + arc("TtoP", "Out", "Do", "x + 1")) +
    page("Other", place("Same", "0")) +
    "<fusion name='F'><fusion_elm idref='Count'/><fusion_elm idref='Same'/></fusion>");

TEST_F(CpnFile, MakesOnePlaceOfPortsAndOfFusionSets) {
  EXPECT_EQ(start_of(kTwoWorkers), "Top'A 1=1`1, Work'Own 2=1`2, Work'Count 2=1`0, Work'Own 1=1`1");
  const ModelPtr model = load(kTwoWorkers);
  EXPECT_EQ(naive_search(model), (Sizes{3, 2, 1, 2}));
  const Outline& outline = model->outline();
  ASSERT_EQ(outline.modules.size(), 2);
  const Module& second = outline.modules[1];
  EXPECT_EQ(outline.transitions[second.transitions.at(0)].name, "Work'Do 1");
  EXPECT_EQ(outline.parts[second.entry_places.at(0)].name, "Top'B 1");
  EXPECT_EQ(outline.parts[second.exit_places.at(0)].name, "Top'Z 1");
}

TEST_F(CpnFile, SetsAMarkingByAnyOfThePlacesNames) {
  EXPECT_EQ(
      start_of(kTwoWorkers, {.overrides = {{"Work'In 2", "5"}, {"Own", "empty"}, {"Same", "7"}}}),
      "Top'A 1=1`5, Work'Count 2=1`7");
  EXPECT_EQ(
      start_of(kTwoWorkers, {.overrides = {{"In", "5"}}}),
      "LoadOptions::overrides In: this can mean \"Top'A 1\" or \"Top'B 1\"; give the full name");
}

TEST_F(CpnFile, GivesEveryNodeANameOfItsOwn) {
  const auto named = [](const char* id, const char* name) {
    return fmt::format("<place id='{}'><text>{}</text>{}</place>", id, name,
                       label("initmark", "2"));
  };
  EXPECT_EQ(start_of(cpn_text(
                page("P", named("p1", "a \r\nb c") + named("p2", "a b c") + named("p3", "")))),
            "P'a_b_c 1=2`(), P'a_b_c_p2 1=2`(), P'p3 1=2`()");
}

TEST_F(CpnFile, ReadsEveryKindOfColourSetFromItsParts) {
  const std::pair<std::string, std::string> cases[] = {
      {"<unit><with><id>e</id></with></unit>", "1`e"},
      {"<bool><with><id>no</id><id>yes</id></with></bool>", "1`no++1`yes"},
      {"<timed/><int><with><ml>~1</ml><ml>0</ml></with></int>", "1`~1@0++1`0@0, time=0"},
      {"<enum><id>a</id><id>b</id></enum><layout>olset misspelt</layout>", "1`a++1`b"},
      {"<index><ml>1</ml><ml>1+1</ml><id>w</id></index>", "1`w(1)++1`w(2)"},
      {"<product><id>One</id><id>One</id></product>", "1`(1,1)"},
      {"<record><recordfield><id>f</id><id>One</id></recordfield></record>", "1`{f=1}"},
      {"<union><unionfield><id>K</id><type><id>One</id></type></unionfield></union>", "1`K(1)"},
      {"<list><with><ml>2</ml><ml>2</ml></with><id>One</id></list>", "1`[1,1]"},
      {"<alias><id>One</id></alias>", "1`1"},
      {"<subset><id>C</id><with><ml>[4]</ml></with></subset>", "1`4"},
      {"<subset><id>One</id><by><ml>fn i => i = 1</ml></by></subset>", "1`1"},
      {"<layout>colset C = with typed;</layout>", "1`typed"}};
  for (const auto& [parts, all] : cases) {
    const std::string declarations =
        "<block><ml>colset One = int with 1..1</ml><color><id>C</id>" + parts + "</color></block>";
    EXPECT_EQ(start_of(cpn_text(page("P", place("A", "C.all ()")), declarations)), "P'A 1=" + all);
  }
}

TEST_F(CpnFile, RefusesWithTheLineTheElementAndTheCause) {
  std::string doubling;
  for (int i = 0; i < 40; ++i) {
    const std::string next = fmt::format("P{}", i + 1);
    doubling += page(fmt::format("P{}", i),
                     substitution(next + 'a', next) + substitution(next + 'b', next));
  }
  const std::string nodes = place("A") + transition("T");
  const std::pair<std::string, std::string> cases[] = {
      {"<Snoopy/>", "this is no CPN Tools file"},
      {cpn_text(""), "no <cpnet> with a <page>"},
      {cpn_text(page("P", nodes + arc("PtoT", "A", "T", "\"x\""))),
       "net.cpn:4: page 'P', arc from 'A' to 'T': "},
      {cpn_text(page("P", nodes + arc("PtoT", "B", "T", "x"))),
       "does not join a place and a transition"},
      {cpn_text(page("P", nodes + arc("NODIR", "A", "T", "x"))), "'NODIR' is not the orientation"},
      {cpn_text(page("P", nodes + place("A"))), "has the same id"},
      {cpn_text(page("P", transition("T", label("channel", "c!1")))), "channels are not supported"},
      {cpn_text(page("P", "<constraints><constraint/></constraints>")), "simulator extension"},
      {cpn_text(page("P", substitution("S", "Q"))), "its subpage is not in the file"},
      {cpn_text(page("P", substitution("S", "Q", "(A,B)")) + page("Q", nodes)),
       "(A,B) is not a place"},
      {cpn_text(page("P", place("B") + place("D") + substitution("S", "Q", "(A,B)(A,D)")) +
                page("Q", nodes)),
       "the port 'A' is assigned to two sockets"},
      {cpn_text(page("P", "") + "<instances><instance page='P'/><instance page='P'/></instances>"),
       "a second instance of a top page"},
      {cpn_text(page("P", nodes + arc("Inhibitor", "A", "T", "") + arc("PtoT", "A", "T", "x@+1"))),
       "also has an inhibitor arc"},
      {cpn_text(page("P", substitution("S", "P"))), "a page contains itself"},
      {cpn_text(doubling + page("P40", "")), "more than 1000000 nodes and arcs"}};
  for (const auto& [text, message] : cases) {
    EXPECT_NE(start_of(text).find(message), std::string::npos) << start_of(text);
  }
}

std::string net_using(const std::string& path) {
  return cpn_text(page("P", place("A", "Lib.n")), "<use><ml>\"" + path + "\"</ml></use>");
}

const std::string kLibrary = "structure Lib = struct val n = 42 end;";

TEST_F(CpnFile, UsesFilesBesideTheModel) {
  scratch_.write("model/lib/plain.sml", kLibrary);
  scratch_.write("model/lib/windows.sml", "\xEF\xBB\xBF(* caf\xE9 *)\r\n" + kLibrary + "\r\n");
  scratch_.write("model/lib/nested.sml", "use \"lib/plain.sml\";");
  for (const char* path : {"lib/plain.sml", "lib\\\\windows.sml", "lib/../lib/nested.sml"}) {
    EXPECT_EQ(start_of(net_using(path)), "P'A 1=1`42");
  }
  scratch_.write("model/rates.txt", "17\r\n");
  EXPECT_EQ(start_of(cpn_text(page(
                "P", place("A", "String.size (TextIO.inputAll (TextIO.openIn \"rates.txt\"))")))),
            "P'A 1=1`3");
}

TEST_F(CpnFile, ReadsNothingOutsideTheAllowedFolders) {
  std::filesystem::create_directory(scratch_.path("model2"));
  const std::string outside = scratch_.write("model2/lib.sml", kLibrary);
  std::filesystem::create_symlink(outside, scratch_.path("model/link.sml"));
  std::filesystem::create_directory_symlink(scratch_.path("model2"), scratch_.path("model/door"));
  for (const std::string& path : std::vector<std::string>{
           outside, "../model2/lib.sml", "..\\\\model2\\\\lib.sml", "link.sml", "door/lib.sml"}) {
    EXPECT_NE(start_of(net_using(path)).find("outside the model's folder"), std::string::npos)
        << path;
    EXPECT_EQ(start_of(net_using(path), {.readable_folders = {scratch_.path("model2")}}),
              "P'A 1=1`42");
  }
  for (const char* path : {"absent/../link.sml", "lib", "absent.sml"}) {
    EXPECT_NE(start_of(net_using(path)).find("cannot read"), std::string::npos) << path;
  }
}

TEST_F(CpnFile, RefusesToLeaveOutAFileThatItMayNotRead) {
  scratch_.write("limit.sml", "val limit = 7;");
  const auto net = [](const std::string& path) {
    return cpn_text(page("P", place("A", "limit")),
                    "<ml>val limit = 3;</ml><use><ml>\"" + path + "\"</ml></use>");
  };
  // The same for both, so that a model cannot learn which files exist.
  for (const char* path : {"../limit.sml", "../absent.sml"}) {
    EXPECT_NE(start_of(net(path)).find("outside the model's folder"), std::string::npos) << path;
  }
  EXPECT_EQ(start_of(net("../limit.sml"), {.readable_folders = {scratch_.path(".")}}), "P'A 1=1`7");
  for (const char* path : {"absent.sml", "/home/me/absent.sml", "C:/me/absent.sml"}) {
    EXPECT_EQ(start_of(net(path)), "P'A 1=1`3") << path;
  }
}

TEST_F(CpnFile, FindsTheAuthorsFileByItsLongestTail) {
  scratch_.write("model/n.sml", "structure Lib = struct val n = 1 end;");
  scratch_.write("model/lib/n.sml", kLibrary);
  for (const char* path : {"C:/me/lib/n.sml", R"(c:\\me\\lib\\n.sml)", "/home/me/lib/n.sml"}) {
    std::string said;
    EXPECT_EQ(start_of(net_using(path), {.warn = [&](const std::string& line) { said += line; }}),
              "P'A 1=1`42");
    EXPECT_NE(said.find("model/lib/n.sml' instead"), std::string::npos) << said;
  }
  EXPECT_EQ(start_of(net_using("C:/me/n.sml")), "P'A 1=1`1");
  EXPECT_NE(start_of(net_using("me/n.sml")).find("cannot read"), std::string::npos);

  std::filesystem::create_directory(scratch_.path("other"));
  scratch_.write("other/far.sml", kLibrary);
  EXPECT_NE(start_of(net_using("C:/../other/far.sml")).find("cannot read"), std::string::npos);
  EXPECT_EQ(start_of(net_using("C:/me/far.sml"), {.readable_folders = {scratch_.path("other")}}),
            "P'A 1=1`42");
}

TEST_F(CpnFile, LeavesOutAnArcWhoseEndsWereBothDeleted) {
  std::string said;
  EXPECT_EQ(start_of(cpn_text(page("P", place("A", "1") + arc("PtoT", "B", "T", "x"))),
                     {.warn = [&](const std::string& line) { said += line; }}),
            "P'A 1=1`1");
  EXPECT_NE(said.find("were deleted"), std::string::npos);
}

// The net's guard reads `seen`, through a function of a used file.
std::string net_with_monitor(const std::string& attributes, const std::string& role,
                             const std::string& code) {
  return cpn_text(
      page("P", place("A", "1") + transition("T", label("cond", "Lib.more ()"))) +
          fmt::format(
              "<monitorblock><monitorblock><monitor name='M' {}><declaration name='{}'><ml>{}"
              "</ml></declaration></monitor></monitorblock></monitorblock>",
              attributes, role, code),
      "<ml>globref seen = 0; val own = ref 0; val same = seen; fun bump r = r := !r + 1;"
      "fun note () = let val step = 1 in seen := step end; use \"more.sml\";</ml>");
}

TEST_F(CpnFile, RefusesOnlyTheMonitorsThatAssignWhatInscriptionsRead) {
  scratch_.write("model/more.sml", "structure Lib = struct fun more () = !seen = 0 end;");
  for (const char* code : {"seen := 1", "note ()", "bump seen", "inc same"}) {
    const std::string action = fmt::format("fun action _ = {}", code);
    EXPECT_NE(
        start_of(net_with_monitor("", "Action", action)).find("monitor 'M': it can assign 'seen'"),
        std::string::npos)
        << code;
    EXPECT_EQ(start_of(net_with_monitor("disabled='true'", "Action", action)), "P'A 1=1`1");
    EXPECT_EQ(start_of(net_with_monitor("", "Stop", action)), "P'A 1=1`1");
  }
  for (const char* code :
       {"fun obs _ = !seen", "fun obs _ = own := !seen", "fun obs _ = bump own"}) {
    EXPECT_EQ(start_of(net_with_monitor("", "Observer", code)), "P'A 1=1`1") << code;
  }
}

TEST_F(CpnFile, ListsItsEnabledMonitors) {
  scratch_.write("model/more.sml", "structure Lib = struct fun more () = true end;");
  const auto monitors = [&](const char* attributes) {
    return load(net_with_monitor(attributes, "Predicate", "fun pred _ = true"))->outline().monitors;
  };
  EXPECT_FALSE(monitors("type='1'").at(0).has_figures);
  EXPECT_TRUE(monitors("type='1' disabled='true'").empty());
  EXPECT_TRUE(monitors("type='3'").at(0).has_figures);
}

TEST_F(CpnFile, RunsWithABrokenDeclarationThatNothingNeeds) {
  std::vector<std::string> warnings;
  const std::string text =
      cpn_text(page("P", place("A", "1")), "<use><ml>\"absent.sml\"</ml></use>");
  EXPECT_EQ(start_of(text, {.warn = [&](const std::string& line) { warnings.push_back(line); }}),
            "P'A 1=1`1");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("absent.sml"), std::string::npos);
}

TEST_F(CpnFile, RefusesAFusionSetWhoseMembersDiffer) {
  const auto fused = [&](const std::string& members) {
    return start_of(
        cpn_text(page("P", members) +
                     "<fusion name='F'><fusion_elm idref='A'/><fusion_elm idref='B'/></fusion>",
                 "<ml>colset D = int with 0..1;</ml>"));
  };
  EXPECT_EQ(fused(place("A") + place("B", "1")), "P'A 1=1`1");
  EXPECT_EQ(fused(place("A", "2`1") + place("B", "2 ` 1 (* both *)")), "P'A 1=2`1");
  for (const auto& [second, cause] :
       {std::pair{place("B", "2"), "P'A, whose initial marking"},
        {"<place id='B'>" + label("type", "D") + "</place>", "P'A, whose colour set"}}) {
    const std::string message = fused(place("A", "1") + second);
    EXPECT_NE(message.find(cause), message.npos) << message;
  }
}

TEST_F(CpnFile, RefusesAGuardThatCpnToolsDoesNotTest) {
  const auto guarded = [&](const std::string& guard) {
    return start_of(cpn_text(page("P", place("A", "1") + transition("T", label("cond", guard)) +
                                           arc("PtoT", "A", "T", "x")),
                             "<ml>fun tests n = [n > 1];</ml>"));
  };
  for (const char* guard : {"tests x", "true :: tests x", "if x = 1 then [false] else []"}) {
    EXPECT_NE(guarded(guard).find("computes a bool list"), std::string::npos) << guard;
  }
  for (const char* guard :
       {"x > 1", "([x > 1])", "(x > 1) :: nil", "[List.all (fn b => b) (tests x)]"}) {
    EXPECT_EQ(guarded(guard), "P'A 1=1`1") << guard;
  }
}

}  // namespace
}  // namespace trawl::test
