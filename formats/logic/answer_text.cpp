#include "formats/logic/answer_text.hpp"

#include <fmt/format.h>

#include "formats/logic/trace_text.hpp"

namespace trawl {

std::string within_text(const Answer& answer, std::string_view within) {
  return answer.exact ? ""
                      : fmt::format("{} within {}", answer.known() ? "" : "; no witness", within);
}

std::string premises_text(std::span<const std::string> unmet) {
  std::string text;
  for (const std::string& premise : unmet)
    text += fmt::format("  its premise is never true: {}\n", premise);
  return text;
}

std::string grounds_text(const Answer& answer, const TraceView& view, bool with_trace) {
  std::string text;
  if (answer.holds == true) {
    text = answer.unmet_premises ? premises_text(*answer.unmet_premises)
                                 : "  it is not known whether its premises are ever true\n";
  }
  if (!answer.method.empty()) text += fmt::format("  {}\n", answer.method);
  if (answer.trace && with_trace) text += trace_text(*answer.trace, view);
  if (answer.standstill) {
    text += "  but time can stand still for ever, which breaks no deadline:\n" +
            trace_text(*answer.standstill, view);
  }
  return text;
}

std::string answer_text(const Question& question, const Answer& answer, const TraceView& view,
                        std::string_view within) {
  std::string verdict = answer.bound ? fmt::to_string(*answer.bound) : "not known";
  if (answer.holds) verdict = *answer.holds ? "holds" : "fails";
  if (answer.holds && question.name == deadlock_question().name &&
      question.formula.nodes().back().temporal) {
    verdict = *answer.holds ? "none" : "found";
  }
  verdict += within_text(answer, within);
  if (answer.unmet_premises && !answer.unmet_premises->empty()) verdict += ", but is vacuous";
  return fmt::format("{}: {}\n{}", question.name, verdict, grounds_text(answer, view, true));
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
  for (const Trace::Move& move : trace.moves) {
    sink.add_step({.input = move.input,
                   .output = move.output,
                   .state = move.state,
                   .wait = move.wait,
                   .model = move.model});
  }
  sink.end_test();
}

}  // namespace trawl
