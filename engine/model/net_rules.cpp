#include "engine/model/net_rules.hpp"

#include <utility>

namespace trawl::petri {
namespace {

// A rule may fire once each of its tests holds at first, or some rule that may fire changes the
// place in the direction that the test needs.
std::vector<bool> may_fire(const std::vector<Rule>& rules, const Marking& initial) {
  std::vector<std::vector<std::uint32_t>> need_more(initial.size());
  std::vector<std::vector<std::uint32_t>> need_fewer(initial.size());
  std::vector<std::size_t> unmet(rules.size());
  std::vector<std::uint32_t> ready;
  for (std::uint32_t r = 0; r < rules.size(); ++r) {
    for (const Effect& effect : rules[r].effects) {
      if (effect.allows(initial[effect.place])) continue;
      ++unmet[r];
      if (effect.least > effect.most) continue;
      (initial[effect.place] < effect.least ? need_more : need_fewer)[effect.place].push_back(r);
    }
    if (unmet[r] == 0) ready.push_back(r);
  }
  std::vector<bool> fires(rules.size());
  const auto release = [&](std::vector<std::uint32_t>& waiting) {
    for (const std::uint32_t r : waiting) {
      if (--unmet[r] == 0) ready.push_back(r);
    }
    waiting.clear();
  };
  while (!ready.empty()) {
    const std::uint32_t r = ready.back();
    ready.pop_back();
    fires[r] = true;
    for (const Effect& effect : rules[r].effects) {
      if (effect.gain != 0) release(need_more[effect.place]);
      if (effect.loss != 0 || effect.resets) release(need_fewer[effect.place]);
    }
  }
  return fires;
}

}  // namespace

Rules::Rules(Marking start, std::vector<Rule> rules)
    : initial(std::move(start)), all(std::move(rules)), uses(initial.size()) {
  for (std::uint32_t r = 0; r < all.size(); ++r) all[r].transition = r;
  const std::vector<bool> fires = may_fire(all, initial);
  std::erase_if(all, [&](const Rule& rule) { return !fires[rule.transition]; });

  std::vector<bool> changes(initial.size());
  for (const Rule& rule : all) {
    prioritised = prioritised || rule.priority != all[0].priority;
    for (const Effect& effect : rule.effects) {
      if (effect.changes()) changes[effect.place] = true;
    }
  }
  for (std::uint32_t r = 0; r < all.size(); ++r) {
    std::erase_if(all[r].effects, [&](const Effect& effect) { return !changes[effect.place]; });
    for (const Effect& effect : all[r].effects) uses[effect.place].push_back({r, &effect});
    effect_count += all[r].effects.size();
  }
}

}  // namespace trawl::petri
