#include <algorithm>
#include <map>
#include <tuple>

#include "engine/symbolic/equation/flows.hpp"
#include "engine/symbolic/reduction/reductions.hpp"

namespace trawl::reduction {
namespace {

using petri::Effect;
using petri::Rules;

bool drop_places(NetDraft& draft, const std::vector<bool>& dropped) {
  if (std::find(dropped.begin(), dropped.end(), true) == dropped.end()) return false;
  std::vector<DraftRule> rules = draft.rules_without();
  for (DraftRule& rule : rules)
    std::erase_if(rule.effects, [&](const Effect& effect) { return dropped[effect.place]; });
  draft.replace(draft.rules().initial, std::move(rules));
  return true;
}

// It is still there, no goal reads it, and more tokens on it disable nothing.
bool may_go(const NetDraft& draft, std::uint32_t place) {
  const Rules& rules = draft.rules();
  return !rules.constant(place) && !draft.read[place].any() &&
         std::ranges::all_of(rules.uses[place], [](const Rules::Use& use) {
           return use.effect->most == petri::kUnlimited;
         });
}

// Whether the flow gives the place enough tokens for each rule whose other tests hold. All its
// other weights have the opposite sign, so the place grows with the other places.
bool is_implied_by(const Rules& rules, equation::Entry own, const equation::SparseVector& flow) {
  using equation::Int128;
  const int sign = own.value > 0 ? 1 : -1;
  const Int128 total = sign * equation::weighted_sum(flow, rules.initial);
  return std::ranges::all_of(rules.uses[own.index], [&](const Rules::Use& use) {
    Int128 known = total;
    for (const Effect& effect : rules.all[use.rule].effects) {
      if (effect.place != own.index)
        known -= Int128{sign * equation::value_at(flow, effect.place)} * effect.least;
    }
    const Int128 needed = use.effect->least;
    return needed == 0 || known > (needed - 1) * sign * own.value;
  });
}

}  // namespace

bool drop_idle_places(NetDraft& draft) {
  const Rules& rules = draft.rules();
  std::vector<bool> dropped(rules.initial.size());
  for (std::uint32_t place = 0; place < dropped.size(); ++place) {
    if (!may_go(draft, place)) continue;
    petri::Tokens lowest = rules.initial[place], needed = 0;
    for (const auto& [rule, effect] : rules.uses[place]) {
      if (effect->resets || effect->loss != 0)
        lowest = std::min(lowest, effect->after(effect->least));
      needed = std::max(needed, effect->least);
    }
    dropped[place] = needed <= lowest;
  }
  return drop_places(draft, dropped);
}

bool drop_parallel_places(NetDraft& draft) {
  using Use = std::tuple<std::uint32_t, petri::Tokens, petri::Tokens, petri::Tokens>;
  const Rules& rules = draft.rules();
  std::map<std::vector<Use>, std::uint32_t> poorest;
  std::vector<bool> dropped(rules.initial.size());
  for (std::uint32_t place = 0; place < dropped.size(); ++place) {
    draft.job.check();
    std::vector<Use> uses;
    for (const auto& [rule, effect] : rules.uses[place]) {
      if (!effect->resets) uses.emplace_back(rule, effect->least, effect->loss, effect->gain);
    }
    if (uses.empty() || uses.size() < rules.uses[place].size()) continue;
    std::uint32_t& other = poorest.try_emplace(std::move(uses), place).first->second;
    if (other == place) continue;
    dropped[place] = rules.initial[place] >= rules.initial[other] && may_go(draft, place);
    if (dropped[place] || rules.initial[place] > rules.initial[other]) continue;
    dropped[other] = may_go(draft, other);
    other = place;
  }
  return drop_places(draft, dropped);
}

bool drop_implied_places(NetDraft& draft) {
  const Rules& rules = draft.rules();
  if (!equation::has_small_numbers(rules)) return false;
  equation::Allowance allowance{1000 * (rules.effect_count + 1000)};
  std::vector<bool> dropped(rules.initial.size());
  for (const auto& [weights, is_exact] :
       find_flows(equation::Incidence(rules, draft.job), allowance, draft.job)) {
    draft.job.check();
    // A place that is dropped tests nothing any more, and so implies nothing.
    if (!is_exact || std::ranges::any_of(weights, [&](auto entry) { return dropped[entry.index]; }))
      continue;
    const std::size_t positive = std::ranges::count_if(weights, [](auto e) { return e.value > 0; });
    for (const equation::Entry& own : weights) {
      if ((own.value > 0 ? positive : weights.size() - positive) != 1) continue;
      dropped[own.index] = may_go(draft, own.index) && is_implied_by(rules, own, weights);
      if (dropped[own.index]) break;
    }
  }
  return drop_places(draft, dropped);
}

}  // namespace trawl::reduction
