#include "engine/models/petri/sample.hpp"

#include <algorithm>
#include <random>

#include "engine/model/token_game.hpp"

namespace trawl::petri {

Sample sample_walks(const Rules& rules, const Marking& start) {
  constexpr std::uint64_t kWalks = 8;
  Sample sample{start, std::vector<Sample::Snapshots>(start.size())};
  const std::uint64_t snapshots = Sample::Snapshots().size();
  const std::uint64_t budget = 60'000 + 50 * rules.effect_count;
  std::minstd_rand random;
  TokenGame game(rules);
  std::uint64_t taken = 0;
  while (game.work() < budget) {
    game.go_to(start);
    // Each walk shuns some rules, so that tokens pile up before them.
    const auto shunned = [salt = random()](std::uint32_t rule) {
      return (rule + salt) * salt * 0x9E3779B97F4A7C15 >> 62 == 0;
    };
    for (const std::uint64_t end = game.work() + budget / kWalks; game.work() < end;) {
      const auto enabled = game.enabled();
      if (enabled.empty()) break;
      std::uint32_t rule = enabled[random() % enabled.size()];
      for (int retry = 0; retry < 3 && shunned(rule); ++retry) {
        rule = enabled[random() % enabled.size()];
      }
      if (!game.fire(rule)) break;
      for (const Effect& effect : rules.all[rule].effects) {
        Tokens& most = sample.most[effect.place];
        most = std::max(most, game.marking()[effect.place]);
      }
      if (taken < snapshots && taken * budget <= game.work() * snapshots) {
        for (std::size_t place = 0; place < start.size(); ++place) {
          if (game.marking()[place] != 0) sample.marked[place].set(taken);
        }
        ++taken;
      }
    }
  }
  return sample;
}

}  // namespace trawl::petri
