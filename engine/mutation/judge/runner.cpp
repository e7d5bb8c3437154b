#include "engine/mutation/judge/runner.hpp"

#include <algorithm>

#include "engine/mutation/judge/step_rule.hpp"

namespace trawl::mutation {

Runner::Stop Runner::take(const Arrow& step, Position at, StateId original, StateId state) {
  const Arrows answers = mutant_.arrows_for(state, step.input);
  if (step.output == kRefused && answers.empty()) return {at, state, Verdict::success};
  const auto [verdict, target] =
      respond(reference_, step, reference_.arrows(original, step.input), answers);
  if (verdict == Verdict::success) return {at, target, verdict};
  if (step.output == kRefused) return {at, state, Verdict::not_refused};
  if (!reference_.marked) return {at, state, verdict};
  return {at, state, step.is_input() ? Verdict::invalid_event : Verdict::wrong_output};
}

template <bool kUntilInStep>
Runner::Stop Runner::follow(const Traces& traces, Position at, StateId original, StateId state) {
  const Traces::Visit* visits = traces.visits();
  const Reference::Cell* cells = reference_.cells();
  const std::size_t width = reference_.width();
  do {
    const Arrow& step = visits[at];
    if (step.target == kNoState) break;
    const bool unchanged = mutant_.unchanged(state);
    if (!kUntilInStep && unchanged && state == original) {
      state = step.target;
    } else if (unchanged && step.input < width &&
               cells[state * width + step.input].output == step.output) {
      state = cells[state * width + step.input].target;
    } else {
      const Stop stop = take(step, at, original, state);
      if (stop.verdict != Verdict::success) return stop;
      state = stop.state;
    }
    original = step.target;
    ++at;
  } while (!kUntilInStep || state != original);
  return {at, state, Verdict::success};
}

Runner::Stop Runner::run(const Traces& traces, std::uint32_t test) {
  if (mutant_.starts_otherwise())
    return {traces.start(test), mutant_.initial(), Verdict::wrong_output};
  Stop stop = follow<false>(traces, traces.start(test), reference_.initial, mutant_.initial());
  if (traces.test(test).empty()) stop.verdict = Verdict::unknown;
  return stop;
}

void Runner::find_killers(const Traces& traces, const Enough& enough,
                          std::vector<std::uint32_t>& killers) {
  if (mutant_.sites() != nullptr) return visit_sites(traces, enough, killers);
  for (std::uint32_t test = 0; test < traces.size(); ++test) {
    const Stop stop = run(traces, test);
    last_state_ = stop.state;
    if (stop.verdict == Verdict::success || stop.verdict == Verdict::unknown) continue;
    killers.push_back(test);
    if (!enough || enough(test)) return;
  }
}

void Runner::visit_sites(const Traces& traces, const Enough& enough,
                         std::vector<std::uint32_t>& killers) {
  const auto later = [](const Cursor& a, const Cursor& b) { return a.at > b.at; };
  cursors_.clear();
  for (const Site& site : *mutant_.sites()) cursors_.push_back({traces.first_at(site), site.state});
  if (cursors_.size() > 1) std::ranges::make_heap(cursors_, later);
  last_state_ = traces.last_state();
  // The mutant is in step with the original at `resume`, and stays so up to the next visit.
  for (Position resume = 0; !cursors_.empty() && cursors_[0].at != kNowhere;) {
    const auto [at, state] = cursors_[0];
    if (cursors_.size() > 1) std::ranges::pop_heap(cursors_, later);
    cursors_.back().at = traces.visits()[at].next;
    if (cursors_.size() > 1) std::ranges::push_heap(cursors_, later);
    if (at < resume) continue;

    const Stop stop = follow<true>(traces, at, state, state);
    resume = stop.at;
    if (stop.verdict == Verdict::success) {
      if (resume + 1 == traces.start(traces.size())) last_state_ = stop.state;
      continue;
    }
    killers.push_back(traces.test_at(at));
    if (!enough || enough(killers.back())) return;
    resume = traces.start(killers.back() + 1);
  }
}

}  // namespace trawl::mutation
