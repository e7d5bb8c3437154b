#include <set>

#include <nlohmann/json.hpp>

#include "engine/models/machine/machine.hpp"
#include "formats/machine/readers.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl {
namespace {

TEST(MachineCorpus, FlatMachinesHaveTheStatedSizes) {
  SKIP_WITHOUT_CORPUS();
  const auto folder = test::corpus() / "machines";
  for (const test::Row& row : test::read_table(folder / "expected.tsv")) {
    if (row.at("states").empty()) continue;
    SCOPED_TRACE(row.at("file"));
    const ModelPtr model = load_model(folder / row.at("file"));
    const Machine& machine = *machine_of(*model);
    EXPECT_EQ(machine.states.size(), std::stoul(row.at("states")));
    EXPECT_EQ(machine.inputs.size(), std::stoul(row.at("inputs")));
    EXPECT_EQ(machine.arcs.size(), std::stoul(row.at("transitions")));
  }
}

TEST(MachineCorpus, PublishedMachinesExplore) {
  SKIP_WITHOUT_CORPUS();
  const auto folder = test::corpus() / "machines/published";
  const test::Sizes ecg = test::naive_search(load_model(folder / "ecg.aut"));
  EXPECT_EQ(ecg.states, 36);
  EXPECT_EQ(ecg.edges, 60);
  EXPECT_EQ(test::naive_search(load_model(folder / "all-cases.pcml")), (test::Sizes{3, 6, 0, 1}));
}

TEST(MachineCorpus, ChartsLoadAndStep) {
  SKIP_WITHOUT_CORPUS();
  const auto folder = test::corpus() / "machines";
  std::set<std::string> refused;
  for (const test::Row& row : test::read_table(folder / "expected.tsv")) {
    const std::string& file = row.at("file");
    if (!row.at("states").empty() || (file.starts_with("scxml") && file.ends_with(".json")))
      continue;
    try {
      EXPECT_GT(Walker(load_model(folder / file)).edges().size(), 0) << file;
    } catch (const InputError&) {
      refused.insert(file);
    }
  }
  EXPECT_EQ(refused, std::set<std::string>{"scxml/commons_microwave-02.scxml"});
}

TEST(MachineCorpus, ScxmlScriptsGiveTheirConfigurations) {
  SKIP_WITHOUT_CORPUS();
  int scripts = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::corpus() / "machines/scxml")) {
    if (entry.path().extension() != ".json") continue;
    const auto path = std::filesystem::path(entry.path()).replace_extension(".scxml");
    SCOPED_TRACE(path);
    const Statechart chart = read_scxml(path, {});
    Walker walker(make_model(chart));
    const auto expect_leaves = [&](const std::set<std::string>& expected) {
      std::vector<Holding> held;
      walker.model()->contents(walker.state(), held);
      std::set<std::string> leaves;
      for (const Holding& one : held) {
        if (one.value != kPlainToken) continue;
        leaves.insert(chart.state_names[one.part + 1]);
        leaves.erase(chart.state_names[chart.states[one.part + 1].parent]);
      }
      EXPECT_EQ(leaves, expected);
    };
    // Where SCION departs from the recommendation, a script gives the latter's under this name.
    const auto whole = nlohmann::json::parse(test::contents_of(entry.path()));
    const auto script = whole.value("legacySemantics", whole);
    expect_leaves(script["initialConfiguration"]);
    for (const auto& step : script["events"]) {
      test::take(walker, step["event"]["name"].get<std::string>());
      expect_leaves(step["nextConfiguration"]);
    }
    ++scripts;
  }
  EXPECT_EQ(scripts, 30);
}

}  // namespace
}  // namespace trawl
