#include "engine/testing/conformance/waits.hpp"

#include "engine/model/schedule.hpp"
#include "engine/testing/conformance/test_reader.hpp"

namespace trawl {

bool Stopwatch::wait(std::optional<Duration> wait) {
  if (wait) return now_.wait(*wait);
  now_.let_time_pass();
  return true;
}

WaitFinder::WaitFinder(const ModelPtr& model)
    : graph_(model, {}, {[this](const Step& step, LabelId /*label*/) {
               timings_.push_back(Timing::from_bytes(step.timing));
             }}) {}

std::vector<std::optional<Duration>> WaitFinder::waits_of(const Suite& suite, std::size_t test) {
  const std::span<const SuiteStep> steps = suite.test(test);
  ArrowPicker picker(graph_, suite);
  std::vector<Timing> run;
  StateId state = graph_.initial();
  for (const SuiteStep& step : steps) {
    if (graph_.is_large()) graph_.forget({&state, 1});
    if (is_failure(picker.pick(state, step))) break;
    if (step.refused) continue;
    run.push_back(timings_[graph_.label(*picker.picked()[0])]);
    state = picker.picked()[0]->target;
  }
  const auto found = schedule(Timing::from_bytes(graph_.model()->outline().start.timing), run);
  std::vector<std::optional<Duration>> waits(steps.size());
  for (std::size_t step = 0, taken = 0; found && taken < run.size(); ++step) {
    if (!steps[step].refused) waits[step] = (*found)[taken++];
  }
  return waits;
}

}  // namespace trawl
