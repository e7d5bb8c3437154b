#include "engine/logic/trace.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "engine/model/schedule.hpp"

namespace trawl {
namespace {

using Held = std::span<const Holding>;

// Takes the holdings of one part off the front.
Held take_part(Held& held, std::uint32_t part) {
  std::size_t size = 0;
  while (size < held.size() && held[size].part == part) ++size;
  return std::exchange(held, held.subspan(size)).first(size);
}

// The tokens that `a` has beyond `b`.
std::vector<Trace::Tokens> surplus(const Model& model, Held a, Held b) {
  std::unordered_map<ValueId, std::uint64_t> in_b;
  for (const Holding& holding : b) in_b[holding.value] = holding.count;
  std::vector<Trace::Tokens> tokens;
  for (const Holding& holding : a) {
    const std::uint64_t count = in_b[holding.value];
    if (holding.count <= count) continue;
    tokens.push_back({holding.value == kPlainToken ? "" : model.value_text(holding.value),
                      holding.count - count});
  }
  return tokens;
}

std::string describe_change(const Model& model, const Trace::Edit& edit, Held before, Held after) {
  if (edit.kind == Part::Kind::state) return (after.empty() ? "-" : "+") + edit.name;
  const bool plain = (before.empty() ? after : before)[0].value == kPlainToken;
  if (edit.kind == Part::Kind::place && !plain) {
    std::string text = edit.name + ':';
    for (const auto& [value, count] : edit.lost) text += fmt::format(" -{}`{}", count, value);
    for (const auto& [value, count] : edit.gained) text += fmt::format(" +{}`{}", count, value);
    return text;
  }
  const auto text = [&](Held held) -> std::string {
    if (held.empty()) return plain ? "0" : "none";
    return plain ? std::to_string(held[0].count) : model.value_text(held[0].value);
  };
  return fmt::format("{}: {} -> {}", edit.name, text(before), text(after));
}

}  // namespace

TraceBuilder::TraceBuilder(const Model& model)
    : model_(model), timed_(has_timers(model.outline())) {
  if (!clock_of(model.outline())) waiting_time_ = model.waiting_time();
  const std::vector<Word> initial = model.initial_state();
  trace_.initial_state = model.state_name(initial);
  trace_.start = move_to(initial, nullptr);
  trace_.has_edits = true;
}

std::vector<Trace::Edit> TraceBuilder::move_to(StateView state, std::vector<std::string>* changes) {
  state_.assign(state.begin(), state.end());
  const std::vector<Holding> earlier = std::exchange(held_, {});
  model_.contents(state, held_);
  std::vector<Trace::Edit> edits;
  const auto first_part = [](Held held) { return held.empty() ? ~0U : held[0].part; };
  for (Held before = earlier, after = held_; !before.empty() || !after.empty();) {
    const std::uint32_t id = std::min(first_part(before), first_part(after));
    const Held was = take_part(before, id), is = take_part(after, id);
    if (std::ranges::equal(was, is)) continue;
    const Part& part = model_.outline().parts[id];
    const bool is_aside = part.is_partner || part.name == kDeadlinesPart;
    edits.push_back(
        {id, part.name, part.kind, is_aside, surplus(model_, was, is), surplus(model_, is, was)});
    if (changes != nullptr && !is_aside)
      changes->push_back(describe_change(model_, edits.back(), was, is));
  }
  return edits;
}

void TraceBuilder::add(const Step& step, StateView reached) {
  Trace::Move move{step.input, step.output, model_.state_name(reached), {}};
  move.model = model_.outline().model_of(step);
  if (waiting_time_) move.elapsed = waiting_time_(state_);
  move.edits = move_to(reached, &move.changes);
  trace_.moves.push_back(std::move(move));
  if (timed_) shown_.push_back(timings_.size());
  pass_over(step);
}

void TraceBuilder::pass_over(const Step& step) {
  if (timed_) timings_.push_back(Timing::from_bytes(step.timing));
}

Trace TraceBuilder::finish() && {
  if (!timed_) return std::move(trace_);
  const auto waits = schedule(Timing::from_bytes(model_.outline().start.timing), timings_);
  for (std::size_t move = 0; waits && move < shown_.size(); ++move) {
    trace_.moves[move].wait = (*waits)[shown_[move]];
  }
  return std::move(trace_);
}

}  // namespace trawl
