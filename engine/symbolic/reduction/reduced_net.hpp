#pragma once

// A smaller net with the same answers to some goals: a condition is met in one net if it is in the
// other, and a bound is the same. The fewer places the goals read, the more can go, so a net for
// one goal is often far smaller than a net for all. Lengths of runs, and counts of markings, are
// not kept. Nothing is reduced if the net has priorities, or if a goal speaks of `initial` or can
// be met by not being a deadlock.

#include <optional>
#include <span>
#include <vector>

#include "engine/symbolic/reduction/reductions.hpp"

namespace trawl {

class ReducedNet {
 public:
  // Each goal is a translated condition on one marking, or a bound. Without the memory to reduce
  // the net, it stays as it is.
  ReducedNet(const PlainNet& original, std::span<const Formula> goals, const Job& job,
             std::span<const reduction::Reduction> reductions = reduction::kReductions);

  // If not, the net and the goals are the original ones.
  bool is_reduced() const { return mapping_.has_value(); }
  // A reduced net has no `step`, because one of its rules can stand for many.
  const PlainNet& net() const { return net_; }
  std::span<const Formula> goals() const { return goals_; }
  // What reducing it took.
  Work work() const { return work_; }
  static Work usual_work(const petri::Rules& rules);
  // The arcs of the net and the terms of the goals, which the cost of every method follows.
  std::size_t size() const;

  // A run of the original net, which meets the goals that the given one meets and gives the bounds
  // the same values.
  RuleRun original_run(const RuleRun& run, const Job& job) const;

 private:
  void reduce(std::span<const reduction::Reduction> reductions, const Job& job);
  void adopt(reduction::NetDraft& draft, std::vector<Formula> goals);

  std::shared_ptr<const petri::Rules> original_;
  PlainNet net_;
  std::vector<Formula> goals_;
  std::optional<reduction::RunMapping> mapping_;
  Work work_ = 0;
};

}  // namespace trawl
