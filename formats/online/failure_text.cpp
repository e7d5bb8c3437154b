#include "formats/online/failure_text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace trawl::online {

std::string steps_text(const Suite& test, std::size_t most_steps, std::uint64_t dropped,
                       bool with_last_output) {
  if (test.size() == 0) return {};
  const auto steps = test.test(0);
  const std::size_t first = steps.size() - std::min(steps.size(), most_steps);
  std::string text = first > 0 || dropped > 0 ? "  ...\n" : "";
  for (std::size_t at = first; at < steps.size(); ++at) {
    const TestStep step = test.texts_of(steps[at]);
    text += fmt::format("  {}. {}", dropped + at + 1, step.input.empty() ? "(start)" : step.input);
    if (at + 1 < steps.size() || with_last_output) {
      if (step.refused) text += " is refused";
      if (!step.output.value_or("").empty()) text += fmt::format(" -> {}", *step.output);
    }
    text += '\n';
  }
  return text;
}

std::string failure_text(const TestReport& report, std::size_t most_steps) {
  const std::uint64_t dropped = report.has_start ? 0 : report.steps - report.shrunk.steps();
  return steps_text(report.shrunk, most_steps, dropped, report.verdict == Verdict::violation) +
         "  " + report.message + '\n';
}

}  // namespace trawl::online
