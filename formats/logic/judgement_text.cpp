#include "formats/logic/judgement_text.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "engine/testing/counts.hpp"
#include "formats/logic/trace_text.hpp"

namespace trawl {

std::string judgement_text(const Judgement& judgement, std::string_view within) {
  const Answer& answer = judgement.answer;
  std::string text = fmt::format("{}: {}", judgement.id, name_of(judgement.status()));
  if (!answer.exact)
    text += fmt::format("{} within {}", answer.known() ? "" : "; no witness", within);
  text += '\n';
  if (!answer.method.empty()) text += fmt::format("  {}\n", answer.method);
  if (answer.holds == false)
    return text + (answer.trace ? trace_text(*answer.trace) : "  no run does what it asks\n");
  if (answer.holds && !answer.unmet_premises)
    return text + "  it is not known whether its premises are ever true\n";
  for (const std::string& premise : answer.unmet_premises.value_or(std::vector<std::string>()))
    text += fmt::format("  the premise '{}' is never true\n", premise);
  return text;
}

std::string summary_of(std::span<const Judgement> judgements, std::string_view within) {
  std::vector<std::string> counts;
  for (const Status status : kStatuses) {
    if (const auto count = std::ranges::count(judgements, status, &Judgement::status); count > 0)
      counts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  const auto inexact = std::ranges::count_if(
      judgements, [](const Judgement& one) { return one.answer.known() && !one.answer.exact; });
  return fmt::format("{}: {}{}\n", counted(judgements.size(), "requirement"),
                     fmt::join(counts, ", "),
                     inexact > 0 ? fmt::format("; {} only within {}", inexact, within) : "");
}

}  // namespace trawl
