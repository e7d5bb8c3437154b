#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/logic/check.hpp"
#include "engine/testing/test_sink.hpp"
#include "formats/logic/trace_view.hpp"

namespace trawl {

// The verdict, then the trace.
// `within` names the restrictions, for an answer that is not exact.
std::string answer_text(const Question& question, const Answer& answer, const TraceView& view,
                        std::string_view within = "");

// Its parts: what follows the verdict on its line, and the lines below it.
std::string within_text(const Answer& answer, std::string_view within);
std::string grounds_text(const Answer& answer, const TraceView& view, bool with_trace);
std::string premises_text(std::span<const std::string> unmet);

// The verdict as the Model Checking Contest writes it: "FORMULA name TRUE".
std::string contest_line(const Question& question, const Answer& answer);

// A trace of no steps makes no test.
void add_as_test(std::string_view name, const Trace& trace, const Step& start, TestSink& sink);

}  // namespace trawl
