#include "engine/testing/conformance/test_reader.hpp"

#include <algorithm>
#include <utility>

namespace trawl {

ArrowPicker::ArrowPicker(TransitionSystem& system, const Suite& suite)
    : system_(system),
      suite_(suite),
      inputs_(suite.inputs().size(), kNoText),
      outputs_(suite.outputs().size(), kNoText) {}

TextId ArrowPicker::input_of(const SuiteStep& step) {
  TextId& known = inputs_[step.input];
  return known != kNoText ? known : known = system_.input_id(suite_.inputs()[step.input]);
}

TextId ArrowPicker::output_of(const SuiteStep& step) {
  TextId& known = outputs_[step.output];
  return known != kNoText ? known : known = system_.output_id(suite_.outputs()[step.output]);
}

// Keeps the arrows that fit, unless none does.
template <class Fits>
bool ArrowPicker::narrow(const Fits& fits) {
  if (std::ranges::none_of(picked_, fits)) return false;
  if (picked_.size() > 1) std::erase_if(picked_, [&](const Arrow* arrow) { return !fits(arrow); });
  return true;
}

// A test may leave open a bit that the model gives, or expect one that the model leaves open.
bool ArrowPicker::narrow_by_output(const SuiteStep& step) {
  const TextId output = output_of(step);
  const auto overlaps = [&](const Arrow* arrow) {
    return cubes_overlap(system_.output_text(arrow->output), suite_.outputs()[step.output]);
  };
  return narrow([&](const Arrow* arrow) { return arrow->output == output; }) ||
         (system_.outputs_are_cubes() && narrow(overlaps));
}

Verdict ArrowPicker::pick(StateId state, const SuiteStep& step,
                          const std::function<bool(const Arrow*)>& on_time) {
  const TextId input = input_of(step);
  picked_.clear();
  // An output may have a value that the system has made up.
  const auto asked = step.output != kNoText && system_.asks()
                         ? system_.asked(state, input, output_of(step))
                         : std::nullopt;
  const bool is_explained = asked && !system_.arrows(*asked).empty();
  for (const Arrow& arrow :
       is_explained ? system_.arrows(*asked) : system_.arrows_for(state, input)) {
    if (arrow.input == input) picked_.push_back(&arrow);
  }
  if (step.model != kNoText) {
    const TextId model = system_.model_id(suite_.models()[step.model]);
    std::erase_if(picked_,
                  [&](const Arrow* arrow) { return system_.model_of_arrow(*arrow) != model; });
  }
  if (step.refused) return picked_.empty() ? Verdict::success : Verdict::not_refused;
  if (picked_.empty()) return Verdict::invalid_event;
  if (on_time && !narrow(on_time)) return Verdict::wrong_time;
  if (step.output != kNoText && !narrow_by_output(step)) return Verdict::wrong_output;
  for (const Arrow* arrow : picked_) system_.target(state, *arrow);
  if (picked_.size() == 1) return Verdict::success;
  if (step.state != kNoText) {
    narrow([&](const Arrow* arrow) {
      return system_.state_name(arrow->target) == suite_.states()[step.state];
    });
  }
  // A step that says what to expect cannot tell arrows with one output and target apart.
  const bool expects = step.output != kNoText || step.state != kNoText;
  const auto is_like_first = [&](const Arrow* arrow) { return *arrow == *picked_[0]; };
  if (!expects || !std::ranges::all_of(picked_, is_like_first))
    return Verdict::non_deterministic_event;
  // Even so, one step runs the edge of only one model.
  const TextId model = system_.model_of_arrow(*picked_[0]);
  std::erase_if(picked_,
                [&](const Arrow* arrow) { return system_.model_of_arrow(*arrow) != model; });
  return Verdict::success;
}

const Reading& MarkedTestReader::as_tested(std::span<const SuiteStep> test) {
  return best_of(test, Pace::patient, Pace::hurried);
}

// Without a refusal, the hurried reading allows all that another does. With one it need not, since
// a belief that is smaller may lack the input altogether.
const Reading& MarkedTestReader::as_generated(std::span<const SuiteStep> test) {
  return std::ranges::any_of(test, &SuiteStep::refused)
             ? best_of(test, Pace::hurried, Pace::patient)
             : best_of(test, Pace::named, Pace::hurried);
}

const Reading& MarkedTestReader::best_of(std::span<const SuiteStep> test, Pace first, Pace second) {
  read(test, first);
  if (!is_failure(reading_.verdict)) return reading_;
  const std::size_t passed = reading_.steps_passed;
  read(test, second);
  if (reading_.steps_passed <= passed) read(test, first);
  return reading_;
}

void MarkedTestReader::read(std::span<const SuiteStep> test, Pace pace) {
  reading_ = {.verdict = Verdict::unknown, .belief = {{automaton_.system().initial()}}};
  if (runs_ != nullptr) runs_->clear();
  for (const SuiteStep& step : test) {
    automaton_.bound_memory(reading_.belief);
    reading_.verdict =
        take(suite_.texts_of(step), &step == test.data(), &step == &test.back(), pace);
    if (is_failure(reading_.verdict)) return;
    std::swap(reading_.belief, next_);
    ++reading_.steps_passed;
  }
}

Verdict MarkedTestReader::take(const TestStep& step, bool first, bool last, Pace pace) {
  next_ = reading_.belief;
  if (first && !is_opening(step)) {
    // A test that checks outputs expects none so far.
    reading_.hurries_at_start =
        listen({.output = step.output ? std::optional("") : std::nullopt}, false, pace);
    reading_.belief = next_;
  }
  const TextId input = automaton_.system().input_id(step.input);
  if (step.refused) {
    reading_.hurries.push_back(false);
    automaton_.after_refusal(next_, input, runs_);
    return next_.empty() ? Verdict::not_refused : Verdict::success;
  }
  if (!first || !is_opening(step)) {
    automaton_.after_input(reading_.belief, input, kNoText, next_, runs_,
                           {automaton_.system().model_id(step.model)});
    if (next_.empty()) return Verdict::invalid_event;
  }
  reading_.hurries.push_back(listen(step, last, pace));
  if (!next_.empty()) return Verdict::success;
  reading_.other_outputs = automaton_.other_outputs(step.output.value_or(""));
  return Verdict::wrong_output;
}

// Takes the next belief through the step's outputs and, unless the tester hurries, through the
// silence after them. Returns whether the tester hurries.
bool MarkedTestReader::listen(const TestStep& step, bool last, Pace pace) {
  const SuspensionAutomaton::Destination named{step.state.value_or(""), further_states_};
  const bool heeds_name = pace == Pace::named && step.state;
  automaton_.after_outputs(next_, step.output, runs_, heeds_name ? &named : nullptr);
  if (pace != Pace::patient && !last) return true;

  const auto is_named = [&](BelievedState one) {
    return automaton_.system().state_name(one.state) == step.state;
  };
  if (pace == Pace::named && (!step.output || (next_.size() == 1 && is_named(next_[0]))))
    return true;
  const auto rests = [&](BelievedState one) { return automaton_.rests(one.state); };
  const auto is_named_and_busy = [&](BelievedState one) {
    return !automaton_.is_silent(one.state) && is_named(one);
  };
  if ((!last || !step.output) && std::ranges::none_of(next_, rests)) return true;
  if (step.state && std::ranges::any_of(next_, is_named_and_busy)) return true;
  automaton_.after_silence(next_);
  return false;
}

}  // namespace trawl
