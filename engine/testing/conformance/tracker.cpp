#include "engine/testing/conformance/tracker.hpp"

#include <algorithm>
#include <iterator>

namespace trawl {

std::span<const Tracker::Choice> Tracker::list_choices(Position& position) {
  if (position.listed) return position.choices;
  position.choices.clear();
  for (const BelievedState from : position.belief) {
    for (std::uint32_t choice = 0; const Arrow& arrow : graph_.arrows(from.state)) {
      const Move move{from.state, choice++, graph_.label(arrow)};
      if (arrow.is_input()) position.choices.push_back({move, arrow.input, arrow.output});
    }
  }
  position.listed = true;
  return position.choices;
}

std::span<const Tracker::Choice> Tracker::choices_for(TextId input) {
  for_input_.clear();
  if (!graph_.asks()) {
    std::ranges::copy_if(choices(), std::back_inserter(for_input_),
                         [&](const Choice& one) { return one.input == input; });
    return for_input_;
  }
  for (const BelievedState from : now_.belief) {
    const StateId source = graph_.asked(from.state, input, kNoText).value_or(from.state);
    for (std::uint32_t choice = 0; const Arrow& arrow : graph_.arrows(source)) {
      const Move move{source, choice++, graph_.label(arrow)};
      if (arrow.input == input) for_input_.push_back({move, input, arrow.output});
    }
  }
  return for_input_;
}

const Tracker::Choice* Tracker::choice_for(TextId input, TextId model) {
  const std::span<const Choice> all = choices_for(input);
  const auto found = std::ranges::find_if(all, [&](const Choice& choice) {
    return model == kNoText || graph_.model_of_label(choice.move.label) == model;
  });
  return found == all.end() ? nullptr : &*found;
}

SuspensionAutomaton::DrawnAnswer Tracker::draw_answer(const Choice& choice, Random& random) {
  if (graph_.marked()) return automaton_.draw_answer(target(choice), random);
  return {graph_.texts()[choice.output], target(choice)};
}

void Tracker::begin_step() {
  if (runs_ != nullptr) runs_->begin_step(now_.belief);
}

bool Tracker::listen(const Reaction& reaction) {
  next_.listed = false;
  if (graph_.marked()) automaton_.after_outputs(next_.belief, reaction.output, runs_);
  if (graph_.marked() && !reaction.hurried) automaton_.after_silence(next_.belief);
  return !next_.belief.empty();
}

bool Tracker::open(const Reaction& reaction) {
  if (runs_ != nullptr) runs_->clear();
  next_.belief = edit_belief() = {{graph_.initial()}};
  begin_step();
  if (!listen(reaction)) return false;
  commit();
  return true;
}

bool Tracker::rehearse(TextId input, const Reaction& reaction, MeantModel to) {
  const bool has_own_output = !graph_.marked() && reaction.output;
  const TextId output = has_own_output ? graph_.output_id(*reaction.output) : kNoText;
  // A draw that cannot be listed has one outcome at a time, and the system may have had another.
  constexpr int kMostDraws = 200;
  for (int draws = 1;; ++draws) {
    begin_step();
    automaton_.after_input(now_.belief, input, output, next_.belief, runs_, to);
    if (listen(reaction)) return true;
    if (!graph_.samples() || draws == kMostDraws) return false;
    automaton_.bound_memory(edit_belief());
  }
}

bool Tracker::rehearse_refusal(TextId input) {
  next_.listed = false;
  next_.belief = now_.belief;
  begin_step();
  automaton_.after_refusal(next_.belief, input, runs_);
  return !next_.belief.empty();
}

void Tracker::commit() {
  if (runs_ != nullptr) runs_->end_step(next_.belief);
  std::swap(now_, next_);
  if (automaton_.bound_memory(now_.belief)) now_.listed = false;
}

bool Tracker::follow(TextId input, const Reaction& reaction, MeantModel to) {
  if (!rehearse(input, reaction, to)) return false;
  commit();
  return true;
}

bool Tracker::refuse(TextId input) {
  if (!rehearse_refusal(input)) return false;
  commit();
  return true;
}

}  // namespace trawl
