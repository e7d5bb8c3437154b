#include "engine/symbolic/reduction/net_draft.hpp"

#include <numeric>
#include <utility>

#include "engine/support/memory.hpp"

namespace trawl::reduction {

Recipes::Id Recipes::sequence(Id first, Id second, std::uint32_t times) {
  made_.push_back({first, second, times, length(first) + times * length(second)});
  return originals_ + made_.size() - 1;
}

void Recipes::append(Id id, RuleRun& run) const {
  for (std::vector<Id> stack{id}; !stack.empty();) {
    const Id next = stack.back();
    stack.pop_back();
    if (next < originals_) {
      run.push_back(next);
      continue;
    }
    const Sequence& parts = made_[next - originals_];
    stack.insert(stack.end(), parts.times, parts.second);
    stack.push_back(parts.first);
  }
}

NetDraft::NetDraft(std::shared_ptr<const petri::Rules> rules, std::vector<Demand> goals_read,
                   bool deadlocks, const Job& employer)
    : read(std::move(goals_read)),
      keeps_deadlocks(deadlocks),
      job(employer),
      mapping{Recipes(rules->all.size()), std::vector<Recipes::Id>(rules->all.size())},
      rules_(std::move(rules)) {
  std::iota(mapping.of_rule.begin(), mapping.of_rule.end(), 0);
}

std::vector<DraftRule> NetDraft::rules_without(const std::vector<bool>& dropped) const {
  job.check();
  if (rules_->effect_count > 10'000) require_memory(128 * rules_->effect_count);
  std::vector<DraftRule> kept;
  for (std::uint32_t position = 0; position < rules_->all.size(); ++position) {
    if (dropped.empty() || !dropped[position]) kept.push_back(rule(position));
  }
  return kept;
}

void NetDraft::replace(petri::Marking initial, std::vector<DraftRule> rules) {
  job.check();
  std::vector<petri::Rule> plain;
  plain.reserve(rules.size());
  for (DraftRule& rule : rules) plain.push_back({.effects = std::move(rule.effects)});
  rules_ = std::make_shared<petri::Rules>(std::move(initial), std::move(plain));
  mapping.of_rule.clear();
  for (const petri::Rule& rule : rules_->all)
    mapping.of_rule.push_back(rules[rule.transition].recipe);
}

}  // namespace trawl::reduction
