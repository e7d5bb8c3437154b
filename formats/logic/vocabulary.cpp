#include "formats/logic/vocabulary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <fnmatch.h>

#include "engine/logic/deadlines/timed_graph.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/error.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {

const NameIndex& Vocabulary::parts() {
  const char* noun = outline_.has_places() ? "place" : "state or variable";
  return parts_ ? *parts_ : parts_.emplace(outline_.parts, noun);
}

const NameIndex& Vocabulary::transitions() {
  return transitions_ ? *transitions_ : transitions_.emplace(outline_.transitions, "transition");
}

Quantity Vocabulary::quantity(std::string_view part) {
  const std::uint32_t found = parts().find(part);
  const bool is_variable = outline_.parts[found].kind == Part::Kind::variable;
  return {is_variable ? Quantity::Kind::number : Quantity::Kind::tokens, found};
}

std::vector<Action> Vocabulary::actions(const std::string& text) {
  std::vector<Action> found;
  std::vector<std::uint32_t> named = transitions().matches(text);
  if (named.empty()) {
    for (const std::string& input : outline_.inputs) {
      if (outline_.inputs_carry_data && event_of(input) == text) found.push_back({.input = input});
    }
    if (!found.empty()) return found;
    if (could_be_input(text)) return {{.input = text}};
    try {
      // The index of names has the better message for a mistyped one.
      const bool is_pattern = text.find_first_of("*?[|+(\\,") != text.npos;
      named =
          is_pattern ? transitions_matching(outline_, text) : std::vector{transitions().find(text)};
    } catch (const InputError&) {
      for (const std::string& input : outline_.inputs) {
        if (fnmatch(text.c_str(), input.c_str(), 0) == 0) found.push_back({.input = input});
      }
      if (!found.empty()) return found;
      const std::string close = suggestion(text, outline_.inputs);
      if (close.empty()) throw;
      throw InputError(fmt::format("no transition or input is called '{}'{}", text, close));
    }
  }
  for (const std::uint32_t transition : named) found.push_back({{transition}});
  return found;
}

// Where the outline lists no inputs, a machine's transitions are named after theirs, and a net's
// inputs after their transitions.
bool Vocabulary::could_be_input(const std::string& text) const {
  if (!outline_.inputs.empty()) return std::ranges::count(outline_.inputs, text) != 0;
  if (outline_.inputs_are_free_text()) return !text.empty() && text.find('*') == text.npos;
  return std::ranges::any_of(outline_.transitions, [&](const Transition& transition) {
    if (outline_.inputs_name_transitions()) return text.starts_with(transition.name + " {");
    return transition.name.find(text) != std::string::npos;
  });
}

void Vocabulary::assume(FairnessConstraints fairness) {
  const bool is_empty = fairness.weak.empty() && fairness.strong.empty();
  fairness_ = is_empty ? nullptr : std::make_shared<FairnessConstraints>(std::move(fairness));
}

double read_model_time(std::string_view text, const Outline& outline) {
  if (has_timers(outline)) {
    const std::optional<Duration> duration = duration_of(text);
    if (!duration) throw InputError("a chart's time is a duration such as 500ms, 1.5s or 2h");
    return *number_of<double>(milliseconds_text(*duration));
  }
  // The outline of a net with relative time does not tell that it is timed.
  if (!clock_of(outline) && !outline.has_places()) refuse_deadline_without_time();
  const std::optional<double> time = number_of<double>(text);
  if (!time || !std::isfinite(*time) || *time < 0)
    throw InputError("a net's time is a number that is not negative, and has no unit");
  return *time;
}

}  // namespace trawl
