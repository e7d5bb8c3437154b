#include "engine/online/execution.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/responder.hpp"

namespace trawl::online {
namespace {

bool is_broken(const Answer& answer) { return answer.kind >= Answer::Kind::assertion; }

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

Execution::Execution(Guide& guide, System* system, Watchlist* watchlist, Random& random,
                     Briefing* briefing)
    : guide_(guide),
      model_(guide.model()),
      system_(system),
      random_(random),
      shown_(guide),
      watchlist_(watchlist),
      watch_(watchlist != nullptr && !watchlist->monitors().empty()
                 ? std::make_unique<Watch>(*watchlist, guide, shown_)
                 : nullptr),
      tracker_(model_, watch_ ? static_cast<RunRecorder*>(watch_.get()) : &shown_),
      briefing_(briefing) {
  if (graph_.model()->outline().is_interfaced) dialogue_.emplace(guide, tracker_, system);
}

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
  is_loose_ = outputs == Outputs::loose;
  if (dialogue_) dialogue_->begin_test();
  Answer answer = system_ != nullptr ? system_->reset() : Answer{};
  if (!answer.version.empty()) version_ = answer.version;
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
  if (!has_notion || !answer.text || is_allowed(expected, *answer.text)) return true;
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

bool Execution::is_allowed(std::string_view expected, std::string_view output) const {
  return graph_.allows_output(expected, output) ||
         (dialogue_ && !difference(answer_in(expected), answer_in(output)));
}

// Without an interface, a net's input also has the values that it takes from the state.
const Tracker::Choice* Execution::adapted(const HistoryStep& step) {
  if (!graph_.asks() || dialogue_) return nullptr;
  Responder& responder = guide_.responder();
  const std::optional<Call> call = responder.read(graph_.texts()[step.input]);
  for (const BelievedState one : call ? tracker_.belief() : Belief()) {
    const Responses& responses =
        responder.respond(graph_.packed(one.state), responder.with_free_arguments(call.value()),
                          Responder::Detail::steps);
    if (!responses.list.empty())
      return tracker_.choice_for(graph_.input_id(responses.list[0].step.input));
  }
  return nullptr;
}

void Execution::observe_silence() {
  if (!dialogue_ || system_ == nullptr || !guide_.responder().interface()->silence ||
      dialogue_->has_something_due())
    return;
  Responder& responder = guide_.responder();
  const TextId input = graph_.input_id(responder.spell(responder.wait(0)));
  if (result_.trace.empty() || result_.trace.back().input != input) take(HistoryStep{input});
}

bool Execution::take_prepared(HistoryStep step) {
  if (step.input == kNoText) return true;  // begin() has dealt with the opening
  if (dialogue_) step.input = dialogue_->renamed(step.input);
  const Tracker::Choice* choice = choice_for(step);
  if (choice == nullptr && is_loose_ && !step.refused) choice = adapted(step);
  const bool is_unspecified =
      choice == nullptr && graph_.is_unspecified(tracker_.belief()[0].state, step.input);
  if ((!on_course_ && step.refused == (choice != nullptr)) || (is_unspecified && step.refused)) {
    return (is_loose_ && graph_.asks()) ||
           stop(Verdict::inconclusive, "the system took another way that the model allows");
  }
  if (choice != nullptr && !step.refused) return give(*choice, step);
  if (step.refused) return give_refused(step.input);
  note_place();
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

void Execution::send(const Tracker::Choice& choice) {
  if (system_ == nullptr) return;
  if (dialogue_) dialogue_->begin_step();
  const std::string_view input = graph_.texts()[choice.input];
  const bool has_move = choice.move.source != kNoState;
  const std::string_view model =
      has_move ? graph_.model_name(graph_.model_of_label(choice.move.label)) : "";
  if (briefing_ != nullptr && has_move) {
    const StateView packed = graph_.packed(tracker_.target(choice));
    const std::vector<Word> target(packed.begin(), packed.end());
    system_->brief(briefing_->about(graph_.model(),
                                    {model, input, graph_.packed(choice.move.source), target}));
  }
  model.empty() ? system_->send(input) : system_->send_to(model, input);
}

Answer Execution::receive(TextId input) {
  Answer answer = system_->receive();
  if (dialogue_) dialogue_->complete(input, answer);
  return answer;
}

// After the model has taken a step.
bool Execution::finish_step(const Answer& answer) {
  if (dialogue_) dialogue_->end_step();
  if (answer.variables.empty() || briefing_ == nullptr) return true;
  for (BelievedState& one : tracker_.edit_belief()) {
    const StateView packed = graph_.packed(one.state);
    std::vector<Word> state(packed.begin(), packed.end());
    try {
      briefing_->set(graph_.model(), answer.variables, state);
    } catch (const InputError& error) {
      return stop(Verdict::adapter_fault, error.what());
    }
    one.state = graph_.state_of(state);
  }
  return true;
}

bool Execution::give(Tracker::Choice choice, const HistoryStep& prepared) {
  Texts& texts = graph_.texts();
  const TextId input = choice.input;
  const MeantModel to{graph_.model_of_label(choice.move.label), heeds_models_};
  send(choice);

  // While the system is busy, the model goes ahead with the likeliest answer.
  note_place();
  const bool expects = prepared.output != kNoText;
  const auto predicted = tracker_.draw_answer(choice, random_);
  const bool prepared_fits =
      expects && tracker_.rehearse(input, {texts[prepared.output], prepared.hurried}, to);
  HistoryStep likely =
      prepared_fits ? HistoryStep{input, prepared.output, false, prepared.hurried}
                    : HistoryStep{input, texts.intern(predicted.outputs), false, predicted.hurried};
  const bool rehearsed =
      prepared_fits || tracker_.rehearse(input, {predicted.outputs, predicted.hurried}, to);
  Answer answer{.text = texts[likely.output]};
  if (system_ != nullptr) {
    if (rehearsed) tracker_.list_rehearsed_choices();
    answer = receive(input);
  }

  if (answer.kind == Answer::Kind::refusal && tracker_.refuse(input)) {
    on_course_ = false;
    record({.input = input, .refused = true});
    return true;
  }
  if (answer.kind != Answer::Kind::output) return fail_output(choice, answer);
  const std::string_view output = answer.text ? std::string_view(*answer.text) : "";
  const bool is_expected = expects && is_allowed(texts[prepared.output], output);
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
    return finish_step(answer);
  }
  // A recorded test must not insist on a bit that the model leaves open.
  const bool keeps_cube = graph_.outputs_are_cubes() && !has_other_answers(choice);
  const TextId explained = dialogue_ ? dialogue_->explanation(input, output) : kNoText;
  if (explained != kNoText && expects)
    dialogue_->note_renaming(texts[prepared.output], texts[explained]);
  const bool waits = tracker_.follow(input, {output}, to);
  if (!waits && (expects || !prepared.hurried || !tracker_.follow(input, {output, true}, to))) {
    return fail_output(choice, answer);
  }
  const TextId recorded = keeps_cube             ? choice.output
                          : explained != kNoText ? explained
                                                 : texts.intern(output);
  record({input, recorded, false, !waits, 0, to.heeded ? to.model : kNoText});
  return was_on_course && expects && prepared.hurried ? answer_first() : finish_step(answer);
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
  note_place();
  record({.input = input, .refused = true});
  if (system_ == nullptr) {
    return tracker_.refuse(input) || stop(Verdict::not_refused, "the model allows this input");
  }
  send({{}, input, kNoText});
  const Answer answer = receive(input);
  result_.given = answer.text.value_or("");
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
  return graph_.marked() ||
         std::ranges::any_of(tracker_.choices_for(choice.input),
                             [&](const auto& other) { return other.output != choice.output; });
}

// Of several answers that the model allows, it takes one that differs late: in the state rather
// than in the events, and in those rather than in the reply.
std::string Execution::describe_mismatch(TextId input, std::string_view output) {
  const Datum given = answer_in(output);
  std::optional<Mismatch> latest;
  const auto rank = [](const Mismatch& one) { return std::string_view("oes").find(one.field[0]); };
  std::set<TextId> answers;
  for (const Tracker::Choice& choice : tracker_.choices_for(input)) {
    const Datum modelled = answer_in(graph_.texts()[choice.output]);
    const std::optional<Mismatch> own = difference(modelled, given);
    answers.insert(choice.output);
    if (!own || (latest && rank(*own) <= rank(*latest))) continue;
    latest = own;
    result_.field = own->field.substr(0, own->field.find('['));
    if (result_.field == "events") result_.field += ' ' + first_other_event(modelled, given);
    result_.trace.back().output = choice.output;
  }
  if (!latest) return "the model does not allow the answer " + quoted_output(output);
  return fmt::format(
      "{}: the system gives {}, and the model {}{}", latest->field, latest->given, latest->modelled,
      answers.size() > 1 ? fmt::format("; nor does any other of its {} answers fit", answers.size())
                         : "");
}

bool Execution::fail_output(const Tracker::Choice& choice, const Answer& answer) {
  constexpr std::size_t kMostListed = 5, kMarkedSamples = 8;
  const TextId model = graph_.model_of_label(choice.move.label);
  std::set<std::string> allowed;
  for (const Tracker::Choice& other : tracker_.choices_for(choice.input)) {
    if (graph_.model_of_label(other.move.label) != model) continue;
    for (std::size_t n = graph_.marked() ? kMarkedSamples : 1; n > 0; --n) {
      if (allowed.size() == kMostListed) break;
      allowed.insert(tracker_.draw_answer(other, random_).outputs);
    }
  }
  record(
      {.input = choice.input, .output = graph_.texts().intern(*allowed.begin()), .model = model});
  result_.given = answer.text.value_or("");
  result_.behaviours = guide_[choice.move.label].behaviours;
  result_.transitions = result_.behaviours;
  std::erase_if(result_.transitions,
                [&](BehaviourId id) { return id >= graph_.model()->outline().transitions.size(); });
  if (is_broken(answer)) return fail_adapter(answer);
  if (dialogue_ && answer.kind == Answer::Kind::output)
    return stop(Verdict::wrong_output, describe_mismatch(choice.input, result_.given));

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
  if (answer.kind == Answer::Kind::assertion)
    return stop(Verdict::assertion_failed, answer.text.value_or(""));
  return stop(answer.kind == Answer::Kind::timeout ? Verdict::timeout : Verdict::adapter_fault,
              answer.text.value_or(""));
}

bool Execution::stop(Verdict verdict, std::string message) {
  if (dialogue_ && dialogue_->was_late() && verdict >= Verdict::wrong_output &&
      verdict <= Verdict::not_refused) {
    verdict = Verdict::inconclusive;
    result_.was_late = true;
    message = "a step took longer than the clock's tolerance, so this cannot be judged: " + message;
  }
  result_.verdict = verdict;
  result_.message = std::move(message);
  return false;
}

}  // namespace trawl::online
