#pragma once

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {

// A .cpn file from lines much as coloured_net() takes them.
inline std::string cpn_file(const std::string& lines) {
  const std::map<std::string, std::string> kArcs{
      {"take", "PtoT"}, {"give", "TtoP"}, {"both", "BOTHDIR"}};
  const auto text = [](const std::string& content) {
    return "<text><![CDATA[" + content + "]]></text>";
  };
  std::string declarations, page, transition;
  std::istringstream all(lines);
  for (std::string line, word, name, rest; std::getline(all, line); word = rest = "") {
    std::getline(std::istringstream(line) >> word >> name >> std::ws, rest);
    if (word == "place") {
      const std::size_t is = std::min(rest.find('='), rest.size());
      page += fmt::format("<place id='{}'>{}<type>{}</type><initmark>{}</initmark></place>", name,
                          text(name), text(rest.substr(1, is - 1)),
                          text(rest.substr(std::min(is + 1, rest.size()))));
    } else if (word == "transition") {
      page += fmt::format("<trans id='{}'>{}<cond>{}</cond></trans>", transition = name, text(name),
                          text(rest));
    } else if (kArcs.contains(word)) {
      page += fmt::format(
          "<arc orientation='{}'><transend idref='{}'/><placeend "
          "idref='{}'/><annot>{}</annot></arc>",
          kArcs.at(word), transition, name, text(rest));
    } else if (!word.empty()) {
      declarations += "<ml><![CDATA[" + line + "]]></ml>";
    }
  }
  return fmt::format(
      "<workspaceElements><cpnet><globbox>{}</globbox><page id='page'><pageattr name='P'/>{}"
      "</page></cpnet></workspaceElements>",
      declarations, page);
}

class Devices : public InFolder {
 protected:
  // It becomes n.cpn. A transition's guard follows its name.
  void net(const std::string& lines, const std::string& interface = "") const {
    scratch.write(
        "n.cpn",
        cpn_file("colset U = unit; colset T = unit timed; colset INT = int; colset S = string;\n" +
                 lines));
    scratch.write("n.trawl.toml", interface.empty() ? "" : "[interface]\n" + interface);
  }
  // It becomes a.py. The body sees the request `r`, its command `c`, its arguments `a`, the state
  // `s` and the fault's name `bug`, and fills in `out`.
  void adapter(const std::string& body) const {
    scratch.write("a.py",
                  "import json, random, sys, time\nbug = ''.join(sys.argv[1:])\n"
                  "def say(line): print(json.dumps(line), flush=True)\n"
                  "for r in map(json.loads, sys.stdin):\n"
                  "  out, c, a = {}, r.get('command'), r.get('arguments')\n"
                  "  if 'reset' in r: s = {}\n" +
                      body + "\n  say(out)\n");
  }
  nlohmann::json result(const std::string& arguments, int exit = 0) const {
    const Outcome outcome =
        shell("export PYTHONDONTWRITEBYTECODE=1; trawl " + arguments + " --json");
    EXPECT_EQ(outcome.exit, exit) << arguments << '\n' << outcome.out << outcome.err;
    return outcome.out.empty() ? nlohmann::json::object() : outcome.json();
  }
  // The inputs of each test of a suite; a refused one has a ! behind it.
  std::vector<std::vector<std::string>> inputs(std::string_view suite) const {
    std::vector<std::vector<std::string>> tests;
    std::istringstream all(text(suite));
    for (std::string line; std::getline(all, line);) {
      const nlohmann::json test = nlohmann::json::parse(line);
      if (!test.contains("steps")) continue;
      tests.emplace_back();
      for (const nlohmann::json& step : test["steps"])
        tests.back().push_back(step.value("input", "") + (step.value("refused", false) ? "!" : ""));
    }
    return tests;
  }
};

}  // namespace trawl::test
