#include "formats/logic/answer_text.hpp"

#include <fmt/format.h>

#include "formats/logic/trace_text.hpp"

namespace trawl {
namespace {

std::string vacuity_text(const Answer& answer) {
  if (!answer.unmet_premises) return "\n  it is not known whether its premises are ever true";
  std::string text = answer.unmet_premises->empty() ? "" : ", but is vacuous";
  for (const std::string& premise : *answer.unmet_premises)
    text += fmt::format("\n  its premise is never true: {}", premise);
  return text;
}

}  // namespace

std::string answer_text(const Question& question, const Answer& answer, std::string_view within) {
  std::string verdict = answer.bound ? fmt::to_string(*answer.bound) : "not known";
  if (answer.holds) verdict = *answer.holds ? "holds" : "fails";
  if (answer.holds && question.name == deadlock_question().name &&
      question.formula.nodes().back().temporal) {
    verdict = *answer.holds ? "none" : "found";
  }
  if (!answer.exact)
    verdict += fmt::format("{} within {}", answer.known() ? "" : "; no witness", within);
  if (answer.holds == true) verdict += vacuity_text(answer);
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
