#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/sanitizers.hpp"
#include "tests/tools/cluster/models.hpp"

namespace trawl::test {
namespace {

TEST(Mpi, GivesTheSameCountsOnOneToFourRanks) {
  SKIP_WITHOUT_MPI();
  for (const Arguments& model :
       {kanban_with(4), fixed_model("couriers.pnml"), pump_for(8), fixed_model("lift.scxml")}) {
    const nlohmann::json alone = counts_of(run_trawl(model));
    EXPECT_GT(alone["states"], 500);
    for (const unsigned ranks : {2, 3, 4}) {
      const Outcome outcome = run_on_mpi(ranks, model + Arguments{"--threads", "2"});
      EXPECT_EQ(counts_of(outcome), alone) << model[1] << " on " << ranks;
      EXPECT_EQ(outcome.err, "");
    }
  }
}

TEST(Mpi, RefusesRanksWithDifferentSetupFiles) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const std::string text = contents_of(source_file("data/turnstile.dot"));
  folder.write("a/m.trawl.toml", "seed = 2");
  Arguments command = on_mpi(2, {"explore", folder.write("a/m.dot", text)});
  command[2] = "1";  // and one more rank, in a folder without that file
  command = command +
            Arguments{":", "-n", "1", trawl_program(), "explore", folder.write("b/m.dot", text)};
  expect_error(Process(command).wait(), 2, "rank 1 has read another setup file");
}

TEST(Mpi, FourRanksFinishANetThatOneCannotHold) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  SKIP_WITHOUT_MPI();
  const Arguments capped = kanban_with(6) + Arguments{"--max-memory", "90M", "--threads", "1"};
  expect_error(run_trawl(capped + Arguments{"--engine", "explicit"}), 3, "memory limit of 90 MB");
  const Outcome shared = run_on_mpi(4, capped);
  EXPECT_EQ(counts_of(shared)["states"], 11'261'376);
  const std::vector<double> held = shared.json()["states_by_rank"];
  EXPECT_LE(std::ranges::max(held), 1.3 * 11'261'376 / 4);
}

TEST(Mpi, ResumesWhatOtherRanksSavedWhenTheirMemoryWasFull) {
  SKIP_UNDER_SANITIZERS("their memory counts as trawl's");
  SKIP_WITHOUT_MPI();
  for (const Arguments& model : {kanban_with(6), pump_for(32)}) {
    const Scratch folder;
    const Arguments saving = model + Arguments{"--checkpoint", folder.path(), "--threads", "2"};
    expect_error(run_on_mpi(2, saving + Arguments{"--max-memory", "56M"}), 3,
                 "MB is reached on rank");
    const Outcome resumed = run_on_mpi(3, saving);
    expect_error(resumed, 0, "resuming");
    EXPECT_EQ(counts_of(resumed), counts_of(run_trawl(model)));
  }
}

// Two steps lead to one state, and only the second of them passes through `alarm`.
TEST(Mpi, KnowsWhichStatesAStepPassesThrough) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const std::string chart =
      folder.write("m.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml">
    <state id="idle"><transition event="a" target="busy"/><transition event="b" target="alarm"/></state>
    <state id="alarm"><transition cond="true" target="busy"/></state><state id="busy"/></scxml>)");
  const Outcome found = run_on_mpi(3, {"check", chart, "--ctl", "AG !entered(alarm)", "--json"});
  EXPECT_EQ(found.json()["results"][0]["trace"][0]["input"], "b");
  expect_error(run_on_mpi(3, {"check", chart, "--ctl", "AG !alarm"}), 2, "entered(alarm)");
}

TEST(Mpi, ChecksWithATraceThatReplays) {
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const std::string pump = source_file("data/insulin-pump.cpn"), suite = folder.path("trace.jsonl");
  const Arguments check{"check", pump, "--deadlock", "--json"};
  const Outcome shared = run_on_mpi(3, check + Arguments{"-o", suite});
  EXPECT_EQ(shared.exit, 1);
  EXPECT_EQ(shared.json()["results"][0]["trace"].size(),
            run_trawl(check).json()["results"][0]["trace"].size());
  EXPECT_EQ(run_trawl({"replay", pump, suite, "--json"}).json()["results"][0]["verdict"],
            "SUCCESS");
}

TEST(Mpi, SaysOnceWhatItCannotDo) {
  SKIP_WITHOUT_MPI();
  const Outcome report = run_on_mpi(3, {"report", source_file("data/turnstile.dot")});
  expect_error(report, 2, "does not run distributed");
  EXPECT_EQ(report.out, "");
  expect_error(run_on_mpi(3, {"explore", "absent.pnml"}), 2, "absent.pnml");
}

// Starts a long search, and sends a signal to one rank once the ranks have saved a checkpoint.
Outcome signal_a_rank(int signal) {
  const Scratch folder;
  const Arguments search =
      kanban_with(30) +
      Arguments{"--checkpoint", folder.path(), "--checkpoint-every", "0.05", "--time-limit", "60"};
  Process launcher(Arguments{"env", "TRAWL_RANK_TIMEOUT=3"} + on_mpi(3, search));
  for (int waited = 0; waited < 6000 && !std::filesystem::exists(folder.path("trawl-manifest"));
       ++waited) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", launcher.id()));
  pid_t rank = 0;
  if (children >> rank >> rank) kill(rank, signal);
  return launcher.wait();
}

TEST(Mpi, EndsWithAnErrorWhenARankDiesOrHangs) {
  SKIP_WITHOUT_MPI();
  const Outcome killed = signal_a_rank(SIGKILL), hung = signal_a_rank(SIGSTOP);
  expect_error(killed, 128 + SIGKILL, "exited on signal 9");
  expect_error(hung, 3, "rank 1 is lost");
  EXPECT_EQ(killed.out + hung.out, "");
}

TEST(Mpi, ExitsWith4WhenARankCrashes) {
  SKIP_WITHOUT_MPI();
  SKIP_UNDER_SANITIZERS("they report fatal signals themselves");
  expect_error(signal_a_rank(SIGSEGV), 4, "a fault in trawl itself");
}

TEST(Mpi, StopsAllRanksWhenOneIsAskedTo) {
  SKIP_WITHOUT_MPI();
  const Outcome outcome = signal_a_rank(SIGTERM);
  expect_error(outcome, 3, "interrupted");
  EXPECT_EQ(outcome.json()["complete"], false);
}

}  // namespace
}  // namespace trawl::test
