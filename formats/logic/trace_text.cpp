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

std::string answer_text(const Question& question, const Answer& answer, std::string_view within) {
  std::string verdict = answer.bound ? fmt::to_string(*answer.bound) : "not known";
  if (answer.holds) verdict = *answer.holds ? "holds" : "fails";
  if (answer.holds && question.name == deadlock_question().name &&
      question.formula.nodes().back().temporal) {
    verdict = *answer.holds ? "none" : "found";
  }
  if (!answer.exact)
    verdict += fmt::format("{} within {}", answer.known() ? "" : "; no witness", within);
  if (!answer.method.empty()) verdict += "\n  " + answer.method;
  return fmt::format("{}: {}\n{}", question.name, verdict,
                     answer.trace ? trace_text(*answer.trace) : "");
}

std::string contest_line(const Question& question, const Answer& answer) {
  std::string verdict = answer.bound ? fmt::to_string(*answer.bound) : "CANNOT_COMPUTE";
  if (answer.holds) verdict = *answer.holds ? "TRUE" : "FALSE";
  if (!answer.exact) verdict = "CANNOT_COMPUTE";  // the contest asks about the whole net
  return fmt::format("FORMULA {} {}\n", question.name, verdict);
}

void add_as_test(std::string_view name, const Trace& trace, const Step& start, TestSink& sink) {
  if (trace.moves.empty()) return;
  begin_model_test(sink, name, start.output);
  for (const Trace::Move& move : trace.moves)
    sink.add_step(
        {.input = move.input, .output = move.output, .state = move.state, .model = move.model});
  sink.end_test();
}

}  // namespace trawl
