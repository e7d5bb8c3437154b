#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/testing/criterion.hpp"
#include "engine/testing/test_sink.hpp"

namespace trawl {

// Throws the LimitReached of a suite that is over the size limit.
[[noreturn]] void refuse_suite(const std::string& size, const TestOptions& options);

// The last stage of every criterion: names and counts the tests, and enforces the limits.
class TestStream {
 public:
  // Without a sink it only counts.
  TestStream(const Outline& outline, const TestOptions& options, TestSink* sink, Job& job)
      : options_(options),
        start_output_(options.roles.start_output(outline)),
        models_(outline.models),
        sink_(sink),
        job_(job) {}

  void expect_steps(std::uint64_t at_least) const;
  bool wants_states() const { return sink_ != nullptr && sink_->wants_states(); }

  // Counts a test and calls `write`, if there is a sink, for its steps.
  void add(std::uint64_t steps, const std::function<void(TestSink&)>& write);
  // Runs that differ only in what a tester cannot see make one test. So a test is dropped
  // if its steps and `identity` came before. `state_after` names the state after so many steps of
  // the run.
  void add_observed(std::span<const ObservedStep> steps, std::string identity,
                    const std::function<std::string_view(std::size_t)>& state_after);

  std::uint64_t tests() const { return tests_; }
  std::uint64_t steps() const { return steps_; }

 private:
  const TestOptions& options_;
  std::string start_output_;
  std::vector<std::string> models_;
  TestSink* sink_;
  Job& job_;
  std::uint64_t tests_ = 0, steps_ = 0;
  std::set<std::pair<std::uint64_t, std::uint64_t>> fingerprints_;
};

}  // namespace trawl
