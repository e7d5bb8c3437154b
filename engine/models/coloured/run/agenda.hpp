#pragma once

// Finds when a run's next step happens, and which transitions may take it. The rule is the
// Stepper's: the most urgent of the bindings that are ready first. The agenda weighs only those
// transitions anew that the Matcher has marked, and moves the horizon on until one is enabled.

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/models/coloured/run/matcher.hpp"
#include "engine/support/urgent_choice.hpp"

namespace trawl::coloured {

class Agenda {
 public:
  Agenda(const CompiledNet& net, LiveMarking& marking, Matcher& matcher, ml::Evaluator& evaluator);

  // After the marking has changed. `effects` are those whose results may have changed with it.
  void settle(ml::Effects effects);
  // The model time of the next step, or kNever. It leaves the evaluator at the horizon.
  double find_next();
  // Each transition with the number of its bindings at that time.
  const UrgentChoice& choice() const { return choice_; }

 private:
  bool is_candidate(std::uint32_t transition) const;
  void weigh(std::uint32_t transition);
  double next_tick() const;

  const CompiledNet& net_;
  LiveMarking& marking_;
  Matcher& matcher_;
  ml::Evaluator& evaluator_;
  UrgentChoice choice_;
  // By place: the transitions that mind whether it is empty, and those that mind its first stamp.
  std::vector<std::vector<std::uint32_t>> testers_, inhibited_;
  std::vector<std::uint32_t> with_timed_inhibitors_, reading_the_clock_;
  // If any guard reads the clock: the timed places, with how early an arc takes from them.
  std::vector<std::pair<std::uint32_t, double>> ticking_;
};

}  // namespace trawl::coloured
