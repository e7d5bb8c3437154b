#include "formats/logic/judgement_text.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "engine/testing/counts.hpp"
#include "formats/logic/answer_text.hpp"

namespace trawl {

std::string judgement_text(const Judgement& judgement, const TraceView& view,
                           std::string_view within) {
  const Answer& answer = judgement.answer;
  const bool is_violated = judgement.status() == Status::violated;
  return fmt::format("{}: {}{}\n{}{}", judgement.id, name_of(judgement.status()),
                     within_text(answer, within),
                     is_violated && !answer.trace ? "  no run does what it asks\n" : "",
                     grounds_text(answer, view, is_violated));
}

std::string summary_of(std::span<const Judgement> judgements, std::string_view within) {
  std::vector<std::string> counts;
  for (const Status status : kStatuses) {
    if (const auto count = std::ranges::count(judgements, status, &Judgement::status); count > 0)
      counts.push_back(fmt::format("{} {}", fmt::group_digits(count), name_of(status)));
  }
  const auto inexact = std::ranges::count_if(
      judgements, [](const Judgement& one) { return one.answer.known() && !one.answer.exact; });
  return fmt::format(
      "{}: {}{}\n", counted(judgements.size(), "requirement"), fmt::join(counts, ", "),
      inexact > 0 ? fmt::format("; {} only within {}", fmt::group_digits(inexact), within) : "");
}

}  // namespace trawl
