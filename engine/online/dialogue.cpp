#include "engine/online/dialogue.hpp"

#include <algorithm>

#include "engine/interface/answers.hpp"
#include "engine/interface/responder.hpp"

namespace trawl::online {
namespace {

using Renamings = std::map<std::string, std::string>;

void add_renamings(const Datum& before, const Datum& now, Renamings& out) {
  if (before.is_primitive() && now.is_primitive() && before != now)
    out[datum_text(before)] = datum_text(now);
  if (!before.is_structured() || before.type() != now.type() || before.size() != now.size()) return;
  for (auto one = before.begin(), other = now.begin(); one != before.end(); ++one, ++other)
    add_renamings(*one, *other, out);
}

void rename_in(Datum& value, const Renamings& renamings) {
  if (value.is_structured()) {
    for (Datum& part : value) rename_in(part, renamings);
  } else if (const auto known = renamings.find(datum_text(value)); known != renamings.end()) {
    value = Datum::parse(known->second);
  }
}

// It needs no parsing, since a quote inside a string has a backslash before it.
std::size_t count_events(std::string_view answer) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = answer.find(R"("event":)", at + 1)) != answer.npos;) ++count;
  return count;
}

}  // namespace

const Interface::Clock* Dialogue::real_clock() {
  const std::optional<Interface::Clock>& clock = guide_.responder().interface()->clock;
  return system_ != nullptr && clock && clock->is_real ? &*clock : nullptr;
}

bool Dialogue::has_something_due() {
  return real_clock() != nullptr && std::ranges::any_of(tracker_.belief(), [&](BelievedState one) {
           return guide_.responder().next_due(guide_.graph().packed(one.state)).has_value();
         });
}

void Dialogue::begin_test() {
  was_late_ = is_late_ = false;
  renamings_.clear();
}

void Dialogue::begin_step() {
  was_due_ = has_something_due();
  if (real_clock() != nullptr && !was_due_) system_->forget_lag();
}

void Dialogue::complete(TextId input, Answer& answer) {
  constexpr int kMostLateEvents = 1000;
  std::size_t most = 0;
  for (const Tracker::Choice& choice : tracker_.choices_for(input))
    most = std::max(most, count_events(guide_.graph().texts()[choice.output]));
  const bool may_volunteer = !guide_.responder().interface()->optional.empty();
  const auto may_lack_events = [&] {
    if (answer.kind != Answer::Kind::output) return false;
    const std::string& text = answer.text.value();
    const std::size_t count = count_events(text);
    return (count < most && !may_volunteer) ||
           ((count < most || may_volunteer) && explanation(input, text) == kNoText);
  };
  for (int turns = 0; turns < kMostLateEvents && may_lack_events() && system_->listen(answer);)
    ++turns;
  const Interface::Clock* clock = real_clock();
  is_late_ = clock != nullptr && answer.lag > clock->tolerance;
  was_late_ |= is_late_ && was_due_;
}

void Dialogue::end_step() { was_late_ |= std::exchange(is_late_, false) && has_something_due(); }

std::optional<Duration> Dialogue::lag_to_make_up() {
  const Interface::Clock* clock = real_clock();
  if (clock == nullptr || system_->lag() <= clock->tolerance / 2 || !has_something_due())
    return std::nullopt;
  return system_->lag();
}

TextId Dialogue::explanation(TextId input, std::string_view answer) {
  ModelGraph& graph = guide_.graph();
  const TextId given = graph.output_id(answer);
  for (const BelievedState one : tracker_.belief()) {
    const std::optional<StateId> asked = graph.asked(one.state, input, given);
    if (asked && !graph.arrows(*asked).empty()) return graph.arrows(*asked)[0].output;
  }
  return kNoText;
}

void Dialogue::note_renaming(std::string_view saved_answer, std::string_view answer) {
  if (guide_.responder().makes_up_values())
    add_renamings(answer_in(saved_answer), answer_in(answer), renamings_);
}

TextId Dialogue::renamed(TextId input) {
  Texts& texts = guide_.graph().texts();
  std::optional<Call> call =
      renamings_.empty() ? std::nullopt : guide_.responder().read(texts[input]);
  if (!call || guide_.responder().operations()[call->operation].is_wait) return input;
  rename_in(call->arguments, renamings_);
  return texts.intern(guide_.responder().spell(*call));
}

}  // namespace trawl::online
