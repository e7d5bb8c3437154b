#pragma once

#include <optional>
#include <string_view>

#include "engine/model/duration.hpp"
#include "engine/testing/marks.hpp"

namespace trawl {

// One step of a test. What is absent is not checked.
struct TestStep {
  std::string_view input;
  std::optional<std::string_view> output;
  std::optional<std::string_view> state;  // the state reached
  bool refused = false;                   // the step must not be possible
  std::optional<Duration> wait = {};      // since the step before, in a model with timers
  std::string_view model = {};            // of a GraphWalker project, whose edge the input is

  bool operator==(const TestStep&) const = default;
};

// Takes tests a step at a time, so that neither a suite nor one test has to fit in memory. Texts
// are valid only during the call that passes them.
class TestSink {
 public:
  virtual ~TestSink() = default;

  virtual void begin_test(std::string_view name) = 0;
  virtual void add_step(const TestStep& step) = 0;
  virtual void end_test() = 0;

  // What the system must give as it starts, before any input. It comes before the test's steps. A
  // test without it does not check the start.
  virtual void add_start_output(std::string_view /*output*/) {}

  // A reader passes on the marks that a test was made with, at any time.
  virtual void note_marks(const Marks& /*marks*/) {}
  // Likewise the restrictions, as Restrictions::text() gives them.
  virtual void note_restrictions(std::string_view /*text*/) {}

  // Naming states is costly, so a source may leave them out for a sink that drops them.
  virtual bool wants_states() const { return true; }
};

// Begins a test of a model whose start gives this output. Only a start that gives one is written.
inline void begin_model_test(TestSink& sink, std::string_view name, std::string_view start_output) {
  sink.begin_test(name);
  if (!start_output.empty()) sink.add_start_output(start_output);
}

}  // namespace trawl
