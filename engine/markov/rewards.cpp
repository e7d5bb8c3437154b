#include "engine/markov/rewards.hpp"

#include <fmt/core.h>

#include "engine/logic/conditions.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/markov/measures.hpp"

namespace trawl::markov {
namespace {

// By label: the rate of its edges if they earn the term, and otherwise 0.
std::vector<double> earning_rates(const Chain& chain, const Reward::Term& term) {
  std::vector<double> rates(chain.graph.rates->size());
  for (LabelId label = 0; label < chain.steps; ++label) {
    if (term.is_earned_by(chain.step(label))) rates[label] = (*chain.graph.rates)[label];
  }
  return rates;
}

Earnings outside_of(const StateFlags& states, Earnings earnings) {
  for (StateId state = 0; state < states.size(); ++state) {
    if (states[state]) earnings.by_state[state] = 0;
  }
  return earnings;
}

}  // namespace

Earnings earnings_of(const Chain& chain, const Reward& reward, Job& job) {
  Earnings earnings{reward.name, std::vector<double>(chain.time.size())};
  std::vector<Formula::NodeId> roots;
  std::vector<std::vector<double>> rates;
  for (const Reward::Term& term : reward.terms) {
    roots.insert(roots.end(), term.factors.begin(), term.factors.end());
    rates.push_back(term.steps.empty() ? std::vector<double>() : earning_rates(chain, term));
  }
  const auto weight_of = [&](std::size_t term, StateId state) {
    if (rates[term].empty()) return chain.time[state];
    double total = 0;
    for (const EdgeId edge : chain.graph.edges(state))
      total += rates[term][chain.graph.labels[edge]];
    return total;
  };
  const auto add = [&](StateId first, unsigned count, const Conditions& conditions) {
    for (std::size_t term = 0; term < rates.size(); ++term) {
      Conditions::Column product;
      product.fill(reward.terms[term].constant);
      for (const Formula::NodeId factor : reward.terms[term].factors) {
        const Conditions::Column values = conditions.values(factor);
        for (unsigned lane = 0; lane < count; ++lane)
          product[lane] = times_factor(product[lane], values[lane]);
      }
      for (unsigned lane = 0; lane < count; ++lane)
        earnings.by_state[first + lane] +=
            times_factor(product[lane], weight_of(term, first + lane));
    }
  };
  judge_states(chain, reward.formula, roots, job, add);
  for (StateId state = 0; state < chain.time.size(); ++state) {
    if (std::isfinite(earnings.by_state[state])) continue;
    throw InputError(fmt::format("the reward '{:.200}' is no number in the state '{:.200}'",
                                 reward.name, chain.state_name(state)));
  }
  return earnings;
}

std::vector<Earnings> listed_earnings(const Chain& chain) {
  std::vector<Earnings> all;
  const ListedChain* listed = listed_chain_of(*chain.model);
  if (listed == nullptr || chain.explored) return all;
  for (const ListedChain::Rewards& rewards : listed->rewards) {
    Earnings& earnings = all.emplace_back(Earnings{rewards.name, rewards.of_state});
    for (StateId state = 0; state < chain.time.size(); ++state) {
      earnings.by_state[state] *= chain.time[state];
      if (rewards.of_edge.empty()) continue;
      // The chain has the user's weights, but may have dropped the edges of weight 0.
      for (const EdgeId edge : listed->graph.edges(state)) {
        earnings.by_state[state] +=
            (*chain.graph.rates)[listed->graph.labels[edge]] * rewards.of_edge[edge];
      }
    }
  }
  return all;
}

Earnings visits_to(const Chain& chain, const StateFlags& states, std::string name) {
  Earnings earnings{std::move(name), std::vector<double>(states.size())};
  for (const StateId start : chain.initial)
    earnings.at_start += states[start] ? 1.0 / chain.initial.size() : 0;
  for (StateId state = 0; state < states.size(); ++state) {
    for (const EdgeId edge : chain.graph.edges(state)) {
      if (states[chain.graph.target(edge)]) earnings.by_state[state] += chain.graph.rate(edge);
    }
  }
  return earnings;
}

std::vector<StateWeights> wanted_for(const std::vector<Earnings>& all) {
  std::vector<StateWeights> wanted;
  for (const Earnings& earnings : all) {
    for (double& weight : wanted.emplace_back(earnings.by_state)) weight = std::abs(weight);
  }
  return wanted;
}

Figure earning_rate(const Earnings& earnings, const Chain& chain, const Estimate& x) {
  return weighted_sum(earnings.by_state, chain, x);
}

Figure earned(const Earnings& earnings, const Chain& chain, const Estimate& x) {
  Figure total = earning_rate(earnings, chain, x);
  total += {earnings.at_start, 0};
  return total;
}

std::optional<Figure> earned_on_passage(const Earnings& earnings, const Chain& chain,
                                        const Passage& passage, const StateFlags& goal) {
  if (!passage.time) return std::nullopt;
  return earned(outside_of(goal, earnings), chain, passage.x);
}

std::optional<Figure> earned_in_all(const Earnings& earnings, const Chain& chain,
                                    const LongRun& run) {
  for (StateId state = 0; state < run.recurs.size(); ++state) {
    if (run.recurs[state] && earnings.by_state[state] != 0) return std::nullopt;
  }
  if (run.settling.value.empty()) return Figure{earnings.at_start, 0};
  return earned(earnings, chain, run.settling);
}

}  // namespace trawl::markov
