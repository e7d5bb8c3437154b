#include "engine/model/token_game.hpp"

#include <algorithm>
#include <utility>

namespace trawl::petri {

TokenGame::TokenGame(const Rules& rules)
    : rules_(rules),
      marking_(rules.initial),
      unmet_(rules.all.size()),
      position_(rules.all.size()) {
  for (std::uint32_t r = 0; r < rules.all.size(); ++r) {
    for (const Effect& effect : rules.all[r].effects) {
      unmet_[r] += effect.allows(marking_[effect.place]) ? 0 : 1;
    }
    if (unmet_[r] == 0) enable(r);
  }
}

void TokenGame::enable(std::uint32_t rule) {
  position_[rule] = static_cast<std::uint32_t>(enabled_.size());
  enabled_.push_back(rule);
  if (notes_flips_) flips_.emplace_back(rule, true);
}

void TokenGame::set(std::uint32_t place, Tokens tokens) {
  const Tokens before = std::exchange(marking_[place], tokens);
  if (before == tokens) return;
  work_ += rules_.uses[place].size();
  for (const auto& [rule, effect] : rules_.uses[place]) {
    const bool allowed = effect->allows(tokens);
    if (allowed == effect->allows(before)) continue;
    if (allowed) {
      if (--unmet_[rule] == 0) enable(rule);
    } else if (unmet_[rule]++ == 0) {
      position_[enabled_.back()] = position_[rule];
      enabled_[position_[rule]] = enabled_.back();
      enabled_.pop_back();
      if (notes_flips_) flips_.emplace_back(rule, false);
    }
  }
}

void TokenGame::go_to(const Marking& marking) {
  work_ += marking.size() / 4 + 1;
  for (std::uint32_t place = 0; place < marking.size(); ++place) set(place, marking[place]);
}

std::span<const std::uint32_t> TokenGame::enabled() {
  if (!rules_.prioritised) return enabled_;
  work_ += enabled_.size();
  urgent_.clear();
  for (const std::uint32_t rule : enabled_) {
    const std::int64_t priority = rules_.all[rule].priority;
    if (!urgent_.empty() && priority > rules_.all[urgent_[0]].priority) urgent_.clear();
    if (urgent_.empty() || priority == rules_.all[urgent_[0]].priority) urgent_.push_back(rule);
  }
  return urgent_;
}

bool TokenGame::is_enabled(std::uint32_t rule) {
  return unmet_[rule] == 0 &&
         (!rules_.prioritised || rules_.all[enabled()[0]].priority == rules_.all[rule].priority);
}

bool TokenGame::fire(std::uint32_t rule) {
  const std::vector<Effect>& effects = rules_.all[rule].effects;
  work_ += effects.size() + 4;
  if (std::ranges::any_of(effects,
                          [&](const Effect& e) { return e.overflows(marking_[e.place]); })) {
    return false;
  }
  for (const Effect& effect : effects) set(effect.place, effect.after(marking_[effect.place]));
  return true;
}

}  // namespace trawl::petri
