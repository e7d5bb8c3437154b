#include "engine/model/guesses.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "engine/support/setting.hpp"

namespace trawl {
namespace {

std::vector<std::string> guessed_events(const Outline& outline, Guess::Kind kind) {
  std::vector<std::string> events;
  for (const Guess& guess : outline.guesses) {
    if (guess.kind == kind) events.push_back(guess.event);
  }
  return events;
}

// An option with its value, ready for a shell.
std::string ready_option(Setting setting, const std::string& value) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_.,=-:").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(value, is_plain)) return fmt::format("{} {}", spelled(setting), value);
  std::string quoted;
  for (const char c : value) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return fmt::format("{} '{}'", spelled(setting), quoted);
}

std::string inputs_option(const std::vector<std::string>& events) {
  return ready_option(Setting::overrides, fmt::format("_inputs={}", fmt::join(events, ",")));
}

std::vector<std::string> questions_on_samples(const Outline& outline) {
  std::vector<std::string> questions;
  if (const auto events = guessed_events(outline, Guess::Kind::data); !events.empty()) {
    const bool can_be_listed = !outline.has_places() && !outline.is_interfaced;
    questions.push_back(fmt::format(
        "the data of '{}', of which only some values were tried{}", fmt::join(events, "', '"),
        can_be_listed
            ? ": list the values with " + ready_option(Setting::data, events[0] + "=[...]")
            : ""));
  }
  if (const auto events = guessed_events(outline, Guess::Kind::name); !events.empty()) {
    questions.push_back(
        fmt::format("the names that match '{}', of which only some were tried: list all events "
                    "that come from outside, as in {}",
                    fmt::join(events, "', '"), inputs_option(outline.outside_events)));
  }
  return questions;
}

LimitReached dependence(std::string_view what, const std::vector<std::string>& questions) {
  return {Limit::guess,
          fmt::format("{} may depend on {}", what, fmt::join(questions, "; and on "))};
}

}  // namespace

bool samples_inputs(const Outline& outline) {
  return std::ranges::any_of(outline.guesses,
                             [](const Guess& one) { return one.kind != Guess::Kind::withheld; });
}

std::vector<std::string> withheld_events(const Outline& outline) {
  return guessed_events(outline, Guess::Kind::withheld);
}

bool may_lack_steps(const Model& model, StateView state) {
  if (!model.has_guesses()) return false;
  std::vector<Holding> held;
  model.contents(state, held);
  return std::ranges::any_of(model.outline().guesses, [&](const Guess& guess) {
    return guess.kind != Guess::Kind::withheld &&
           (guess.parts.empty() ||
            std::ranges::find_first_of(held, guess.parts, {}, &Holding::part) != held.end());
  });
}

ModelPtr with_withheld_events(const Model& model) {
  return model.with_inputs(withheld_events(model.outline()));
}

ModelPtr with_samples(const ModelPtr& model, std::vector<std::string> inputs) {
  if (!model->has_guesses() && !model->outline().is_interfaced) return model;
  const std::vector<std::string> withheld = withheld_events(model->outline());
  std::erase_if(inputs, [&](const std::string& input) {
    return std::ranges::count(withheld, event_of(input)) != 0;
  });
  const ModelPtr wider = model->with_inputs(inputs);
  return wider ? wider : model;
}

LimitReached rests_on_guess(const Outline& outline, std::string_view what) {
  std::vector<std::string> questions = questions_on_samples(outline);
  if (const std::vector<std::string> withheld = withheld_events(outline); !withheld.empty()) {
    std::vector<std::string> all = outline.outside_events;
    all.insert(all.end(), withheld.begin(), withheld.end());
    questions.push_back(fmt::format(
        "whether the world sends '{}', which the chart raises itself: give {} if it does not, or "
        "{} if it does",
        fmt::join(withheld, "', '"), inputs_option(outline.outside_events), inputs_option(all)));
  }
  return dependence(what, questions);
}

std::optional<LimitReached> lack_of_inputs(const Outline& outline) {
  // The waits that an interface lists are by definition those that count.
  const auto is_wait = [&](const Guess& one) {
    return outline.is_interfaced && one.event == "wait";
  };
  if (!samples_inputs(outline) || std::ranges::all_of(outline.guesses, is_wait))
    return std::nullopt;
  return dependence("the figures", questions_on_samples(outline));
}

std::string_view event_of(std::string_view input) { return input.substr(0, input.find(' ')); }

std::string_view data_of(std::string_view input) {
  return input.substr(std::min(event_of(input).size() + 1, input.size()));
}

}  // namespace trawl
