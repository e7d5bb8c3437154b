#include "formats/online/failure_text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace trawl::online {

std::string failure_text(const TestReport& report, std::size_t most_steps) {
  const auto steps = report.shrunk.test(0);
  const std::size_t first = steps.size() - std::min(steps.size(), most_steps);
  const std::uint64_t dropped = report.has_start ? 0 : report.steps - steps.size();
  std::string text = first > 0 || !report.has_start ? "  ...\n" : "";
  for (std::size_t at = first; at < steps.size(); ++at) {
    const TestStep step = report.shrunk.texts_of(steps[at]);
    text += fmt::format("  {}. {}", dropped + at + 1, step.input.empty() ? "(start)" : step.input);
    if (at + 1 < steps.size() || report.verdict == Verdict::violation) {
      if (step.refused) text += " is refused";
      if (!step.output.value_or("").empty()) text += fmt::format(" -> {}", *step.output);
    }
    text += '\n';
  }
  return text + "  " + report.message + '\n';
}

}  // namespace trawl::online
