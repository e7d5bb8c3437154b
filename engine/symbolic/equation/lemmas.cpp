#include "engine/symbolic/equation/lemmas.hpp"

#include <algorithm>

#include "engine/support/sorted.hpp"

namespace trawl::equation {
namespace {

using petri::Effect;
using Indices = std::vector<std::uint32_t>;

constexpr std::size_t kLemmasAtOnce = 16;
constexpr Work kWorkPerUse = 15;

bool takes(const Effect& effect) { return effect.resets || effect.loss != 0; }
bool leaves_token(const Effect& effect) {
  return effect.gain != 0 || (!effect.resets && effect.least > effect.loss);
}

bool fires(const Incidence& net, const std::vector<bool>& fired, std::uint32_t rule) {
  return net.column_of[rule] != Incidence::kNoColumn && fired[net.column_of[rule]];
}

// The first of a rule's effects that passes the test and whose place is in the set, or null.
const Effect* effect_in(const petri::Rule& rule, const std::vector<bool>& set, const auto& test) {
  const auto found = std::ranges::find_if(
      rule.effects, [&](const Effect& effect) { return set[effect.place] && test(effect); });
  return found == rule.effects.end() ? nullptr : &*found;
}

Indices columns_adding_to(const Incidence& net, const Indices& places) {
  Indices columns;
  for (const std::uint32_t place : places) {
    for (const auto& [column, change] : net.rows[place]) {
      if (change > 0) columns.push_back(column);
    }
  }
  sort_unique(columns);
  return columns;
}

void shrink_to_trap(const Incidence& net, std::vector<bool>& set, const std::vector<bool>& fired) {
  const petri::Rules& rules = net.rules;
  Indices outputs(rules.all.size()), leaking;
  for (std::uint32_t rule = 0; rule < rules.all.size(); ++rule) {
    if (!fires(net, fired, rule)) continue;
    for (const Effect& effect : rules.all[rule].effects)
      outputs[rule] += set[effect.place] && leaves_token(effect) ? 1 : 0;
    if (outputs[rule] == 0) leaking.push_back(rule);
  }
  for (std::size_t i = 0; i < leaking.size(); ++i) {
    for (const Effect& effect : rules.all[leaking[i]].effects) {
      if (!set[effect.place] || !takes(effect)) continue;
      set[effect.place] = false;
      for (const auto& [rule, use] : rules.uses[effect.place]) {
        if (outputs[rule] != 0 && leaves_token(*use) && --outputs[rule] == 0)
          leaking.push_back(rule);
      }
    }
  }
}

// A small trap makes a stronger lemma than the greatest one, within which it is grown.
Lemma trap_around(const Incidence& net, std::uint32_t seed, const std::vector<bool>& greatest,
                  const std::vector<bool>& fired, Allowance& allowance) {
  const petri::Rules& rules = net.rules;
  Lemma lemma{.or_marked = {seed}};
  Indices& trap = lemma.or_marked;
  std::vector<bool> inside(greatest.size());
  inside[seed] = true;
  Indices unfired;
  for (std::size_t i = 0; i < trap.size(); ++i) {
    allowance.spent += 4 * kWorkPerUse * rules.uses[trap[i]].size();
    for (const auto& [rule, use] : rules.uses[trap[i]]) {
      if (!takes(*use) || effect_in(rules.all[rule], inside, leaves_token) != nullptr) continue;
      if (!fires(net, fired, rule)) {
        unfired.push_back(rule);
        continue;
      }
      trap.push_back(effect_in(rules.all[rule], greatest, leaves_token)->place);
      inside[trap.back()] = true;
    }
  }
  for (const std::uint32_t rule : unfired) {
    if (effect_in(rules.all[rule], inside, leaves_token) == nullptr)
      lemma.then_fired.push_back(net.column_of[rule]);
  }
  sort_unique(lemma.then_fired);
  sort_unique(trap);
  if (std::ranges::all_of(trap, [&](std::uint32_t place) { return rules.initial[place] == 0; }))
    lemma.if_fired = columns_adding_to(net, trap);
  return lemma;
}

}  // namespace

std::vector<Lemma> broken_traps(const Incidence& net, std::vector<bool> empty,
                                const std::vector<bool>& fired, Allowance& allowance) {
  allowance.spent += kWorkPerUse * (net.rules.effect_count + empty.size());
  shrink_to_trap(net, empty, fired);
  const bool all_fire = std::find(fired.begin(), fired.end(), false) == fired.end();
  const auto was_marked = [&](std::uint32_t place) {
    return net.rules.initial[place] != 0 ||
           (!all_fire && std::ranges::any_of(net.rows[place], [&](const Entry& entry) {
             return entry.value > 0 && fired[entry.index];
           }));
  };
  std::vector<Lemma> lemmas;
  std::vector<bool> covered(empty.size());
  for (std::uint32_t place = 0; place < empty.size() && lemmas.size() < kLemmasAtOnce; ++place) {
    if (!empty[place] || covered[place] || !was_marked(place)) continue;
    lemmas.push_back(trap_around(net, place, empty, fired, allowance));
    for (const std::uint32_t member : lemmas.back().or_marked) covered[member] = true;
  }
  return lemmas;
}

std::vector<Lemma> broken_causality(const Incidence& net, const std::vector<bool>& fired,
                                    Allowance& allowance) {
  const petri::Rules& rules = net.rules;
  allowance.spent += kWorkPerUse * (rules.effect_count + rules.initial.size());
  const auto needs_more = [&](const Effect& e) { return e.least > rules.initial[e.place]; };

  // Start what can be started, and so find the places that the solution can never add to.
  std::vector<bool> starved(rules.initial.size(), true), stuck = fired;
  Indices missing(rules.all.size()), ready;
  for (std::uint32_t rule = 0; rule < rules.all.size(); ++rule) {
    if (!fires(net, fired, rule)) continue;
    missing[rule] = std::ranges::count_if(rules.all[rule].effects, needs_more);
    if (missing[rule] == 0) ready.push_back(rule);
  }
  for (std::size_t i = 0; i < ready.size(); ++i) {
    stuck[net.column_of[ready[i]]] = false;
    for (const auto& [place, change] : net.columns[net.column_of[ready[i]]]) {
      if (change < 0 || !starved[place]) continue;
      starved[place] = false;
      for (const auto& [rule, use] : rules.uses[place]) {
        if (missing[rule] != 0 && needs_more(*use) && --missing[rule] == 0) ready.push_back(rule);
      }
    }
  }

  std::vector<Lemma> lemmas;
  for (std::uint32_t seed = 0; seed < stuck.size() && lemmas.size() < kLemmasAtOnce; ++seed) {
    if (!stuck[seed]) continue;
    Indices siphon;
    std::vector<bool> inside(starved.size());
    const auto waits = [&](std::uint32_t rule) {
      return effect_in(rules.all[rule], inside, needs_more) != nullptr;
    };
    const auto explain = [&](std::uint32_t column) {
      for (const std::uint32_t rule : net.rules_of[column]) {
        if (waits(rule)) continue;
        siphon.push_back(effect_in(rules.all[rule], starved, needs_more)->place);
        inside[siphon.back()] = true;
      }
    };
    explain(seed);
    Lemma& lemma = lemmas.emplace_back();
    for (std::size_t next = 0; next < siphon.size();) {
      const std::uint32_t place = siphon[next++];
      allowance.spent += 8 * kWorkPerUse * rules.uses[place].size();
      for (const auto& [rule, use] : rules.uses[place]) {
        if (greatest_change(*use) > 0 && fires(net, fired, rule)) explain(net.column_of[rule]);
        if (needs_more(*use) && net.column_of[rule] != Incidence::kNoColumn)
          lemma.if_fired.push_back(net.column_of[rule]);
      }
    }
    const auto may_lead = [&](std::uint32_t c) {
      return !std::ranges::all_of(net.rules_of[c], waits);
    };
    sort_unique(lemma.if_fired);
    std::erase_if(lemma.if_fired, may_lead);
    for (const std::uint32_t column : lemma.if_fired) stuck[column] = false;
    for (const std::uint32_t column : columns_adding_to(net, siphon)) {
      if (may_lead(column)) lemma.then_fired.push_back(column);
    }
  }
  return lemmas;
}

}  // namespace trawl::equation
