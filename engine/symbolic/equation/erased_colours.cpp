#include "engine/symbolic/equation/erased_colours.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace trawl::equation {

std::unique_ptr<ErasedColours> ErasedColours::of(const PlainNet& net, Allowance& allowance,
                                                 const Job& job) {
  const petri::Rules& rules = *net.rules;
  // Constant places are in no rule and no goal, and are all put in place 0.
  std::vector<std::uint32_t> merged(rules.initial.size());
  petri::Marking initial{0};
  std::map<std::uint32_t, std::uint32_t> of_part;
  std::size_t changing = 0;
  for (std::uint32_t place = 0; place < merged.size(); ++place) {
    if (rules.constant(place)) continue;
    ++changing;
    merged[place] = initial.size();
    if (!net.shows[place].empty())
      merged[place] = of_part.try_emplace(net.shows[place][0].part, initial.size()).first->second;
    if (merged[place] == initial.size()) initial.push_back(0);
    initial[merged[place]] += rules.initial[place];
  }
  if (2 * initial.size() > changing) return nullptr;

  std::set<std::pair<SparseVector, SparseVector>> known;
  std::vector<petri::Rule> kinds;
  allowance.spent += 40 * rules.effect_count;
  for (const petri::Rule& rule : rules.all) {
    job.check();
    SparseVector needs, changes;
    for (const petri::Effect& effect : rule.effects) {
      if (effect.resets) return nullptr;
      needs.push_back({merged[effect.place], static_cast<std::int64_t>(effect.least)});
      changes.push_back({merged[effect.place], greatest_change(effect)});
    }
    if (!normalise(needs) || !normalise(changes)) return nullptr;
    if (!known.emplace(needs, changes).second) continue;
    std::map<std::uint32_t, petri::Effect> effects;
    for (const auto& [place, count] : needs) effects[place].least = count;
    for (const auto& [place, change] : changes)
      (change < 0 ? effects[place].loss : effects[place].gain) = std::abs(change);
    kinds.emplace_back();
    for (const auto& [place, effect] : effects)
      kinds.back().effects.emplace_back(effect).place = place;
  }
  return std::make_unique<ErasedColours>(
      std::move(merged), std::make_unique<petri::Rules>(std::move(initial), std::move(kinds)),
      allowance, job);
}

ErasedColours::ErasedColours(std::vector<std::uint32_t> merged,
                             std::unique_ptr<const petri::Rules> rules, Allowance& allowance,
                             const Job& job)
    : merged_(std::move(merged)),
      sizes_(rules->initial.size()),
      rules_(std::move(rules)),
      net_(*rules_, allowance, job) {
  for (const std::uint32_t place : merged_) ++sizes_[place];
}

// For each merged place, the least weight that one of its tokens can have.
SparseVector ErasedColours::least_weights(const SparseVector& weights) const {
  std::map<std::uint32_t, std::vector<std::int64_t>> members;
  for (const auto& [place, weight] : weights) members[merged_[place]].push_back(weight);
  SparseVector least;
  for (auto& [place, own] : members) {
    if (own.size() < sizes_[place]) own.push_back(0);
    if (const std::int64_t weight = std::ranges::min(own); weight != 0)
      least.push_back({place, weight});
  }
  return least;
}

LinearGoal ErasedColours::weakened(const LinearGoal& goal) const {
  GoalBuilder builder(*rules_, net_.limits);
  std::vector<GoalBuilder::Id> ids;
  for (const LinearGoal::Node& node : goal.nodes) {
    std::vector<GoalBuilder::Id> operands = node.operands;
    for (GoalBuilder::Id& operand : operands) operand = ids[operand];
    ids.push_back(node.kind == LinearGoal::Node::Kind::at_most
                      ? builder.at_most(least_weights(node.weights), node.limit)
                      : builder.join(node.kind, std::move(operands)));
  }
  LinearGoal weaker = builder.finish(ids.back());
  if (goal.objective) weaker.objective = negated(least_weights(negated(*goal.objective)));
  return weaker;
}

}  // namespace trawl::equation
