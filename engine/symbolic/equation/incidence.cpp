#include "engine/symbolic/equation/incidence.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "engine/support/memory.hpp"

namespace trawl::equation {

bool normalise(SparseVector& entries) {
  std::ranges::sort(entries);
  SparseVector sums;
  for (const Entry& entry : entries) {
    if (sums.empty() || sums.back().index != entry.index) sums.push_back({entry.index, 0});
    sums.back().value += entry.value;
    if (std::abs(sums.back().value) > kLargestNumber) return false;
  }
  std::erase_if(sums, [](const Entry& entry) { return entry.value == 0; });
  entries = std::move(sums);
  return true;
}

std::int64_t value_at(const SparseVector& vector, std::uint32_t index) {
  const auto found = std::ranges::lower_bound(vector, index, {}, &Entry::index);
  return found != vector.end() && found->index == index ? found->value : 0;
}

SparseVector negated(SparseVector entries) {
  for (Entry& entry : entries) entry.value = -entry.value;
  return entries;
}

Int128 weighted_sum(const SparseVector& weights, const petri::Marking& marking) {
  Int128 sum = 0;
  for (const auto& [place, weight] : weights) sum += Int128{weight} * marking[place];
  return sum;
}

bool has_small_numbers(const petri::Rules& rules) {
  // Sums are small too, so that places can be merged.
  Int128 total = 0;
  for (const petri::Tokens tokens : rules.initial) total += tokens;
  return total <= kLargestNumber && std::ranges::all_of(rules.all, [](const petri::Rule& rule) {
           Int128 moved = 0;
           for (const petri::Effect& effect : rule.effects)
             moved += std::max({effect.least, effect.loss, effect.gain});
           return moved <= kLargestNumber;
         });
}

std::int64_t greatest_change(const petri::Effect& effect) {
  return static_cast<std::int64_t>(effect.gain - (effect.resets ? effect.least : effect.loss));
}

Incidence::Incidence(const petri::Rules& net, const Job& job)
    : rules(net), rows(net.initial.size()), is_reset(net.initial.size()) {
  require_memory(64 * net.effect_count + 192 * net.all.size());
  std::map<SparseVector, std::uint32_t> known;
  for (std::uint32_t rule = 0; rule < net.all.size(); ++rule) {
    job.check();
    SparseVector column;
    bool changes = false;
    for (const petri::Effect& effect : net.all[rule].effects) {
      changes = changes || effect.changes();
      if (effect.resets) is_reset[effect.place] = true;
      if (greatest_change(effect) != 0) column.push_back({effect.place, greatest_change(effect)});
    }
    column_of.push_back(kNoColumn);
    if (!changes) continue;
    const auto [found, is_new] = known.try_emplace(column, columns.size());
    if (is_new) {
      for (const auto& [place, change] : column) rows[place].push_back({found->second, change});
      columns.push_back(std::move(column));
      rules_of.emplace_back();
    }
    column_of.back() = found->second;
    rules_of[found->second].push_back(rule);
  }
}

}  // namespace trawl::equation
