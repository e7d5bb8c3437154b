#pragma once

#include <string>
#include <vector>

#include "engine/markov/rewards.hpp"
#include "tools/estimates.hpp"

namespace trawl {

// The rewards and visits that `markov` was asked for, on one chain.
class RewardFigures {
 public:
  // The chain must outlive it. The rewards of its files come first.
  RewardFigures(const markov::Chain& chain, const std::vector<Reward>& rewards,
                const std::vector<Formula>& visited, const std::vector<std::string>& visited_names,
                Job& job);

  bool empty() const { return earnings_.empty(); }
  std::vector<markov::StateWeights> wanted() const { return markov::wanted_for(earnings_); }

  void add_long_run(const markov::LongRun& run, Estimates& result) const;
  // `x` is the distribution at that time.
  markov::Quality add_moment(double time, const markov::Estimate& x,
                             const markov::SolverOptions& options, Estimates& result,
                             Job& job) const;
  void add_passage(const std::string& name, const markov::Passage& passage,
                   const markov::StateFlags& goal, Estimates& result) const;

 private:
  // Takes a figure for each of `earnings_`.
  void add(const char* reward_key, const char* visits_key, const Estimates::Figures& figures,
           Estimates& result, const std::optional<std::string>& group = {}) const;

  const markov::Chain& chain_;
  std::vector<markov::Earnings> earnings_;  // the rewards, and then the visits
  std::size_t rewards_ = 0;
};

}  // namespace trawl
