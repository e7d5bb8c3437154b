#include "engine/interface/made_up_values.hpp"

#include <algorithm>

namespace trawl {
namespace {

constexpr auto kAlone = Controls::Rivals::stimuli;

void add_fitting(const Datum& value, const Domain& domain, std::vector<Datum>& out) {
  const bool fits = domain.is_bounded ? domain.contains(value)
                                      : value.is_number() == domain.simplest().is_number();
  if (fits && std::find(out.begin(), out.end(), value) == out.end()) out.push_back(value);
  if (!value.is_structured()) return;
  for (const Datum& part : value) add_fitting(part, domain, out);
}

// The values that the model lists come first. A guard may want a fresh one, or one above the last.
Stimulus with_stand_ins(Controls& controls, StateView state, const Stimulus& stimulus,
                        const std::vector<Domain>& made_up) {
  constexpr std::int64_t kInARow = 8, kLargest = std::int64_t{1} << 31;
  std::vector<Firing> found;
  Stimulus tried = stimulus;
  controls.fire(state, {&tried, 1}, kAlone, found, nullptr);
  for (std::int64_t number = 1; found.empty() && number < kLargest;
       number += number < kInARow ? 1 : number) {
    for (const Domain& domain : made_up) tried.values[domain.name] = domain.nth(number);
    controls.fire(state, {&tried, 1}, kAlone, found, nullptr);
  }
  for (const Domain& domain : made_up) {
    if (!found.empty()) tried.values[domain.name] = found[0].values[domain.name];
  }
  return tried;
}

}  // namespace

void fire_making_up(Controls& controls, const Wiring& wiring, StateView state,
                    std::span<const Stimulus> stimuli, const Datum* given, std::vector<Firing>& out,
                    Inspection* inspection) {
  constexpr std::size_t kMostCombinations = 10'000;
  std::vector<Stimulus> filled(stimuli.begin(), stimuli.end());
  for (Stimulus& stimulus : filled) {
    const std::vector<Domain>& made_up = wiring.wires[stimulus.trigger].made_up;
    if (!made_up.empty() && controls.may_fire(state, stimulus.trigger))
      stimulus = with_stand_ins(controls, state, stimulus, made_up);
  }
  controls.fire(state, filled, kAlone, out, inspection);
  for (Stimulus& stimulus : filled) {
    const std::vector<Domain>& made_up = wiring.wires[stimulus.trigger].made_up;
    if (made_up.empty() || given == nullptr) continue;
    std::vector<Datum> combinations(1, stimulus.values);
    for (const Domain& domain : made_up) {
      Domain told{.kind = Domain::Kind::choice, .name = domain.name};
      add_fitting(*given, domain, told.values);
      if (combinations.size() * told.values.size() > kMostCombinations)
        throw LimitReached(Limit::size,
                           "an answer has too many values that the system may have made up");
      combinations = with_listed(combinations, told);
    }
    for (Datum& values : combinations) {
      std::swap(stimulus.values, values);
      std::vector<Firing> found;
      controls.fire(state, filled, kAlone, found, nullptr);
      std::swap(stimulus.values, values);
      for (Firing& firing : found) {
        if (firing.trigger == stimulus.trigger) out.push_back(std::move(firing));
      }
    }
  }
}

}  // namespace trawl
