#include "tools/reward_figures.hpp"

#include "engine/markov/measures.hpp"
#include "engine/markov/tangible.hpp"
#include "engine/markov/transient.hpp"

namespace trawl {

RewardFigures::RewardFigures(const markov::Chain& chain, const std::vector<Reward>& rewards,
                             const std::vector<Formula>& visited,
                             const std::vector<std::string>& visited_names, Job& job)
    : chain_(chain), earnings_(markov::listed_earnings(chain)) {
  for (const Reward& reward : rewards) {
    require_new_name(reward, earnings_, &markov::Earnings::name);
    earnings_.push_back(earnings_of(chain, reward, job));
  }
  rewards_ = earnings_.size();
  for (std::size_t i = 0; i < visited.size(); ++i)
    earnings_.push_back(visits_to(chain, states_where(chain, visited[i], job), visited_names[i]));
}

void RewardFigures::add_long_run(const markov::LongRun& run, Estimates& result) const {
  Estimates::Figures rates, totals;
  for (const markov::Earnings& earnings : earnings_) {
    rates.emplace_back(earning_rate(earnings, chain_, run.x));
    if (!chain_.start_is_open) totals.push_back(earned_in_all(earnings, chain_, run));
  }
  add("reward", "visit_rate", rates, result);
  if (!chain_.start_is_open) add("accumulated_reward", "visits", totals, result);
}

markov::Quality RewardFigures::add_moment(double time, const markov::Estimate& x,
                                          const markov::SolverOptions& options, Estimates& result,
                                          Job& job) const {
  const markov::Estimate until = distribution_until(chain_, time, options, job);
  Estimates::Figures rates, totals;
  for (const markov::Earnings& earnings : earnings_) {
    const markov::Earnings tangible = on_tangible_states(chain_, earnings, job);
    rates.emplace_back(earning_rate(tangible, chain_, x));
    totals.emplace_back(earned(tangible, chain_, until));
  }
  add("reward", "visit_rate", rates, result);
  add("accumulated_reward", "visits", totals, result);
  return until.quality;
}

void RewardFigures::add_passage(const std::string& name, const markov::Passage& passage,
                                const markov::StateFlags& goal, Estimates& result) const {
  Estimates::Figures totals;
  for (const markov::Earnings& earnings : earnings_)
    totals.push_back(earned_on_passage(earnings, chain_, passage, goal));
  add("reward_to_reach", "visits_to_reach", totals, result, name);
}

void RewardFigures::add(const char* reward_key, const char* visits_key,
                        const Estimates::Figures& figures, Estimates& result,
                        const std::optional<std::string>& group) const {
  const auto add_some = [&](const char* key, std::size_t first, std::size_t end) {
    if (first == end) return;
    std::vector<std::string> names;
    for (std::size_t i = first; i < end; ++i) names.push_back(earnings_[i].name);
    const auto some = std::span(figures).subspan(first, end - first);
    result.add(key, {some.begin(), some.end()}, Estimates::names_in(std::move(names)), group);
  };
  add_some(reward_key, 0, rewards_);
  add_some(visits_key, rewards_, earnings_.size());
}

}  // namespace trawl
