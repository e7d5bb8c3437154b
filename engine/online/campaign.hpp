#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/online/briefing.hpp"
#include "engine/online/execution.hpp"
#include "engine/online/strategy.hpp"

namespace trawl::online {

struct CampaignOptions {
  Roles roles;
  StrategyOptions strategy;

  const Suite* suite = nullptr;  // runs first
  std::uint64_t tests = 100;     // that are generated; may be kUnlimited
  // Generated steps of a test. None: it goes on for as long as it covers more.
  std::optional<std::uint64_t> steps = 100;
  // Each generated test starts with a prefix of one of these, or with a whole one.
  const Suite* preambles = nullptr;
  bool whole_preambles = false;

  // Each of these ends the campaign early.
  std::optional<double> seconds, coverage;
  std::uint64_t max_failures = kUnlimited;

  std::uint64_t shrink_runs = 500;  // for one failure
  unsigned copies = 1;              // of the system, each with a thread and a strategy of its own

  Watchlist* watchlist = nullptr;  // a test fails if it violates one of these requirements

  // Without it the tests are only generated.
  std::function<std::unique_ptr<System>()> start_system;
  std::function<std::unique_ptr<Briefing>()> make_briefing = {};
  // A model keeps every value that it has met, so a long campaign asks for a fresh one at times.
  std::function<ModelPtr()> reload;
};

struct TestReport {
  std::uint64_t number = 0;  // from 0
  std::string name;
  Verdict verdict = Verdict::success;
  std::string message;
  std::uint64_t steps = 0;
  double seconds = 0;
  Suite shrunk;           // after a failure: the one test that shows it
  bool has_start = true;  // false if the test was too long to keep, so that this is only its end
  std::vector<std::string> violated = {};  // the ids of requirements

  bool was_late = false;  // it is inconclusive because a step took longer than a real clock allows
  // Failures with one cause share this key. If the shrunk test is another's, so is the message.
  std::string cause = {};
  // With Reporting::steps.
  Suite ran = {};
  std::string own_message = {}, given = {};  // the latter is the system's answer that failed
  std::vector<std::string> covered = {}, failed = {};  // requirements, by the steps that name them
  std::string version = {};                            // as the system stated it
};

// Where the results go as they come, from one thread at a time.
struct Reporting {
  std::function<void(const TestReport&)> on_test;
  TestSink* all_tests = nullptr;
  // Whether a report has the test's steps. Unless it must have all, a very long test loses some.
  enum class Steps : std::uint8_t { none, most, all } steps = Steps::none;
};

// Any thread may read it during the campaign.
struct Totals {
  std::atomic<std::uint64_t> tests{0}, steps{0}, failed{0}, inconclusive{0};
};

// Throws LimitReached if it is stopped; what has been counted and reported until then stands.
void run_campaign(const ModelPtr& model, const CampaignOptions& options, const Reporting& reporting,
                  Behaviours& behaviours, Totals& totals, Job& job);

}  // namespace trawl::online
