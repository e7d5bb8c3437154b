#include "engine/markov/usage.hpp"

#include <algorithm>

#include "engine/graph/reachable.hpp"
#include "engine/support/memory.hpp"

namespace trawl::markov {

UsageModel::UsageModel(Graph graph, const NamedNumbers& weights, StateFlags sinks)
    : graph_(std::move(graph)),
      weights_(weigh_steps(graph_, {weights, ChainOptions::Time::discrete})),
      totals_(graph_.state_count()),
      sinks_(std::move(sinks)) {
  refuse_cuts(graph_);
  if (start_is_open(*graph_.model())) ask_for_start("a use", *graph_.model());
  const bool given = !sinks_.empty();
  sinks_.resize(graph_.state_count());
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    for (const EdgeId edge : graph_.edges(state)) totals_[state] += weight(edge);
    sinks_[state] = totals_[state] == 0 || (given ? sinks_[state] : is_usual_sink(state));
  }
  const bool starts_in_sink = sinks_[kInitialState];
  sinks_[kInitialState] = totals_[kInitialState] == 0;
  returns_ = starts_in_sink || (!given && std::count(sinks_.begin(), sinks_.end(), true) == 0);
}

bool UsageModel::is_usual_sink(StateId state) const {
  bool stays = true, restarts = true;
  for (const EdgeId edge : graph_.edges(state)) {
    if (weight(edge) == 0) continue;
    stays &= graph_.target(edge) == state;
    restarts = restarts && graph_.target(edge) == kInitialState &&
               graph_.step_of(edge).input.starts_with(kUnnamedStep);
  }
  return stays || restarts;
}

std::vector<bool> UsageModel::usable_edges() const {
  std::vector<bool> usable(graph_.edge_count());
  reachable_from(graph_, {&kInitialState, 1}, [&](StateId source, EdgeId edge) {
    if ((source != kInitialState && sinks_[source]) || weight(edge) == 0) return false;
    usable[edge] = true;
    return true;
  });
  return usable;
}

bool UsageModel::draw(Random& random, std::uint64_t most_steps, Path& path, const Job& job) const {
  path.clear();
  WeightedChoice choice;
  for (StateId state = kInitialState; path.empty() ? !sinks_[state] : !ends_at(state);) {
    job.check();
    if (path.size() == most_steps) return false;
    choice.clear();
    for (const EdgeId edge : graph_.edges(state)) choice.add(weight(edge));
    const EdgeId chosen = graph_.edges(state).first + choice.at(random.fraction());
    path.push_back(chosen);
    state = graph_.target(chosen);
  }
  return true;
}

// Only a tested edge needs a rate of its own. The others keep their few labels, which sweep faster.
Chain UsageModel::chain(const Experience* tested, const Job& job) const {
  const StateId states = graph_.state_count(), back = states, failure = states + 1;
  require_memory(graph_.edge_count() * 16);
  const double untested = tested != nullptr ? 0.5 : 1;
  std::vector<double> rates = weights_.amounts;
  for (double& rate : rates) rate *= untested;
  const auto label_of = [&](double rate) {
    rates.push_back(rate);
    return static_cast<LabelId>(rates.size() - 1);
  };
  RateGraphBuilder builder;
  StateWeights time(states + 2, 1);
  for (StateId state = 0; state < time.size(); ++state, builder.end_state()) {
    job.check();
    if (state >= states || sinks_[state]) continue;
    time[state] = is_entry(state) ? 0 : totals_[state];
    double failing = 0;
    for (const EdgeId edge : graph_.edges(state)) {
      if (weight(edge) == 0) continue;
      LabelId label = graph_.label(edge);
      if (tested != nullptr && !is_entry(state)) {
        const double passes = tested->passed[edge] + 1, failures = tested->failed[edge] + 1;
        if (passes != failures) label = label_of(weight(edge) * passes / (passes + failures));
        failing += weight(edge) * failures / (passes + failures);
      }
      const StateId next = graph_.target(edge);
      builder.add(returns_ && next == kInitialState ? back : next, label);
    }
    if (failing > 0) builder.add(failure, label_of(failing));
  }
  return {.graph = std::move(builder).finish(RateGraph::table_of(std::move(rates))),
          .initial = {kInitialState},
          .time = std::move(time)};
}

Passage UsageModel::passage(const Chain& uses, Job& job) const {
  StateFlags goal = sinks_;
  goal.insert(goal.end(), {true, false});
  return passage_to(uses, goal, {default_tolerance(graph_.state_count())}, job);
}

UsageModel::Statistics UsageModel::statistics(Job& job) const {
  const Chain uses = chain(nullptr, job);
  const Passage use = passage(uses, job);
  Statistics statistics{.length = use.time, .quality = use.x.quality};
  if (!use.time) return statistics;
  const double all = use.time->value + 1;
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    Figure visits = figure_at(use.x, state) * uses.time[state];
    if (state == kInitialState) visits += figure_at(use.x, graph_.state_count());
    visits.error += visits.value * use.time->error / all;
    statistics.occupancy.push_back(visits * (1 / all));
  }
  return statistics;
}

std::optional<Figure> UsageModel::discriminant(const Statistics& statistics,
                                               const Experience& tested) const {
  if (!statistics.length) return std::nullopt;
  const std::vector<bool> usable = usable_edges();
  const auto count = [&](EdgeId edge) -> double {
    return tested.passed[edge] + tested.failed[edge];
  };
  Figure bits;
  for (StateId state = 0; state < graph_.state_count(); ++state) {
    double taken = 0;
    for (const EdgeId edge : graph_.edges(state)) taken += count(edge);
    for (const EdgeId edge : graph_.edges(state)) {
      if (!usable[edge] || is_entry(state)) continue;
      if (count(edge) == 0) return std::nullopt;
      const double expected = probability(state, edge);
      bits += statistics.occupancy[state] * (expected * std::log2(expected * taken / count(edge)));
    }
  }
  return bits;
}

Passage UsageModel::reliability(const Experience& tested, Job& job) const {
  return passage(chain(&tested, job), job);
}

}  // namespace trawl::markov
