#pragma once

// A net without priorities while it is being reduced. Places keep their numbers, and one that is
// removed just has no effects left. Each rule has a recipe: the rules of the original net that it
// fires. A recipe can fire there exactly when its rule is enabled here.

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl::reduction {

class Recipes {
 public:
  // The first ids are the positions of the original rules.
  using Id = std::uint32_t;

  explicit Recipes(std::size_t originals) : originals_(originals) {}

  // `first` once, then `second` so many times.
  Id sequence(Id first, Id second, std::uint32_t times);
  std::uint64_t length(Id id) const { return id < originals_ ? 1 : made_[id - originals_].length; }
  void append(Id id, RuleRun& run) const;

 private:
  struct Sequence {
    Id first, second;
    std::uint32_t times;
    std::uint64_t length;
  };

  std::size_t originals_;
  std::vector<Sequence> made_;
};

// Whether more tokens on a place, or fewer, can help a goal or a rule.
struct Demand {
  bool more = false, fewer = false;

  bool any() const { return more || fewer; }
};

struct DraftRule {
  std::vector<petri::Effect> effects;
  Recipes::Id recipe = 0;
};

// What turns a run of the reduced net into one of the original.
struct RunMapping {
  Recipes recipes;
  std::vector<Recipes::Id> of_rule = {};
  // Fired before the run.
  std::vector<Recipes::Id> opening = {};
  // Put off until their tokens are needed. A marking is dead only once they have caught up, the
  // last of them first.
  std::vector<Recipes::Id> delayed = {};
};

class NetDraft {
 public:
  NetDraft(std::shared_ptr<const petri::Rules> rules, std::vector<Demand> goals_read,
           bool deadlocks, const Job& employer);

  const petri::Rules& rules() const { return *rules_; }
  const std::shared_ptr<const petri::Rules>& shared_rules() const { return rules_; }
  DraftRule rule(std::uint32_t position) const {
    return {rules_->all[position].effects, mapping.of_rule[position]};
  }
  // Copies of the rules that are not marked as dropped.
  std::vector<DraftRule> rules_without(const std::vector<bool>& dropped = {}) const;
  // This also drops the rules that plainly never fire, such as those that need a token from an
  // empty siphon, and the tests of places that never change.
  void replace(petri::Marking initial, std::vector<DraftRule> rules);

  const std::vector<Demand> read;  // by place
  const bool keeps_deadlocks;
  const Job& job;
  RunMapping mapping;

 private:
  std::shared_ptr<const petri::Rules> rules_;
};

}  // namespace trawl::reduction
