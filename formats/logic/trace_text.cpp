#include "formats/logic/trace_text.hpp"

#include <fmt/format.h>

namespace trawl {

std::string move_text(const Trace::Move& move) {
  return move.wait.value_or(0) == 0 ? move.input
                                    : move.input + " after " + duration_text(*move.wait);
}

std::string trace_text(const Trace& trace) {
  constexpr std::size_t kStepsAtEachEnd = 100;
  const std::size_t size = trace.moves.size();
  if (size == 0) return fmt::format("  in the initial state: {}\n", trace.initial_state);
  std::string text = fmt::format("  from {}\n", trace.initial_state);
  for (std::size_t i = 0; i < size; ++i) {
    if (i == kStepsAtEachEnd && size > 2 * kStepsAtEachEnd) {
      i = size - kStepsAtEachEnd;
      text += fmt::format("  ... {} more steps; --json gives them all\n", i - kStepsAtEachEnd);
    }
    const Trace::Move& move = trace.moves[i];
    text += fmt::format(
        "  {:>4}. {:<24}  {}\n", i + 1, move_text(move),
        move.changes.empty() ? "no change" : fmt::to_string(fmt::join(move.changes, ", ")));
  }
  text += fmt::format("  to {}\n", trace.moves.back().state);
  if (trace.loop_start)
    text += fmt::format("  and on from step {}, for ever\n", *trace.loop_start + 1);
  return text;
}

}  // namespace trawl
