#include <algorithm>
#include <map>
#include <tuple>

#include "engine/symbolic/reduction/reductions.hpp"

namespace trawl::reduction {
namespace {

bool drop_rules(NetDraft& draft, const std::vector<bool>& dropped) {
  if (std::find(dropped.begin(), dropped.end(), true) == dropped.end()) return false;
  draft.replace(draft.rules().initial, draft.rules_without(dropped));
  return true;
}

bool is_enabled_whenever(const petri::Rule& rule, const petri::Rule& other) {
  return std::ranges::all_of(rule.effects, [&](const petri::Effect& test) {
    const auto found =
        std::ranges::lower_bound(other.effects, test.place, {}, &petri::Effect::place);
    const bool shared = found != other.effects.end() && found->place == test.place;
    const petri::Effect known = shared ? *found : petri::Effect();
    return test.least <= known.least && known.most <= test.most;
  });
}

}  // namespace

bool drop_irrelevant_rules(NetDraft& draft) {
  if (draft.keeps_deadlocks) return false;
  const petri::Rules& rules = draft.rules();
  std::vector<bool> dropped(rules.all.size(), true);
  std::vector<Demand> wanted(rules.initial.size());
  std::vector<std::uint32_t> relevant;
  const auto want = [&](std::uint32_t place, Demand demand) {
    const bool more = demand.more && !std::exchange(wanted[place].more, true);
    const bool fewer = demand.fewer && !std::exchange(wanted[place].fewer, true);
    if (!more && !fewer) return;
    for (const auto& [rule, effect] : rules.uses[place]) {
      const bool helps =
          (more && effect->gain != 0) || (fewer && (effect->loss != 0 || effect->resets));
      if (!helps || !dropped[rule]) continue;
      dropped[rule] = false;
      relevant.push_back(rule);
    }
  };
  for (std::uint32_t place = 0; place < wanted.size(); ++place) want(place, draft.read[place]);
  while (!relevant.empty()) {
    const petri::Rule& rule = rules.all[relevant.back()];
    relevant.pop_back();
    for (const petri::Effect& effect : rule.effects)
      want(effect.place, {effect.least != 0, effect.most != petri::kUnlimited});
  }
  return drop_rules(draft, dropped);
}

bool drop_dominated_rules(NetDraft& draft) {
  // Comparing all pairs of a large group would take too long.
  constexpr std::size_t kMostRivals = 32;
  using Change = std::tuple<std::uint32_t, bool, petri::Tokens, petri::Tokens>;
  const std::vector<petri::Rule>& rules = draft.rules().all;
  std::map<std::vector<Change>, std::vector<std::uint32_t>> alike;
  std::vector<bool> dropped(rules.size());
  for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
    draft.job.check();
    std::vector<Change> changes;
    for (const petri::Effect& effect : rules[rule].effects) {
      if (effect.changes())
        changes.emplace_back(effect.place, effect.resets, effect.loss, effect.gain);
    }
    std::vector<std::uint32_t>& rivals = alike[std::move(changes)];
    dropped[rule] = std::ranges::any_of(rivals, [&](std::uint32_t rival) {
      return is_enabled_whenever(rules[rival], rules[rule]);
    });
    if (dropped[rule]) continue;
    std::erase_if(rivals, [&](std::uint32_t rival) -> bool {
      return dropped[rival] = is_enabled_whenever(rules[rule], rules[rival]);
    });
    if (rivals.size() == kMostRivals) rivals.erase(rivals.begin());
    rivals.push_back(rule);
  }
  return drop_rules(draft, dropped);
}

}  // namespace trawl::reduction
