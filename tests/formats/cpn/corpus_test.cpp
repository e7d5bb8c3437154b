#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/search/explore.hpp"
#include "formats/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/runs.hpp"

namespace trawl::test {
namespace {

Exploration explored(const ModelPtr& model, const JobOptions& options = {}) {
  Job job(options);
  return explore(model, job);
}

std::string size_text(const Exploration& found) {
  return fmt::format("{}/{}", found.states, found.edges);
}

TEST(ColouredCorpus, CpnFilesHaveTheirPublishedSizesOrRun) {
  SKIP_WITHOUT_CORPUS();
  // A simulator extension, a missing data file or an arc that its author left broken.
  const std::set<std::string> refused{"cpnnet_multiple.cpn",
                                      "cpnnet_orig_single.cpn",
                                      "cpnnet_single.cpn",
                                      "Projeto_LEACH-HOP.cpn",
                                      "iot_trusted_arch_MBT.cpn",
                                      "iot_trusted_arch_com_2produtores.cpn",
                                      "test_cpn4_5.cpn",
                                      "kolejka2.cpn",
                                      "Sai1410__UMLtoCPNparser/model.cpn"};
  for (const Row& row : read_table(corpus() / "cpn/expected.tsv")) {
    SCOPED_TRACE(row.at("file"));
    const std::filesystem::path path = corpus() / "cpn" / row.at("file");
    const auto simulate = [&] {
      const ModelPtr model = load_model(path);
      run_after(model, 20);
    };
    if (!row.at("nodes").empty()) {
      const Exploration found = explored(load_model(path));
      EXPECT_EQ(size_text(found), row.at("nodes") + '/' + row.at("arcs"));
      if (const std::string& dead = row.at("dead_markings"); !dead.empty()) {
        EXPECT_EQ(std::to_string(found.deadlocks), dead);
      }
    } else if (refused.contains(path.filename()) || refused.contains(row.at("file"))) {
      EXPECT_THROW(simulate(), InputError);
    } else if (row.at("uses_random") == "yes") {
      EXPECT_NO_THROW(simulate());
    } else {
      EXPECT_NO_THROW(explored(load_model(path), {.threads = 1, .max_states = 1000}));
    }
  }
}

TEST(ColouredCorpus, ScaledNetsHaveTheirPublishedSizes) {
  SKIP_WITHOUT_CORPUS();
  const auto size_of = [](const char* file, std::map<std::string, std::string> overrides) {
    return size_text(explored(load_model(corpus() / "cpn" / file, {std::move(overrides)})));
  };
  for (const auto& [n, size] : {std::pair{"6", "1459/4872"},
                                {"8", "17497/81664"},
                                {"9", "59050/314946"},
                                {"10", "196831/1181000"}}) {
    EXPECT_EQ(size_of("yanntm__CPNTools/DistributedDataBase.cpn", {{"n", n}}), size);
  }
  for (const auto& [n, size] : {std::pair{"10", "123/680"}, {"15", "1364/11310"}}) {
    EXPECT_EQ(size_of("yanntm__CPNTools/DiningPhilosophers.cpn", {{"n", n}}), size);
  }
  const auto protocol = [&](const char* limit, int packets) {
    const std::string all =
        fmt::format("List.tabulate ({}, fn i => (i + 1, Int.toString i))", packets);
    return size_of("lmkr__cpnbook/7-2LimitProtocol.cpn", {{"Limit", limit}, {"AllPackets", all}});
  };
  EXPECT_EQ(protocol("3", 10), "70131/286746");
  EXPECT_EQ(protocol("5", 5), "269680/1655021");
  EXPECT_EQ(protocol("13", 2), "357957/2737878");
}

TEST(ColouredCorpus, SmallSymmetricNetsHaveTheContestsFigures) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : read_table(corpus() / "pnml/expected.tsv")) {
    if (row.at("kind") != "col" || row.at("class") != "small") continue;
    const Exploration found = explored(load_model(corpus() / "pnml" / row.at("file")));
    EXPECT_EQ(
        fmt::format("{} {} {} {}", size_text(found), found.tokens.in_place,
                    static_cast<std::uint64_t>(found.tokens.per_marking), found.deadlocks > 0),
        fmt::format("{}/{} {} {} {}", row.at("states"), row.at("edges"),
                    row.at("max_token_in_place"), row.at("max_token_per_marking"),
                    row.at("deadlock")))
        << row.at("file");
  }
}

// The sizes come from a separate count, by a program that codes the pump's rules directly.
TEST(ColouredExamples, ThePumpScalesWithItsHours) {
  const auto states = [](const char* hours) {
    return explored(load_model(source_file("data/insulin-pump.cpn"), {{{"hours", hours}}})).states;
  };
  EXPECT_EQ(states("3"), 9942);
  EXPECT_EQ(states("16"), 703630);
}

}  // namespace
}  // namespace trawl::test
