#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/mutation/judge/equivalence_checker.hpp"
#include "engine/mutation/judge/runner.hpp"
#include "engine/mutation/judge/timing_checker.hpp"

namespace trawl::mutation {

// One thread's means of deciding what becomes of one mutant after another.
struct Judge {
  Judge(const Subject& subject, Job& job)
      : max_pairs(subject.max_pairs()),
        mutant(subject.mutant()),
        runner(subject.reference(), *mutant),
        checker(subject.reference(), *mutant, job),
        subject_(subject) {
    if (const ModelPtr timed = subject.timed_model()) timing_.emplace(timed, job);
  }

  // Fills `killers` as Runner::find_killers() does. A survivor is `undecided` unless `separate`.
  Fate decide(Changes changes, const Traces& traces, const Enough& enough = {},
              bool separate = true) {
    killers.clear();
    try {
      mutant->become(changes);
      runner.find_killers(traces, enough, killers);
      if (killers.empty() && separate) {
        const Fate fate = fate_of_survivor(changes);
        const bool is_sample = subject_.has_sampled_inputs() || subject_.reference().drawn;
        if (fate != Fate::equivalent || !is_sample) return fate;
      }
    } catch (const LimitReached& reached) {
      if (!is_explosion(reached)) throw;
    }
    return killers.empty() ? Fate::undecided : Fate::killed;
  }

  // The limit is the mutant's own, and not that of the job.
  static bool is_explosion(const LimitReached& reached) {
    return reached.limit() == Limit::size || reached.limit() == Limit::unbounded;
  }

  std::uint64_t max_pairs;
  std::unique_ptr<Mutant> mutant;
  Runner runner;
  EquivalenceChecker checker;
  std::vector<std::uint32_t> killers;

 private:
  Fate fate_of_survivor(Changes changes) {
    const Fate fate = checker.separate(max_pairs);
    if (fate != Fate::equivalent || !timing_) return fate;
    return timing_->agrees(subject_.build(changes), max_pairs) ? fate : Fate::undecided;
  }

  const Subject& subject_;
  std::optional<TimingChecker> timing_;
};

}  // namespace trawl::mutation
