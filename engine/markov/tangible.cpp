#include "engine/markov/tangible.hpp"

#include <map>

#include <fmt/core.h>

namespace trawl::markov {
namespace {

// Removes the vanishing states as Elimination does. Their numbers come before the tangible ones',
// and run against the order of a search, so that a state mostly leads to those that are done.
class Outcomes {
 public:
  // `earnings` is by state, or empty.
  Outcomes(const Chain& chain, std::span<const double> earnings, Job& job)
      : chain_(chain), number_(chain.time.size()) {
    StateId tangible = chain.vanishing, vanishing = chain.vanishing;
    for (StateId state = 0; state < number_.size(); ++state) {
      number_[state] = chain.time[state] == 0 ? --vanishing : tangible++;
    }
    for (StateId state = number_.size(); state-- > 0;) {
      job.check();
      if (chain.time[state] == 0) remove(state, earnings.empty() ? 0 : earnings[state]);
    }
    for (StateId number = rows_.size(); number-- > 0;) {
      job.check();
      Row& row = rows_[number];
      row = resolved({row.shares.begin(), row.shares.end()}, row.earned);
    }
  }

  // Calls `visit(tangible state's number, probability)`.
  template <class Visit>
  void for_each(StateId state, const Visit& visit) const {
    const StateId number = number_[state], first = chain_.vanishing;
    if (number >= first) return visit(number - first, 1.0);
    for (const auto& [outcome, share] : rows_[number].shares) visit(outcome - first, share);
  }

  // What is earned from the state on until time passes.
  double earned_from(StateId state) const {
    return number_[state] < chain_.vanishing ? rows_[number_[state]].earned : 0;
  }

 private:
  struct Row {
    std::vector<std::pair<StateId, double>> shares;
    double earned = 0;  // on the way to those states
  };

  // Replaces each removed state by its row, and scales the sum to 1.
  Row resolved(std::map<StateId, double> row, double earned) const {
    while (!row.empty() && row.begin()->first < rows_.size()) {
      const auto [removed, share] = *row.begin();
      row.erase(row.begin());
      for (const auto& [next, part] : rows_[removed].shares) row[next] += share * part;
      earned += share * rows_[removed].earned;
    }
    row.erase(rows_.size() < chain_.vanishing ? rows_.size() : kNoState);  // the state itself
    double total = 0;
    for (const auto& [next, share] : row) total += share;
    for (auto& [next, share] : row) share /= total;
    return {{row.begin(), row.end()}, earned / total};
  }

  void remove(StateId state, double earnings) {
    std::map<StateId, double> row;
    for (const EdgeId edge : chain_.graph.edges(state)) {
      row[number_[chain_.graph.target(edge)]] += chain_.graph.rate(edge);
    }
    rows_.push_back(resolved(std::move(row), earnings));
    if (rows_.back().shares.empty()) throw timeless_trap(chain_, state);
  }

  const Chain& chain_;
  std::vector<StateId> number_;
  std::vector<Row> rows_;
};

}  // namespace

InputError timeless_trap(const Chain& chain, StateId state) {
  return InputError(fmt::format(
      "no time passes once the state '{:.200}' is reached: immediate steps go on for ever",
      chain.state_name(state)));
}

Tangible tangible_part(const Chain& chain, Job& job) {
  const Outcomes outcomes(chain, {}, job);
  Tangible tangible{.graph = chain.graph};
  for (StateId state = 0; state < chain.time.size(); ++state) {
    if (chain.time[state] != 0) tangible.states.push_back(state);
  }
  tangible.start.resize(tangible.states.size());
  for (const StateId state : chain.initial) {
    outcomes.for_each(state, [&](StateId outcome, double share) {
      tangible.start[outcome] += share / chain.initial.size();
    });
  }
  if (chain.vanishing == 0) return tangible;

  RateGraphBuilder builder;
  std::vector<double> rates;
  for (const StateId state : tangible.states) {
    job.check();
    for (const EdgeId edge : chain.graph.edges(state)) {
      outcomes.for_each(chain.graph.target(edge), [&](StateId outcome, double share) {
        builder.add(outcome, rates.size());
        rates.push_back(chain.graph.rate(edge) * share);
        tangible.first_labels.push_back(chain.graph.labels[edge]);
      });
    }
    builder.end_state();
  }
  tangible.graph = std::move(builder).finish(RateGraph::table_of(std::move(rates)));
  return tangible;
}

Earnings on_tangible_states(const Chain& chain, Earnings earnings, Job& job) {
  if (chain.vanishing == 0) return earnings;
  const Outcomes outcomes(chain, earnings.by_state, job);
  for (const StateId start : chain.initial)
    earnings.at_start += outcomes.earned_from(start) / chain.initial.size();
  for (StateId state = 0; state < chain.time.size(); ++state) {
    double& amount = earnings.by_state[state];
    for (const EdgeId edge : chain.graph.edges(state))
      amount += chain.graph.rate(edge) * outcomes.earned_from(chain.graph.target(edge));
    if (chain.time[state] == 0) amount = 0;
  }
  return earnings;
}

}  // namespace trawl::markov
