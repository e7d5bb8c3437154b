#include "engine/models/petri/pump.hpp"

#include <algorithm>
#include <limits>

#include "engine/model/token_game.hpp"
#include "engine/support/random.hpp"

namespace trawl::petri {
namespace {

// A stretch of a walk, compared with the marking at its start.
class Stretch {
 public:
  Stretch(const Rules& rules, TokenGame& game)
      : rules_(rules), game_(game), start_(game.marking()) {}

  bool fire(std::uint32_t rule) {
    count_differences(rule, -1);
    const bool fits = game_.fire(rule);
    count_differences(rule, 1);
    fired_.push_back(rule);
    return fits;
  }

  bool covers_start() const { return fewer_ == 0; }

  std::vector<std::uint32_t> pumped_places() const {
    return petri::pumped_places(rules_, start_, game_.marking(), fired_);
  }

 private:
  void count_differences(std::uint32_t rule, int sign) {
    for (const Effect& effect : rules_.all[rule].effects) {
      if (game_.marking()[effect.place] < start_[effect.place]) fewer_ += sign;
    }
  }

  const Rules& rules_;
  TokenGame& game_;
  Marking start_;
  std::vector<std::uint32_t> fired_;
  std::int64_t fewer_ = 0;  // places that hold fewer tokens than at the start
};

}  // namespace

std::vector<std::uint32_t> pumped_places(const Rules& rules, const Marking& before,
                                         const Marking& after,
                                         std::span<const std::uint32_t> fired) {
  const auto grew = [&](std::uint32_t place) { return after[place] > before[place]; };
  std::int64_t least_priority = std::numeric_limits<std::int64_t>::max();
  for (const std::uint32_t rule : fired) {
    least_priority = std::min(least_priority, rules.all[rule].priority);
    for (const Effect& effect : rules.all[rule].effects) {
      if (after[effect.place] < before[effect.place]) return {};
      if (grew(effect.place) && (effect.resets || effect.most != kUnlimited)) return {};
    }
  }
  std::vector<std::uint32_t> places;
  for (std::uint32_t place = 0; place < before.size(); ++place) {
    if (!grew(place)) continue;
    for (const auto& [rule, effect] : rules.uses[place]) {
      if (effect->least != 0 && rules.all[rule].priority > least_priority) return {};
    }
    places.push_back(place);
  }
  return places;
}

// A walk always fires its favourite among the enabled rules, so it soon runs in a circle while the
// rest of the net stands still. Stretches of doubling length catch the circle, as in Brent's
// method.
std::vector<std::uint32_t> find_pump(const Rules& rules, const std::vector<Marking>& starts,
                                     std::uint64_t steps) {
  Random random(steps);
  TokenGame game(rules);
  const std::uint64_t longest = steps / 4;
  for (std::uint64_t done = 0; done < steps && !starts.empty();) {
    if (done == 0 || random.below(4) == 0 || game.enabled().empty()) {
      game.go_to(starts[random.below(starts.size())]);
    }
    const auto favour = [salt = random.bits() | 1](std::uint32_t rule) {
      const std::uint64_t mixed = (rule + 1) * salt;
      return (mixed ^ mixed >> 32) * salt;
    };
    bool ended = false;
    for (std::uint64_t length = 2; !ended && length <= longest; length *= 2) {
      Stretch stretch(rules, game);
      done += 1 + rules.initial.size() / 256;
      for (std::uint64_t step = 0; !ended && step < length; ++step, ++done) {
        const auto enabled = game.enabled();
        done += enabled.size() / 32;
        ended = enabled.empty() || !stretch.fire(std::ranges::max(enabled, {}, favour));
        if (ended || !stretch.covers_start()) continue;
        if (auto places = stretch.pumped_places(); !places.empty()) return places;
        ended = true;
      }
    }
  }
  return {};
}

}  // namespace trawl::petri
