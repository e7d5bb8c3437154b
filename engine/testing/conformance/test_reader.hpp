#pragma once

// Follows the tests of a suite through a transition system. `replay`, `mutate` and `run` all learn
// here what a saved test means, so they cannot disagree on which tests the model allows.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/testing/conformance/suspension_automaton.hpp"
#include "engine/testing/conformance/verdict.hpp"
#include "engine/testing/suite.hpp"

namespace trawl {

// Without marks, a step of a test is one arrow. Where its input has several, the step's output and
// then its state must pick one.
class ArrowPicker {
 public:
  ArrowPicker(TransitionSystem& system, const Suite& suite);

  // `on_time`, if there is one, tells the arrows that can be taken at the step's moment.
  Verdict pick(StateId state, const SuiteStep& step,
               const std::function<bool(const Arrow*)>& on_time = nullptr);
  // After a step that passes: the arrows that fit it, which differ in nothing that a test can see.
  // There are none for a refusal. After a wrong output: the arrows of the input.
  std::span<const Arrow* const> picked() const { return picked_; }
  TextId input_of(const SuiteStep& step);

 private:
  TextId output_of(const SuiteStep& step);
  template <class Fits>
  bool narrow(const Fits& fits);
  bool narrow_by_output(const SuiteStep& step);

  TransitionSystem& system_;
  const Suite& suite_;
  std::vector<TextId> inputs_, outputs_;  // the system's numbers, by the suite's
  std::vector<const Arrow*> picked_;
};

// With marks, a step of a test is an input and the outputs that follow it. A test does not say
// whether its tester then waits for silence, so there are three ways to read it. In each, the last
// step must end in silence, unless it leaves its outputs out or names a state that is not silent.
enum class Pace {
  // The tester waits after each step, unless the model cannot rest there or the step names a state
  // that is not silent. This is how a real system is tested, and it tells most about the system.
  patient,
  // The tester gives each input at once. This allows most.
  hurried,
  // As `hurried`, but a step ends in the state that it names, if it can. This is the run that the
  // test was made from, and is found even among endless internal steps.
  named,
};

struct Reading {
  Verdict verdict = Verdict::success;
  std::size_t steps_passed = 0;
  Belief belief;              // after those steps
  std::string other_outputs;  // after a wrong output: what the model could have said
  // Whether the tester goes on without waiting for silence: by step, and before the first input of
  // a test that has no opening step.
  std::vector<bool> hurries;
  bool hurries_at_start = false;
};

// Whether the first step of a marked test lists the outputs that precede all inputs.
inline bool is_opening(const TestStep& first) { return first.input.empty() && !first.refused; }

class MarkedTestReader {
 public:
  // `further_states` is that of SuspensionAutomaton::Destination.
  MarkedTestReader(SuspensionAutomaton& automaton, const Suite& suite, RunRecorder* runs,
                   std::size_t further_states = 0)
      : automaton_(automaton), suite_(suite), runs_(runs), further_states_(further_states) {}

  // These agree on whether the test passes. A failing test's reading is the one that gets furthest.
  // The result, and what the recorder holds, last until the next call.
  const Reading& as_tested(std::span<const SuiteStep> test);
  const Reading& as_generated(std::span<const SuiteStep> test);

 private:
  const Reading& best_of(std::span<const SuiteStep> test, Pace first, Pace second);
  void read(std::span<const SuiteStep> test, Pace pace);
  Verdict take(const TestStep& step, bool first, bool last, Pace pace);
  bool listen(const TestStep& step, bool last, Pace pace);

  SuspensionAutomaton& automaton_;
  const Suite& suite_;
  RunRecorder* runs_;
  std::size_t further_states_;
  Reading reading_;
  Belief next_;
};

}  // namespace trawl
