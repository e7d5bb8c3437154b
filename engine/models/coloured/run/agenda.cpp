#include "engine/models/coloured/run/agenda.hpp"

#include <algorithm>

#include "engine/models/coloured/token_rules.hpp"
#include "engine/support/job.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

constexpr ml::Effects kChangesWithTime = ml::kReadsTime | ml::kDraws;

}  // namespace

Agenda::Agenda(const CompiledNet& net, LiveMarking& marking, Matcher& matcher,
               ml::Evaluator& evaluator)
    : net_(net),
      marking_(marking),
      matcher_(matcher),
      evaluator_(evaluator),
      choice_(net.transitions.size()),
      testers_(net.places.size()),
      inhibited_(net.places.size()) {
  for (std::uint32_t id = 0; id < net.transitions.size(); ++id) {
    const CompiledTransition& transition = net.transitions[id];
    for (const std::uint32_t place : transition.required) testers_[place].push_back(id);
    for (const std::uint32_t place : transition.inhibitors) testers_[place].push_back(id);
    for (const std::uint32_t place : transition.timed_inhibitors) {
      inhibited_[place].push_back(id);
      marking.sort_stamps_of(place);
    }
    if (!transition.timed_inhibitors.empty()) with_timed_inhibitors_.push_back(id);
    if ((transition.enabling_effects & kChangesWithTime) != 0) reading_the_clock_.push_back(id);
  }
  if (reading_the_clock_.empty()) return;
  for (const CompiledTransition& transition : net.transitions) {
    for (const auto& [place, term] : transition.inputs) {
      if (net.places[place].timed) ticking_.emplace_back(place, fixed_delay(term, evaluator));
    }
    for (const std::uint32_t place : transition.timed_inhibitors) ticking_.emplace_back(place, 0);
  }
  sort_unique(ticking_);
  for (const auto& [place, early] : ticking_) marking.sort_stamps_of(place);
}

void Agenda::settle(ml::Effects effects) {
  marking_.settle([&](Stock& stock) { matcher_.note_change(stock); },
                  [&](std::uint32_t place, std::uint64_t total_before) {
                    for (const std::uint32_t transition : inhibited_[place])
                      matcher_.mark(transition);
                    if ((total_before == 0) == (marking_.total(place) == 0)) return;
                    for (const std::uint32_t transition : testers_[place])
                      matcher_.mark(transition);
                  });
  matcher_.distrust(effects);
}

bool Agenda::is_candidate(std::uint32_t transition) const {
  const auto marked = [&](std::uint32_t place) { return marking_.total(place) != 0; };
  return std::ranges::all_of(net_.transitions[transition].required, marked) &&
         std::ranges::none_of(net_.transitions[transition].inhibitors, marked);
}

void Agenda::weigh(std::uint32_t transition) {
  const CompiledTransition& compiled = net_.transitions[transition];
  const auto inhibits = [&](std::uint32_t place) {
    return marking_.stamp_after(place, -kNever) <= matcher_.horizon();
  };
  const bool may_fire =
      is_candidate(transition) && std::ranges::none_of(compiled.timed_inhibitors, inhibits);
  const double bindings = may_fire ? matcher_.count(transition) : 0;
  if (bindings == 0) return choice_.withdraw(transition);
  choice_.offer(transition, static_cast<double>(compiled.priority), bindings);
}

// See Stepper::next_tick().
double Agenda::next_tick() const {
  double next = kNever;
  if (std::ranges::none_of(reading_the_clock_, [&](auto id) { return is_candidate(id); }))
    return next;
  for (const auto& arc : ticking_) {
    const auto stamp_after = [&](double time) { return marking_.stamp_after(arc.first, time); };
    next = std::min(next, next_readiness(matcher_.horizon(), arc.second, stamp_after));
  }
  return next;
}

double Agenda::find_next() {
  for (;;) {
    evaluator_.set_time(matcher_.horizon());
    matcher_.for_each_marked([&](std::uint32_t transition) { weigh(transition); });
    if (!choice_.empty()) return matcher_.horizon();
    const double next = std::min(matcher_.next_readiness(), next_tick());
    if (next == kNever) return kNever;
    WorkingFor::check();
    matcher_.advance_to(next);
    matcher_.distrust(kChangesWithTime);
    for (const std::uint32_t transition : with_timed_inhibitors_) matcher_.mark(transition);
  }
}

}  // namespace trawl::coloured
