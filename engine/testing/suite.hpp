#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/support/texts.hpp"
#include "engine/testing/test_sink.hpp"

namespace trawl {

// A TestStep whose texts are numbered by its suite. kNoText stands for what is absent.
struct SuiteStep {
  TextId input = kNoText, output = kNoText, state = kNoText;
  bool refused = false;
  TextId model = kNoText;
};

// Tests held in memory. Each starts in the initial state.
class Suite final : public TestSink {
 public:
  void begin_test(std::string_view name) override;
  void add_step(const TestStep& step) override;
  void end_test() override;
  void add_start_output(std::string_view output) override;
  void note_marks(const Marks& marks) override { marks_.insert(marks); }
  void note_restrictions(std::string_view text) override { restrictions_.emplace(text); }

  std::size_t size() const { return names_.size(); }
  std::uint64_t steps() const { return steps_.size(); }
  // The steps, and one reset for each test.
  std::uint64_t cost() const { return steps() + size(); }

  const std::string& name(std::size_t test) const { return names_[test]; }
  std::span<const SuiteStep> test(std::size_t test) const {
    return {steps_.data() + starts_[test], steps_.data() + starts_[test + 1]};
  }
  std::optional<std::string_view> start_output(std::size_t test) const;
  bool checks_start() const { return !start_outputs_.empty(); }
  const Texts& inputs() const { return inputs_; }
  const Texts& outputs() const { return outputs_; }
  const Texts& states() const { return states_; }
  const Texts& models() const { return models_; }
  TestStep texts_of(const SuiteStep& step) const;
  // The same, with the wait before it.
  TestStep step_of(std::size_t test, std::size_t number) const;
  // Waits are kept apart from the steps, since most suites have none.
  bool has_waits() const { return !waits_.empty(); }
  std::optional<Duration> wait(std::size_t test, std::size_t step) const {
    return starts_[test] + step < waits_.size() ? waits_[starts_[test] + step] : std::nullopt;
  }
  // By step, through all tests.
  void set_waits(std::vector<std::optional<Duration>> waits) { waits_ = std::move(waits); }
  // Those that its file stores. A file that was joined from several may have more than one.
  const std::set<Marks>& marks() const { return marks_; }
  const std::set<std::string>& restrictions() const { return restrictions_; }

  // It has just the marks and the restrictions.
  Suite without_tests() const;
  void send(std::size_t test, TestSink& sink) const;
  void send_all(TestSink& sink) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::size_t> starts_{0};
  std::vector<SuiteStep> steps_;
  std::vector<TextId> start_outputs_;           // by test, up to the last that has one
  std::vector<std::optional<Duration>> waits_;  // by step, up to the last that has one
  Texts inputs_, outputs_, states_, models_;
  std::set<Marks> marks_;
  std::set<std::string> restrictions_;
};

}  // namespace trawl
