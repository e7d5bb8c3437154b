#include "formats/logic/vocabulary.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/deadlines/timed_graph.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/error.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

std::vector<Action> actions_of(const std::vector<std::uint32_t>& transitions) {
  std::vector<Action> actions;
  actions.reserve(transitions.size());
  for (const std::uint32_t transition : transitions) actions.push_back({{transition}});
  return actions;
}

// As a saved graph of a machine does.
bool lacks_list_of_inputs(const Outline& outline) {
  return outline.inputs.empty() && !outline.inputs_name_transitions();
}

}  // namespace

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
  std::vector<Action> all = actions_called(text);
  if (!all.empty()) return all;
  for (const std::string_view view : outer_pieces_of(text)) {
    const std::string piece(view);
    std::vector<Action> more = actions_called(piece);
    if (more.empty()) more = actions_with_binding(piece);
    if (more.empty()) more = actions_matching(piece);
    std::ranges::move(more, std::back_inserter(all));
  }
  if (all.empty()) throw InputError("expected a transition, an input or a pattern");
  return all;
}

std::vector<Action> Vocabulary::actions_called(const std::string& name) {
  std::vector<Action> found = actions_of(transitions().matches(name));
  if (!found.empty() || name.empty()) return found;
  for (const std::string& input : outline_.inputs) {
    if (input == name || (outline_.inputs_carry_data && event_of(input) == name))
      found.push_back({.input = input});
  }
  // Where the outline lists no inputs, a machine's transitions are named after theirs.
  const auto shows_it = [&](const Transition& one) { return one.name.find(name) != name.npos; };
  if (lacks_list_of_inputs(outline_) && std::ranges::any_of(outline_.transitions, shows_it))
    found.push_back({.input = name});
  return found;
}

std::vector<Action> Vocabulary::actions_with_binding(const std::string& text) {
  std::vector<Action> found;
  if (!outline_.inputs_name_transitions() || !text.ends_with('}')) return found;
  // A transition's own name may have a brace.
  for (std::size_t brace = text.find('{'); brace != text.npos && found.empty();
       brace = text.find('{', brace + 1)) {
    for (const std::uint32_t named : transitions().matches(trimmed(text.substr(0, brace))))
      found.push_back({.input = outline_.transitions[named].name + ' ' + text.substr(brace)});
  }
  if (found.empty() && text.find('{') != text.npos)
    transitions().find(trimmed(text.substr(0, text.find('{'))));
  return found;
}

std::vector<Action> Vocabulary::actions_matching(const std::string& pattern) {
  const bool is_name = pattern.find_first_of("*?[|+(\\^$") == pattern.npos;
  const bool may_be_input = lacks_list_of_inputs(outline_) && outline_.inputs_are_free_text();
  if (may_be_input && pattern.find_first_of("*?|^$") == pattern.npos) return {{.input = pattern}};
  try {
    // The index of names has the better message for a mistyped one.
    return actions_of(is_name ? std::vector{transitions().find(pattern)}
                              : transitions_matching(outline_, pattern));
  } catch (const InputError& error) {
    std::vector<Action> found;
    for (std::string& input : inputs_matching(outline_, pattern))
      found.push_back({.input = std::move(input)});
    if (!found.empty()) return found;
    if (lacks_list_of_inputs(outline_) && !is_name) {
      throw InputError(fmt::format(
          "{}; this model does not list its inputs, so give each by its whole name", error.what()));
    }
    // An event that a chart raises for itself is no input, but labels transitions.
    const auto has_label = [label = " -" + pattern + "-> "](const Transition& one) {
      return one.name.find(label) != label.npos;
    };
    if (std::ranges::any_of(outline_.transitions, has_label)) {
      throw InputError(fmt::format(
          "'{0}' is no input; for the transitions that it triggers, write '*-{0}->*'", pattern));
    }
    const std::string close = suggestion(pattern, outline_.inputs);
    if (close.empty()) throw;
    throw InputError(fmt::format("no transition or input is called '{}'{}", pattern, close));
  }
}

void Vocabulary::assume(FairnessConstraints fairness) {
  const bool is_empty = fairness.weak.empty() && fairness.strong.empty();
  fairness_ = is_empty ? nullptr : std::make_shared<FairnessConstraints>(std::move(fairness));
}

double read_model_time(std::string_view text, const Outline& outline) {
  if (has_timers(outline) || outline.is_interfaced) {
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
