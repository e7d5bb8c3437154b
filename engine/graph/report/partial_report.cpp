#include "engine/graph/report/partial_report.hpp"

#include <algorithm>

#include "engine/graph/reached.hpp"

namespace trawl {

std::optional<PartialReport> make_partial_report(const FoundStates& found, Limit limit,
                                                 const Job& job) try {
  constexpr StateId kStatesInHaste = 1'000'000;
  const bool in_haste = limit == Limit::time || limit == Limit::interrupt || limit == Limit::memory;
  Job afterwards({.threads = job.threads()});
  const WorkingFor working(afterwards);
  PartialReport report{
      .bounded_states = in_haste ? std::min(found.count, kStatesInHaste) : found.count,
      .dead_states = found.dead.size(),
      .unfired_transitions = unfired_transitions(found.model->outline(), *found.steps)};
  report.bounds = find_bounds(*found.model, *found.states, report.bounded_states, afterwards);
  std::vector<Word> packed;
  for (const StateId state : found.dead) {
    if (report.first_dead.size() == PartialReport::kNamedStates) break;
    found.states->read(state, 1, packed);
    report.first_dead.emplace_back(state, found.model->state_name(packed));
  }
  return report;
} catch (const LimitReached&) {
  return std::nullopt;
}

}  // namespace trawl
