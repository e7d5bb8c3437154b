// Both agglomerations remove a place by joining each rule that fills it with each that empties it.
// Either the consumers are moved forward in a run, or the producers back. That is sound if the
// rules that are moved are unseen by the goals, and only leave more tokens for the rules that they
// pass.

#include <algorithm>
#include <map>
#include <optional>

#include "engine/symbolic/reduction/reductions.hpp"

namespace trawl::reduction {
namespace {

class Agglomerator {
 public:
  using Effect = petri::Effect;
  using Tokens = petri::Tokens;

  explicit Agglomerator(NetDraft& draft)
      : draft_(draft),
        rules_(draft.rules()),
        initial_(rules_.initial),
        replaced_(rules_.all.size()),
        testers_(initial_.size()) {
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      bool plain = !draft.read[place].any();
      for (const auto& [rule, effect] : rules_.uses[place]) {
        plain = plain && !effect->resets && effect->most == petri::kUnlimited &&
                std::max({effect->least, effect->gain, initial_[place]}) <= kLargestCount;
        testers_[place] += effect->least != 0 ? 1 : 0;
      }
      is_plain_.push_back(plain);
    }
  }

  bool fire_consumers_at_once() {
    return remove_places([&](std::uint32_t place, const Neighbours& around) {
      const bool has_choice = around.consumers.size() > 1;
      if (initial_[place] > (has_choice ? 0 : kMostRepeats) || (has_choice && around.most_put > 1))
        return false;
      if (!moves_freely(around.consumers, place, [](const Effect& e) { return e.least == 0; }))
        return false;
      for (; initial_[place] > 0; --initial_[place]) {
        draft_.mapping.opening.push_back(draft_.mapping.of_rule[around.consumers[0]]);
        for (const Effect& effect : rules_.all[around.consumers[0]].effects)
          initial_[effect.place] += effect.gain;
      }
      return true;
    });
  }

  bool delay_producers() {
    return remove_places([&](std::uint32_t place, const Neighbours& around) {
      // In a dead marking the producers have caught up. So nothing else may want their tokens, and
      // they must run out of them.
      const bool catches_up = draft_.keeps_deadlocks;
      const auto only_takes = [&](const Effect& e) {
        return e.gain == 0 && e.least == e.loss && (!catches_up || testers_[e.place] == 1);
      };
      const auto runs_out = [&](std::uint32_t rule) {
        return std::ranges::any_of(rules_.all[rule].effects, &Effect::loss);
      };
      if (initial_[place] != 0 || around.most_put > 1 ||
          !moves_freely(around.producers, place, only_takes)) {
        return false;
      }
      if (!catches_up) return true;
      if (!std::ranges::all_of(around.producers, runs_out)) return false;
      for (const std::uint32_t rule : around.producers)
        draft_.mapping.delayed.push_back(draft_.mapping.of_rule[rule]);
      return true;
    });
  }

 private:
  // These keep the sums from overflowing, and a recipe from growing exponentially.
  static constexpr Tokens kLargestCount = Tokens{1} << 32, kMostRepeats = 64;
  static constexpr std::uint64_t kLongestRecipe = 4096;

  struct Neighbours {
    std::vector<std::uint32_t> producers, consumers;
    Tokens most_put = 0;
  };

  // None unless each rule either only fills the place or takes one token, and joining them does not
  // make the net larger. A rule is replaced at most once in a pass.
  std::optional<Neighbours> neighbours(std::uint32_t place) const {
    if (!is_plain_[place]) return std::nullopt;
    Neighbours around;
    for (const auto& [rule, effect] : rules_.uses[place]) {
      const bool produces = effect->least == 0 && effect->gain != 0 && effect->gain <= kMostRepeats;
      if (replaced_[rule] || (!produces && (effect->least != 1 || effect->loss != 1)) ||
          draft_.mapping.recipes.length(draft_.mapping.of_rule[rule]) > kLongestRecipe) {
        return std::nullopt;
      }
      (produces ? around.producers : around.consumers).push_back(rule);
      around.most_put = std::max(around.most_put, effect->gain);
    }
    const std::size_t in = around.producers.size(), out = around.consumers.size();
    if (out == 0 || in * out > in + out) return std::nullopt;
    return around;
  }

  bool moves_freely(const std::vector<std::uint32_t>& rules, std::uint32_t place,
                    const auto& test) const {
    return std::ranges::all_of(rules, [&](std::uint32_t rule) {
      return std::ranges::all_of(rules_.all[rule].effects, [&](const Effect& effect) {
        return effect.place == place || (is_plain_[effect.place] && test(effect));
      });
    });
  }

  // The places that both rules touch are plain. Only a consumer without other inputs is repeated.
  DraftRule joined(std::uint32_t producer, std::uint32_t consumer, std::uint32_t place) {
    std::map<std::uint32_t, Effect> effects;
    for (const Effect& effect : rules_.all[producer].effects) effects[effect.place] = effect;
    const Tokens times = effects[place].gain;
    for (Effect second : rules_.all[consumer].effects) {
      second.gain *= times;
      const auto [found, is_new] = effects.try_emplace(second.place, second);
      if (is_new) continue;
      Effect& both = found->second;
      both.least = std::max(both.least + both.gain, second.least + both.loss) - both.gain;
      const Tokens loss = both.loss + second.loss, gain = both.gain + second.gain;
      both.loss = loss - std::min(loss, gain);
      both.gain = gain - std::min(loss, gain);
    }
    effects.erase(place);
    RunMapping& mapping = draft_.mapping;
    DraftRule rule{
        {}, mapping.recipes.sequence(mapping.of_rule[producer], mapping.of_rule[consumer], times)};
    for (const auto& [other, effect] : effects) rule.effects.push_back(effect);
    return rule;
  }

  bool remove_places(const auto& prepare) {
    std::vector<DraftRule> added;
    bool changed = false;
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      draft_.job.check();
      const std::optional<Neighbours> around = neighbours(place);
      if (!around || !prepare(place, *around)) continue;
      changed = true;
      for (const auto& [rule, effect] : rules_.uses[place]) replaced_[rule] = true;
      for (const std::uint32_t producer : around->producers) {
        for (const std::uint32_t consumer : around->consumers)
          added.push_back(joined(producer, consumer, place));
      }
    }
    if (!changed) return false;
    std::vector<DraftRule> rules = draft_.rules_without(replaced_);
    std::ranges::move(added, std::back_inserter(rules));
    draft_.replace(std::move(initial_), std::move(rules));
    return true;
  }

  NetDraft& draft_;
  const petri::Rules& rules_;
  petri::Marking initial_;
  std::vector<bool> replaced_;  // by rule
  // By place. No goal reads a plain one, no rule resets it, and more tokens disable nothing.
  std::vector<bool> is_plain_;
  std::vector<std::uint32_t> testers_;
};

}  // namespace

bool fire_consumers_at_once(NetDraft& draft) {
  return Agglomerator(draft).fire_consumers_at_once();
}
bool delay_producers(NetDraft& draft) { return Agglomerator(draft).delay_producers(); }

}  // namespace trawl::reduction
