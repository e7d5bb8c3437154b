#include "engine/testing/conformance/other_answers.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/interface/interfaced_model.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/conformance/test_reader.hpp"
#include "engine/testing/conformance/tracker.hpp"

namespace trawl {
namespace {

[[noreturn]] void cannot_list_answers(const TestStep& step, std::string_view cause) {
  throw InputError(
      fmt::format("generated source must list every answer to '{}', but {}; write a "
                  ".jsonl suite, and run that on the system",
                  step.input, cause));
}

class TrackedAnswers final : public OtherAnswers {
 public:
  TrackedAnswers(ModelPtr model, Roles roles, JobOptions options)
      : job_(std::move(options), Job::SharingMemory{}),
        model_(std::move(model), std::move(roles), {.sampling_seed = job_.seed(), .asks = true},
               job_),
        tracker_(model_) {}

  void begin_test() override { at_start_ = on_course_ = true; }

  std::vector<Answer> take(const TestStep& step) override {
    if (!on_course_) return {};
    std::set<Answer> answers;
    const Reaction planned{step.output, true};
    if (at_start_ && graph_.marked() && is_opening(step)) {
      for (const std::string& output : answers_from({graph_.initial()}, step))
        answers.insert(output);
      on_course_ = tracker_.open(planned);
    } else {
      if (at_start_) tracker_.open({std::nullopt, true});
      const TextId input = graph_.input_id(step.input);
      answers = answers_to(input, step);
      on_course_ = step.refused ? tracker_.refuse(input) : tracker_.follow(input, planned);
    }
    at_start_ = false;
    if (!on_course_) {
      if (graph_.samples()) cannot_list_answers(step, "the model's draws cannot be listed");
      return {};
    }
    std::erase_if(answers, [&](const Answer& answer) {
      return step.refused ? !answer : answer && (!step.output || answer == step.output);
    });
    return {answers.begin(), answers.end()};
  }

 private:
  // The answers that `trawl run` would accept.
  std::set<Answer> answers_to(TextId input, const TestStep& step) {
    std::set<Answer> answers;
    std::vector<StateId> targets;
    for (const Tracker::Choice& choice : tracker_.choices_for(input)) {
      if (graph_.marked()) {
        targets.push_back(tracker_.target(choice));
      } else {
        answers.insert(graph_.texts()[choice.output]);
      }
    }
    if (tracker_.rehearse_refusal(input)) answers.insert(std::nullopt);
    for (const std::string& output : answers_from(targets, step)) answers.insert(output);
    return answers;
  }

  // With marks: all that the model can have said when it comes to rest.
  std::set<std::string> answers_from(const std::vector<StateId>& states, const TestStep& step) {
    constexpr std::size_t kMostOutputs = 2000;
    std::set<std::string> beginnings, answers;
    std::set<std::pair<StateId, const std::string*>> met;
    std::vector<std::pair<StateId, const std::string*>> open;
    const auto meet = [&](StateId state, const std::string& said) {
      const auto [point, is_new] = met.emplace(state, &*beginnings.insert(said).first);
      if (is_new) open.push_back(*point);
      if (beginnings.size() > kMostOutputs || met.size() > SuspensionAutomaton::kMostStates)
        cannot_list_answers(step, "the model has too many ways to answer");
    };
    for (const StateId state : states) meet(state, "");
    while (!open.empty()) {
      const auto [state, said] = open.back();
      open.pop_back();
      if (model_.automaton.rests(state)) answers.insert(*said);
      for (const Arrow& arrow : graph_.arrows(state)) {
        if (arrow.is_input()) continue;
        std::string then = *said;
        if (arrow.is_output()) Roles::append_output(then, graph_.output_text(arrow.output));
        meet(arrow.target, then);
      }
    }
    return answers;
  }

  Job job_;
  ObservedModel model_;
  ModelGraph& graph_ = model_.graph;
  Tracker tracker_;
  bool at_start_ = true, on_course_ = true;
};

}  // namespace

std::unique_ptr<OtherAnswers> make_other_answers(ModelPtr model, Roles roles, JobOptions options) {
  if (model->outline().is_interfaced &&
      responder_for(judging_model(model), roles)->makes_up_values())
    throw InputError(
        "generated source cannot follow the values that the system makes up; write a .jsonl suite, "
        "and run that on the system");
  options.interrupt = nullptr;
  options.time_limit = 0;
  options.on_progress = nullptr;
  return std::make_unique<TrackedAnswers>(std::move(model), std::move(roles), std::move(options));
}

}  // namespace trawl
