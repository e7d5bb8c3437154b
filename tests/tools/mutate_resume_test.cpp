#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include <gmock/gmock.h>

#include "tests/support/ranks.hpp"

namespace trawl::test {
namespace {

using Arguments = std::vector<std::string>;

// A campaign that writes every kind of file.
class WholeCampaign {
 public:
  WholeCampaign(const char* model, const Arguments& options)
      : arguments_{"mutate", source_file(model), scratch_.path("given.jsonl"),
                   "--max-states=2000"} {
    EXPECT_EQ(
        run_trawl({"tests", arguments_[1], "--criterion=transitions", "-o", arguments_[2]}).exit,
        0);
    arguments_.insert(arguments_.end(), options.begin(), options.end());
    for (const auto& [option, file] : kFiles)
      arguments_.insert(arguments_.end(), {option, scratch_.path(file)});
  }

  Arguments with(const Arguments& more) const {
    Arguments all = arguments_;
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
  Arguments saving(const std::string& folder) const {
    return with({"--checkpoint", scratch_.path(folder), "--checkpoint-every=0.002"});
  }

  // The report and the files, which it removes.
  std::string result_of(const Outcome& outcome) const {
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    std::string all = outcome.out;
    for (const auto& [option, file] : kFiles) {
      all += contents_of(scratch_.path(file));
      EXPECT_TRUE(std::filesystem::remove(scratch_.path(file)));
    }
    return all;
  }

 private:
  static constexpr std::pair<const char*, const char*> kFiles[]{
      {"-o", "more.jsonl"}, {"--shrink", "less.jsonl"}, {"--csv", "kills.csv"}};

  Scratch scratch_;
  Arguments arguments_;
};

TEST(MutateOnRanks, GivesTheReportAndFilesOfOneProcess) {
  SKIP_WITHOUT_MPI();
  unsigned ranks = 2;
  for (const char* model :
       {"data/turnstile.dot", "data/cash_machine.json", "data/ecg-monitor.cpn"}) {
    const WholeCampaign campaign(model, {"--sample=150", "--order=2"});
    const std::string alone = campaign.result_of(run_trawl(campaign.with({})));
    EXPECT_EQ(campaign.result_of(run_on_mpi(ranks++, campaign.saving("saved"))), alone) << model;
  }
}

TEST(MutateOnRanks, SaysOnceWhatOnlyTheLeadingRankMeets) {
  SKIP_WITHOUT_MPI();
  const Scratch scratch;
  const Outcome outcome =
      run_on_mpi(3, {"mutate", source_file("data/turnstile.dot"), "-o", scratch.path("s.jsonl"),
                     "--csv", scratch.path("no/k.csv")});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("k.csv"));
  EXPECT_EQ(outcome.err.find("k.csv"), outcome.err.rfind("k.csv"));
}

// Each run gets a little longer than the last, so that one ends.
TEST(MutateResumed, GivesTheSameAfterSignalsAtRandomMoments) {
  const WholeCampaign campaign("data/cash_machine.json", {"--sample=3000", "--order=2"});
  const std::string whole = campaign.result_of(run_trawl(campaign.with({})));
  std::mt19937 random(1);
  for (const int signal : {SIGKILL, SIGTERM}) {
    Outcome outcome{.exit = -1};
    int runs = 0;
    for (double patience = 0.01; outcome.exit != 0; patience *= 1.2) {
      Arguments arguments = campaign.saving("saved" + std::to_string(signal));
      arguments.push_back("--threads=" + std::to_string(1 + ++runs % 3));
      Process process(on_mpi(1, arguments));
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::uniform_real_distribution(0.0, patience)(random)));
      kill(process.id(), signal);
      outcome = process.wait();
      ASSERT_THAT(outcome.exit, testing::AnyOf(0, 3, 128 + signal)) << outcome.err;
    }
    EXPECT_THAT(outcome.err, testing::HasSubstr("resuming"));
    EXPECT_TRUE(campaign.result_of(outcome) == whole) << runs << " runs";
  }
}

TEST(MutateResumed, RefusesTheCheckpointOfOtherWork) {
  const Scratch scratch;
  const auto run = [&](std::string_view suite, const std::string& option) {
    return run_trawl({"mutate", scratch.write("m.dot", "digraph { 1 -> 1 [label=\"a/0\"] }"),
                      scratch.write("s.txt", suite), option, "--checkpoint",
                      scratch.path("saved")});
  };
  ASSERT_EQ(run("a\n", "--threads=1").exit, 0);
  EXPECT_EQ(run("a a\n", "--threads=1").exit, 2);
  for (const char* option : {"--sample=1", "--order=2", "--matrix", "--list=1", "--seed=2",
                             "--operators=omit-arc", "--max-states=9"}) {
    const Outcome outcome = run("a\n", option);
    EXPECT_EQ(outcome.exit, 2) << option;
    EXPECT_THAT(outcome.err, testing::HasSubstr("checkpoint"));
  }
  EXPECT_EQ(run("a\n", "--threads=2").exit, 0);
}

// It was saved in the middle of a pass, and holds rows of an earlier one.
TEST(MutateResumed, FromACheckpointOfVersion1) {
  const Scratch scratch;
  std::filesystem::copy(source_file("tests/tools/campaign-version1"), scratch.path(),
                        std::filesystem::copy_options::recursive);
  Arguments arguments{
      "mutate",   scratch.path("door.dot"), scratch.path("door.txt"), "--order=3", "--matrix",
      "--shrink", scratch.path("less.txt")};
  const Outcome afresh = run_trawl(arguments);
  const std::string less = contents_of(scratch.path("less.txt"));
  arguments.insert(arguments.end(), {"--checkpoint", scratch.path("saved")});
  const Outcome resumed = run_trawl(arguments);
  EXPECT_EQ(resumed.exit, 0);
  EXPECT_THAT(resumed.err, testing::HasSubstr("resuming"));
  EXPECT_EQ(resumed.out, afresh.out);
  EXPECT_EQ(contents_of(scratch.path("less.txt")), less);
}

}  // namespace
}  // namespace trawl::test
