#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/conformance/trail.hpp"
#include "engine/testing/conformance/verdict.hpp"
#include "engine/testing/suite.hpp"

namespace trawl {

// What became of one test.
struct TestRun {
  Verdict verdict = Verdict::success;
  std::size_t steps_passed = 0;
  std::string state;   // where it stopped
  std::string output;  // what the model gives, after a wrong one
  // The model's steps that it took, each as a position among the edges of its state.
  std::vector<std::uint32_t> choices;
  std::vector<Branch> branches;  // of Explanations::all
  bool wrong_at_start = false;   // the wrong output is the start's, and no step was tried
  bool crosses_cut = false;      // it leaves the restriction, and the choices end there
  // Of explain_refusals(): the cause if it is known, and the inputs that are possible there.
  std::string why = {};
  std::vector<std::string> possible = {};

  bool failed() const { return is_failure(verdict); }
};

// The step at which the test failed. For the start, it has just the output that the test expects.
inline TestStep failed_step(const Suite& suite, std::size_t test, const TestRun& run) {
  return run.wrong_at_start ? TestStep{.output = suite.start_output(test)}
                            : suite.texts_of(suite.test(test)[run.steps_passed]);
}

struct Replayed {
  std::vector<TestRun> runs;
  std::vector<std::uint32_t> fired;  // transitions, with repeats
  ModelPtr model = {};               // whose edges the runs' choices count
};

// With marks, several runs of the model can explain the steps that passed. Coverage needs them all.
// With `none` a run has no choices, and so the model need not list the suite's inputs.
enum class Explanations { one, all, none };

// Runs the tests on the model itself, which may be infinite. Where an input has several edges, the
// step's output and then its state pick one. A model that can only be simulated is run with the
// draws of the job's seed. A test that fails then may only need other draws, so that throws
// NotExplorable. For a restricted model, see restricted_runs.hpp.
Replayed replay(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job,
                Explanations explanations = Explanations::one);

// Adds TestRun::why and `possible` to the first so many runs that end at an input which the model
// does not take.
void explain_refusals(const ModelPtr& model, const Suite& suite, const Roles& roles,
                      std::size_t most, std::vector<TestRun>& runs, Job& job);

// For each of the runs that `wanted` marks: the names of the states that it passes.
std::vector<std::vector<std::string>> paths_of(const ModelPtr& model,
                                               const std::vector<TestRun>& runs,
                                               const std::vector<bool>& wanted, Job& job);

}  // namespace trawl
