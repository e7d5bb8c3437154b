#include <algorithm>

#include <fmt/core.h>

#include "engine/model/timing.hpp"
#include "engine/testing/conformance/tracker.hpp"
#include "engine/testing/logs/log_follower.hpp"

namespace trawl {
namespace {

// For a model without an interface. A log does not say that its system had come to rest, so with
// marks each input may hurry.
class StepFollower final : public LogFollower {
 public:
  StepFollower(const ModelPtr& model, const Roles& roles, Job& job)
      : timed_(has_timers(model->outline()) && !roles.marked()),
        model_(model, roles,
               {.on_label =
                    [this](const Step& step, LabelId) {
                      if (timed_) timings_.push_back(Timing::from_bytes(step.timing));
                    },
                .asks = true},
               job) {
    Possibility& start = starts.emplace_back(Possibility{model, model->initial_state()});
    if (timed_) start.timers.take(Timing::from_bytes(model->outline().start.timing));
  }

  bool join(LogEntry& entry, const LogEntry& later) override {
    if (!graph_.marked() || entry.refused) return false;
    if (entry.output && later.output) Roles::append_output(*entry.output, *later.output);
    return true;
  }

  Failure follow(Possibilities& now, const LogEntry& entry, bool is_first) override {
    if (entry.time) throw InputError("a log's times need a clock in the model's interface");
    Belief none;
    model_.automaton.bound_memory(none);
    Possibilities next;
    const Failure failure =
        timed_ ? follow_each(now, entry, next) : follow_all(now, entry, is_first, next);
    now = std::move(next);
    return now.empty() ? failure : Failure();
  }

 private:
  StateId state_of(const Possibility& one) {
    const ModelPtr& model = graph_.model();
    return graph_.state_of(one.packing == model ? one.state
                                                : model->adopt(*one.packing, one.state));
  }

  Possibility possibility(StateId state, Zone timers = {}) {
    const StateView words = graph_.packed(state);
    return {graph_.model(), {words.begin(), words.end()}, 0, std::move(timers)};
  }

  static Failure wrong_output(const LogEntry& entry, std::string_view modelled) {
    return {Verdict::wrong_output, fmt::format("the log has '{}', and the model gives '{}'",
                                               entry.output.value_or(""), modelled)};
  }

  static Failure impossible(const LogEntry& entry) {
    return entry.refused ? Failure{Verdict::refused,
                                   "the log has a refusal, and the model must take this input"}
                         : Failure{Verdict::invalid_event, "the model does not allow this input"};
  }

  Failure follow_all(const Possibilities& now, const LogEntry& entry, bool is_first,
                     Possibilities& next) {
    SuspensionAutomaton& automaton = model_.automaton;
    Belief before, after;
    for (const Possibility& one : now) before.push_back({state_of(one)});
    const bool is_opening = graph_.marked() && entry.input.empty() && !entry.refused;
    if (graph_.marked() && is_first && !is_opening)
      automaton.after_outputs(before, std::nullopt, nullptr);
    const TextId input = graph_.input_id(entry.input);
    const MeantModel to{graph_.model_id(entry.model)};
    Failure failure = impossible(entry);
    if (entry.refused) {
      automaton.after_refusal(after = before, input, nullptr);
    } else if (graph_.marked()) {
      is_opening ? void(after = before)
                 : automaton.after_input(before, input, kNoText, after, nullptr, to);
      if (after.empty()) return failure;
      automaton.after_outputs(after, entry.output, nullptr);
      if (after.empty())
        failure = wrong_output(entry, automaton.other_outputs(entry.output.value_or("")));
    } else {
      automaton.after_input(before, input, entry.output ? graph_.output_id(*entry.output) : kNoText,
                            after, nullptr, to);
      for (const BelievedState one : after.empty() ? before : Belief()) {
        for (const Arrow& arrow : graph_.arrows_for(one.state, input)) {
          if (arrow.input == input && entry.output)
            return wrong_output(entry, graph_.output_text(arrow.output));
        }
      }
    }
    for (const BelievedState one : after) next.push_back(possibility(one.state));
    return failure;
  }

  // Each run has timers of its own.
  Failure follow_each(Possibilities& now, const LogEntry& entry, Possibilities& next) {
    const TextId input = graph_.input_id(entry.input);
    Failure failure = impossible(entry);
    const Failure late{Verdict::wrong_time,
                       "at this moment the step is not due, or a timer is due before it"};
    for (Possibility& one : now) {
      if (!entry.wait) one.timers.let_time_pass();
      if (entry.wait && !one.timers.wait(*entry.wait)) {
        failure = late;
        continue;
      }
      const StateId source = state_of(one),
                    asked = graph_.asked(source, input, kNoText).value_or(source);
      bool has_input = false;
      for (const Arrow& arrow : graph_.arrows(asked)) {
        if (arrow.input != input) continue;
        Zone timers = one.timers;
        const bool is_on_time = timers.take(timings_[graph_.label(arrow)]);
        has_input |= is_on_time;
        if (entry.refused) continue;
        if (!is_on_time || (entry.output && graph_.output_text(arrow.output) != *entry.output)) {
          failure = is_on_time ? wrong_output(entry, graph_.output_text(arrow.output)) : late;
        } else if (Possibility made = possibility(graph_.target(asked, arrow), timers);
                   std::ranges::count(next, made) == 0) {
          next.push_back(std::move(made));
        }
      }
      if (entry.refused && !has_input) next.push_back(one);
    }
    return failure;
  }

  bool timed_;
  std::vector<Timing> timings_;  // by label
  ObservedModel model_;
  ModelGraph& graph_ = model_.graph;
};

}  // namespace

std::unique_ptr<LogFollower> follow_steps(const ModelPtr& model, const Roles& roles, Job& job) {
  return std::make_unique<StepFollower>(model, roles, job);
}

}  // namespace trawl
