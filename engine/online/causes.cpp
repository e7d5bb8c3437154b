#include "engine/online/causes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/interface/responder.hpp"

namespace trawl::online {

std::string_view Causes::operation_of(const HistoryStep& step) {
  return step.input == kNoText ? "" : guide_.operation_in(step.input);
}

std::vector<std::string> Causes::operations_in(const History& trace) {
  std::vector<std::string> operations;
  for (const HistoryStep& step : trace) operations.emplace_back(operation_of(step));
  return operations;
}

std::string Causes::symptom_of(const Result& failure) {
  const Outline& outline = guide_.graph().model()->outline();
  const bool has_operations = outline.is_interfaced || outline.inputs_name_transitions();
  const std::string_view last = failure.trace.empty() ? "" : operation_of(failure.trace.back());
  // A requirement is broken by the run as a whole.
  return fmt::format("{} {} {} {} {}", verdict_name(failure.verdict),
                     fmt::join(failure.violated, ","),
                     failure.verdict == Verdict::violation ? "" : last, failure.field,
                     has_operations ? "" : fmt::to_string(fmt::join(failure.transitions, ",")));
}

// The last step takes those arguments of the other's last that have the same names.
bool Causes::shows_after(const History& earlier, const Result& last) {
  History candidate = earlier;
  HistoryStep step = last.trace.back();
  if (step.input == kNoText || earlier.back().input == kNoText) return false;
  if (guide_.graph().asks()) {
    Texts& texts = guide_.graph().texts();
    std::optional<Call> call = guide_.responder().read(texts[step.input]);
    for (const HistoryStep& before : earlier) {
      const auto other =
          before.input != kNoText ? guide_.responder().read(texts[before.input]) : std::nullopt;
      if (!call || !other || guide_.responder().operations()[other->operation].is_wait) continue;
      for (auto argument = call->arguments.begin(); argument != call->arguments.end(); ++argument)
        *argument = other->arguments.is_object() ? other->arguments.value(argument.key(), *argument)
                                                 : *argument;
    }
    if (call) step.input = texts.intern(guide_.responder().spell(*call));
  }
  candidate.back() = step;
  // A last wait may only be the other test's way to look, and may wipe out what this step looks at.
  for (;; candidate.erase(candidate.end() - 2)) {
    const Result& result = shrinker_.run(candidate);
    if (result.trace.size() == candidate.size() && symptom_of(result) == symptom_of(last))
      return true;
    if (candidate.size() < 3 || !guide_.graph().model()->outline().is_interfaced ||
        operation_of(candidate.end()[-2]) != Interface::kWait)
      return false;
  }
}

bool Causes::has_same_cause(const Result& failure, const Cause& known) {
  constexpr std::size_t kFewestSteps = 3;
  Result other = known.failure;
  other.trace = history_of(known.test, 0, guide_.model());
  const bool is_observed =
      failure.verdict <= Verdict::not_refused && other.verdict <= Verdict::not_refused;
  if (!is_observed || failure.trace.size() < 2 || other.trace.size() < 2) return false;
  std::vector<std::string> few = operations_in(failure.trace), many = operations_in(other.trace);
  if (few.size() > many.size()) std::swap(few, many);
  const bool ends_alike = few.back() == many.back();
  std::ranges::sort(few);
  std::ranges::sort(many);
  if (guide_.graph().model()->outline().is_interfaced && failure.verdict == other.verdict &&
      failure.field == other.field && few.size() >= kFewestSteps &&
      std::ranges::includes(many, few))
    return true;
  // The same step may well have a fault of its own in another state.
  return (!ends_alike || failure.field != other.field) &&
         (shows_after(failure.trace, other) || shows_after(other.trace, failure));
}

const Causes::Cause& Causes::cause_of(Result failure, const std::string& test,
                                      std::exception_ptr& stopped) {
  constexpr int kMostShrinkings = 3;
  constexpr std::size_t kMostCompared = 16;
  const std::string first_symptom = symptom_of(failure);
  if (const auto known = by_symptom_.find(first_symptom); known != by_symptom_.end())
    return causes_[known->second];
  std::size_t number = causes_.size();
  try {
    shrinker_.shrink(failure);
    if (const auto known = by_symptom_.find(symptom_of(failure)); known != by_symptom_.end())
      number = known->second;
    for (std::size_t at = 0;
         number == causes_.size() && at < std::min(number, kMostCompared) && shrinker_.may_run();
         ++at) {
      if (has_same_cause(failure, causes_[at])) number = at;
    }
  } catch (const LimitReached&) {
    stopped = std::current_exception();
  }
  const std::string symptom = symptom_of(failure);
  by_symptom_[symptom] = number;
  // Shrinking may have slipped to another fault, so the first symptom gets further chances.
  if (++shrunk_to_others_[first_symptom] == kMostShrinkings) by_symptom_[first_symptom] = number;
  if (number == causes_.size()) causes_.push_back({symptom});
  Cause& cause = causes_[number];
  if (cause.test.size() > 0 && cause.test.steps() <= failure.trace.size()) return cause;
  retracer_.send(test, failure.trace, true, cause.test = {});
  failure.trace.clear();
  cause.failure = std::move(failure);
  return cause;
}

}  // namespace trawl::online
