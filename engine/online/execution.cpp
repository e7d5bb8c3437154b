#include "engine/online/execution.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

namespace trawl::online {
namespace {

bool is_broken(const Answer& answer) {
  return answer.kind == Answer::Kind::fault || answer.kind == Answer::Kind::timeout;
}

std::string quoted_output(std::string_view output) {
  constexpr std::size_t kLongest = 1000;
  if (output.empty()) return "no output";
  return fmt::format("'{}{}'", output.substr(0, kLongest), output.size() > kLongest ? "..." : "");
}

std::string wrong_start(std::string_view given, std::string_view modelled) {
  return fmt::format("at the start the system gives {}, and the model {}", quoted_output(given),
                     quoted_output(modelled));
}

}  // namespace

Execution::Execution(Guide& guide, System* system, Watchlist* watchlist, Random& random)
    : model_(guide.model()),
      system_(system),
      random_(random),
      shown_(guide),
      watchlist_(watchlist),
      watch_(watchlist != nullptr && !watchlist->monitors().empty()
                 ? std::make_unique<Watch>(*watchlist, guide, shown_)
                 : nullptr),
      tracker_(model_, watch_ ? static_cast<RunRecorder*>(watch_.get()) : &shown_) {}

// A step that the model does not allow has failed already, and no run explains it.
bool Execution::watched(bool can_go_on) {
  if (!watch_ || watch_->violated().empty() || is_failure(result_.verdict)) return can_go_on;
  result_.violated = watch_->violated();
  std::string ids;
  for (const std::uint32_t entry : result_.violated)
    ids += fmt::format("{}'{}'", ids.empty() ? "" : " and ", watchlist_->id(entry));
  return stop(Verdict::violation, "the model allows this run, but it violates " + ids);
}

void Execution::end() {
  if (watch_) watchlist_->add_test(watch_->take_counts(), result_.violated);
}

bool Execution::reset(std::span<const HistoryStep> prepared, Outputs outputs) {
  result_ = {};
  on_course_ = outputs == Outputs::expected;
  Answer answer = system_ != nullptr ? system_->reset() : Answer{};
  heeds_models_ = system_ == nullptr || answer.heeds_models;
  if (is_broken(answer)) return fail_adapter(answer);
  if (answer.kind == Answer::Kind::refusal) {
    return stop(Verdict::refused, "the system refuses to reset: " + answer.text.value_or(""));
  }
  if (!graph_.marked()) return tracker_.open({}) && judge_start(answer);
  const bool has_opening = !prepared.empty() && prepared[0].input == kNoText;
  HistoryStep opening = has_opening ? prepared[0] : HistoryStep();
  // A test that checks outputs, and lists none before its first input, expects none there.
  if (on_course_ && !has_opening && !prepared.empty() && prepared[0].output != kNoText) {
    opening.output = graph_.texts().intern("");
  }
  return open(opening, std::move(answer));
}

// The start's output is checked only if the system tells it. A net and a Mealy machine have no
// notion of one.
bool Execution::judge_start(const Answer& answer) {
  const Outline& outline = graph_.model()->outline();
  const std::string& expected = outline.start.output;
  const bool has_notion = !expected.empty() || (outline.notes_entered && !outline.is_flat());
  if (!has_notion || !answer.text || *answer.text == expected) return true;
  return stop(Verdict::wrong_output, wrong_start(*answer.text, expected));
}

bool Execution::expect_at_start(std::optional<std::string_view> output) {
  const std::string& modelled = graph_.model()->outline().start.output;
  if (!output || *output == modelled) return true;
  result_ = {};
  return stop(Verdict::wrong_output,
              fmt::format("at the start the test expects {}, and the model gives {}",
                          quoted_output(*output), quoted_output(modelled)));
}

// Judges the outputs that precede all inputs. They are checked only if the system lists them.
bool Execution::open(const HistoryStep& prepared, Answer answer) {
  Texts& texts = graph_.texts();
  const auto predicted = model_.automaton.draw_answer(graph_.initial(), random_);
  const bool expects = prepared.output != kNoText;
  if (system_ == nullptr) answer.text = expects ? texts[prepared.output] : predicted.outputs;
  const bool differs = expects && answer.text && answer.text != texts[prepared.output];
  const bool hurried =
      (prepared.hurried && !differs) || (predicted.hurried && answer.text == predicted.outputs);
  if (!tracker_.open({answer.text, hurried})) {
    result_.trace.push_back({kNoText, texts.intern(predicted.outputs)});
    return stop(Verdict::wrong_output, wrong_start(answer.text.value_or(""), predicted.outputs));
  }
  if (hurried || !answer.text.value_or(predicted.outputs).empty()) {
    result_.trace.push_back(
        {kNoText, answer.text ? texts.intern(*answer.text) : kNoText, false, hurried});
  }
  if (differs && on_course_ && prepared.hurried) return answer_first();
  const bool may_differ = !expects && answer.text && !model_.automaton.is_stable(graph_.initial());
  if (differs || may_differ) on_course_ = false;
  return true;
}

bool Execution::take_prepared(const HistoryStep& step) {
  if (step.input == kNoText) return true;  // begin() has dealt with the opening
  const Tracker::Choice* choice = choice_for(step);
  if (!on_course_ && step.refused == (choice != nullptr)) {
    return stop(Verdict::inconclusive, "the system took another way that the model allows");
  }
  if (choice != nullptr && !step.refused) return give(*choice, step);
  note_place();
  if (step.refused) return give_refused(step.input);
  record({step.input, step.output});
  return stop(Verdict::invalid_event, "the model does not allow this input");
}

// A step that names no model means an edge that has its output, if there is one.
const Tracker::Choice* Execution::choice_for(const HistoryStep& step) {
  const Tracker::Choice* first = tracker_.choice_for(step.input, step.model);
  if (first == nullptr || step.model != kNoText ||
      graph_.model_of_label(first->move.label) == kNoText)
    return first;
  for (const Tracker::Choice& choice : tracker_.choices()) {
    if (choice.input == step.input && choice.output == step.output) return &choice;
  }
  return first;
}

bool Execution::give(Tracker::Choice choice, const HistoryStep& prepared) {
  Texts& texts = graph_.texts();
  const TextId input = choice.input;
  const MeantModel to{graph_.model_of_label(choice.move.label), heeds_models_};
  if (system_ != nullptr && to.model == kNoText) system_->send(texts[input]);
  if (system_ != nullptr && to.model != kNoText)
    system_->send_to(graph_.model_name(to.model), texts[input]);

  // While the system is busy, the model goes ahead with the likeliest answer.
  note_place();
  const bool expects = prepared.output != kNoText;
  const auto predicted = tracker_.draw_answer(choice, random_);
  const bool prepared_fits =
      expects && tracker_.rehearse(input, {texts[prepared.output], prepared.hurried}, to);
  HistoryStep likely =
      prepared_fits ? prepared
                    : HistoryStep{input, texts.intern(predicted.outputs), false, predicted.hurried};
  const bool rehearsed =
      prepared_fits || tracker_.rehearse(input, {predicted.outputs, predicted.hurried}, to);
  Answer answer{.text = texts[likely.output]};
  if (system_ != nullptr) {
    if (rehearsed) tracker_.list_rehearsed_choices();
    answer = system_->receive();
  }

  if (answer.kind == Answer::Kind::refusal && tracker_.refuse(input)) {
    on_course_ = false;
    record({.input = input, .refused = true});
    return true;
  }
  if (answer.kind != Answer::Kind::output) return fail_output(choice, answer);
  const std::string_view output = answer.text ? std::string_view(*answer.text) : "";
  const bool is_expected = expects && graph_.allows_output(texts[prepared.output], output);
  if (on_course_ && expects && !prepared_fits && !is_expected) {
    record({input, prepared.output});
    return stop(Verdict::wrong_output,
                fmt::format("the test expects {}, which the model does not allow; the system "
                            "gives {}",
                            quoted_output(texts[prepared.output]), quoted_output(output)));
  }
  const bool was_on_course = on_course_, is_likely = output == texts[likely.output];
  if (on_course_) on_course_ = expects ? is_expected : !has_other_answers(choice);
  if (rehearsed && is_likely) {
    tracker_.commit();
    const bool as_meant =
        to.heeded || (output == predicted.outputs && tracker_.belief().size() == 1);
    likely.model = as_meant ? to.model : kNoText;
    record(likely);
    return true;
  }
  // A recorded test must not insist on a bit that the model leaves open.
  const bool keeps_cube = graph_.outputs_are_cubes() && !has_other_answers(choice);
  const bool waits = tracker_.follow(input, {output}, to);
  if (!waits && (expects || !prepared.hurried || !tracker_.follow(input, {output, true}, to))) {
    return fail_output(choice, answer);
  }
  record({input, keeps_cube ? choice.output : texts.intern(output), false, !waits, 0,
          to.heeded ? to.model : kNoText});
  return was_on_course && expects && prepared.hurried ? answer_first() : true;
}

bool Execution::answer_first() {
  return stop(Verdict::inconclusive,
              "the system answered before the test could give its next input");
}

void Execution::note_place() {
  place_ = 0;
  for (const BelievedState one : tracker_.belief()) place_ += graph_.fingerprint(one.state);
}

void Execution::record(HistoryStep step) {
  constexpr std::size_t kPointsWorthDropping = 64;
  step.place = place_;
  result_.trace.push_back(step);
  if (shown_.points() > kPointsWorthDropping + 2 * tracker_.belief().size())
    shown_.keep_only(tracker_.edit_belief());
}

bool Execution::give_refused(TextId input) {
  record({.input = input, .refused = true});
  if (system_ == nullptr) {
    return tracker_.refuse(input) || stop(Verdict::not_refused, "the model allows this input");
  }
  system_->send(graph_.texts()[input]);
  const Answer answer = system_->receive();
  if (is_broken(answer)) return fail_adapter(answer);
  if (answer.kind == Answer::Kind::refusal) {
    return tracker_.refuse(input) ||
           stop(Verdict::refused,
                "the system refuses as the test expects, but the model must take this input");
  }
  // The answers so far may leave a state that refuses the input, and one that takes it.
  const std::string output = answer.text.value_or("");
  if (tracker_.rehearse(input, {output}) && tracker_.refuse(input)) {
    return stop(Verdict::inconclusive, "the system took another way that the model allows");
  }
  return stop(Verdict::not_refused,
              "the system must refuse this input, but gives " + quoted_output(output));
}

// With marks it would take a search to know, so it assumes that there are.
bool Execution::has_other_answers(const Tracker::Choice& choice) {
  return graph_.marked() || std::ranges::any_of(tracker_.choices(), [&](const auto& other) {
           return other.input == choice.input && other.output != choice.output;
         });
}

bool Execution::fail_output(const Tracker::Choice& choice, const Answer& answer) {
  constexpr std::size_t kMostListed = 5, kMarkedSamples = 8;
  const TextId model = graph_.model_of_label(choice.move.label);
  std::set<std::string> allowed;
  for (const Tracker::Choice& other : tracker_.choices()) {
    if (other.input != choice.input || graph_.model_of_label(other.move.label) != model) continue;
    for (std::size_t n = graph_.marked() ? kMarkedSamples : 1; n > 0; --n) {
      if (allowed.size() == kMostListed) break;
      allowed.insert(tracker_.draw_answer(other, random_).outputs);
    }
  }
  record(
      {.input = choice.input, .output = graph_.texts().intern(*allowed.begin()), .model = model});
  if (is_broken(answer)) return fail_adapter(answer);

  std::string expected;
  for (const std::string& output : allowed) {
    expected += (expected.empty() ? "" : " or ") + quoted_output(output);
  }
  const std::string text = answer.text.value_or("");
  if (answer.kind == Answer::Kind::refusal) {
    return stop(Verdict::refused,
                fmt::format("the system refuses ({}), and the model gives {}", text, expected));
  }
  return stop(Verdict::wrong_output,
              fmt::format("the system gives {}, and the model {}", quoted_output(text), expected));
}

bool Execution::fail_adapter(const Answer& answer) {
  return stop(answer.kind == Answer::Kind::timeout ? Verdict::timeout : Verdict::adapter_fault,
              answer.text.value_or(""));
}

bool Execution::stop(Verdict verdict, std::string message) {
  result_.verdict = verdict;
  result_.message = std::move(message);
  return false;
}

}  // namespace trawl::online
