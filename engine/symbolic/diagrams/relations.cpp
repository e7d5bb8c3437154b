#include "engine/symbolic/diagrams/relations.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace trawl::diagrams {
namespace {

std::array<std::uint64_t, 5> key_of(const petri::Effect& effect) {
  return {effect.least, effect.most, effect.loss, effect.gain, effect.resets ? 1U : 0U};
}

}  // namespace

Relation Relations::intern(Level level, std::uint32_t rule_count, std::vector<Branch> branches) {
  WorkingFor::check();
  std::vector<std::uint64_t> key{std::uint64_t{level} << 32 | rule_count};
  key.reserve(1 + (6 * branches.size()));
  for (const Branch& branch : branches) {
    key.push_back(branch.next);
    for (const std::uint64_t word : key_of(branch.effect)) key.push_back(word);
  }
  const auto next = static_cast<Relation>(entries_.size());
  const auto [known, added] = known_.try_emplace(std::move(key), next);
  if (added) entries_.push_back({level, rule_count, std::move(branches), {{}, next}});
  return known->second;
}

Relation Relations::chain(std::span<const petri::Effect> effects, const LevelOrder& order) {
  const auto level_of = [&](const petri::Effect& effect) { return order.level_of(effect.place); };
  std::vector<petri::Effect> rising(effects.begin(), effects.end());
  std::ranges::sort(rising, {}, level_of);
  Relation below = intern(0, 1, {});
  for (const petri::Effect& effect : rising) below = intern(level_of(effect), 0, {{effect, below}});
  return below;
}

Relation Relations::guard(const petri::Rule& rule, const LevelOrder& order) {
  std::vector<petri::Effect> tests;
  for (const petri::Effect& effect : rule.effects) {
    if (effect.least == 0 && effect.most == petri::kUnlimited) continue;
    tests.push_back({.place = effect.place, .least = effect.least, .most = effect.most});
  }
  return chain(tests, order);
}

std::vector<Relations::Branch> Relations::join_equal_effects(std::vector<Branch> branches) {
  std::ranges::sort(branches, {}, [](const Branch& branch) { return key_of(branch.effect); });
  std::vector<Branch> joined;
  for (auto branch = branches.begin(); branch != branches.end();) {
    const petri::Effect effect = branch->effect;
    std::vector<Relation> nexts;
    for (; branch != branches.end() && key_of(branch->effect) == key_of(effect); ++branch) {
      nexts.push_back(branch->next);
    }
    joined.push_back({effect, merge(std::move(nexts))});
  }
  return joined;
}

Relation Relations::merge(std::vector<Relation> relations) {
  std::erase(relations, kNoRules);
  if (relations.size() == 1) return relations[0];
  std::ranges::sort(relations, {}, [&](Relation relation) { return level(relation); });
  Relation lower = kNoRules;
  for (auto relation = relations.begin(); relation != relations.end();) {
    const Level at = level(*relation);
    std::vector<Branch> branches;
    if (lower != kNoRules) branches.push_back({{}, lower});
    std::uint32_t ending = 0;
    for (; relation != relations.end() && level(*relation) == at; ++relation) {
      const Entry& entry = entries_[*relation];
      ending += entry.rule_count;
      branches.insert(branches.end(), entry.branches.begin(), entry.branches.end());
    }
    lower = intern(at, ending, join_equal_effects(std::move(branches)));
  }
  return lower;
}

Node DisabledFilter::below(Arc arc, Level level, Relation relation) {
  for (const auto& [effect, next] : relations_.branches(relation, level)) {
    if (effect.allows(arc.tokens)) arc.child = apply(arc.child, next);
  }
  return arc.child;
}

Node DisabledFilter::apply(Node set, Relation relation) {
  if (set == kEmpty || relation == kNoRules) return set;
  if (relations_.level(relation) == 0) return kEmpty;
  if (const auto known = cache_.find(set, relation)) return *known;
  const Level level = forest_.level(set);
  std::vector<Arc>& out = scratch_[level];
  out.clear();
  for (const Arc& arc : forest_.arcs(set)) {
    const Node child = below(arc, level, relation);
    if (child != kEmpty) out.push_back({arc.tokens, child});
  }
  const Node result = forest_.make(level, out);
  cache_.add(set, relation, result);
  forest_.spend(Forest::kLookupWork * (1 + forest_.arcs(set).size()));
  return result;
}

}  // namespace trawl::diagrams
