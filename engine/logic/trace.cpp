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

// The tokens that `a` has beyond `b`, each after the sign.
std::string surplus(const Model& model, Held a, Held b, char sign) {
  std::unordered_map<ValueId, std::uint64_t> in_b;
  for (const Holding& holding : b) in_b[holding.value] = holding.count;
  std::string text;
  for (const Holding& holding : a) {
    const std::uint64_t count = in_b[holding.value];
    if (holding.count <= count) continue;
    text += fmt::format(" {}{}`{}", sign, holding.count - count, model.value_text(holding.value));
  }
  return text;
}

std::string describe_change(const Model& model, const Part& part, Held before, Held after) {
  if (part.kind == Part::Kind::state) return (after.empty() ? "-" : "+") + part.name;
  const bool plain = (before.empty() ? after : before)[0].value == kPlainToken;
  if (part.kind == Part::Kind::place && !plain) {
    return part.name + ':' + surplus(model, before, after, '-') +
           surplus(model, after, before, '+');
  }
  const auto text = [&](Held held) -> std::string {
    if (held.empty()) return plain ? "0" : "none";
    return plain ? std::to_string(held[0].count) : model.value_text(held[0].value);
  };
  return fmt::format("{}: {} -> {}", part.name, text(before), text(after));
}

}  // namespace

TraceBuilder::TraceBuilder(const Model& model)
    : model_(model), timed_(has_timers(model.outline())) {
  const std::vector<Word> initial = model.initial_state();
  trace_.initial_state = model.state_name(initial);
  model.contents(initial, held_);
}

void TraceBuilder::add(const Step& step, StateView reached) {
  Trace::Move move{step.input, step.output, model_.state_name(reached), {}};
  move.model = model_.outline().model_of(step);
  const std::vector<Holding> earlier = std::exchange(held_, {});
  model_.contents(reached, held_);
  const auto first_part = [](Held held) { return held.empty() ? ~0U : held[0].part; };
  for (Held before = earlier, after = held_; !before.empty() || !after.empty();) {
    const std::uint32_t part = std::min(first_part(before), first_part(after));
    const Held was = take_part(before, part), is = take_part(after, part);
    if (model_.outline().parts[part].is_partner) continue;
    // The waits say more about time than the deadlines do.
    if (std::ranges::equal(was, is) || model_.outline().parts[part].name == kDeadlinesPart)
      continue;
    move.changes.push_back(describe_change(model_, model_.outline().parts[part], was, is));
  }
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
