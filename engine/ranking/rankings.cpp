#include "engine/ranking/rankings.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/markov/measures.hpp"
#include "engine/markov/usage.hpp"
#include "engine/ranking/surroundings.hpp"
#include "engine/support/set_cover.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"

namespace trawl::ranking {
namespace {

constexpr std::size_t kTestsAtOnce = 1024;

struct Scored {
  double score;
  std::uint32_t test;
};

// Takes the test with the most new items per step, again and again. Those that add nothing follow.
template <class ItemsByTest>
Ranking by_gain(const ItemsByTest& items, std::size_t item_count, const Suite& suite, Job& job) {
  const auto steps = [&](std::uint32_t test) {
    return std::max<std::size_t>(suite.test(test).size(), 1);
  };
  Ranking ranking;
  std::vector<bool> chosen(suite.size());
  for (const auto& [gain, test] : greedy_cover(items, item_count, steps, job)) {
    chosen[test] = true;
    ranking.order.push_back(test);
    ranking.scores.push_back(gain);
  }
  for (std::uint32_t test = 0; test < suite.size(); ++test) {
    if (!chosen[test]) ranking.order.push_back(test);
  }
  ranking.scores.resize(suite.size());
  return ranking;
}

std::vector<double> given_limits(const Graph& graph, const markov::NamedNumbers& given) {
  std::vector<double> limits;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    const std::string name = graph.state_name(state);
    const auto found = given.find(name);
    if (found == given.end() || found->second > 1) {
      throw InputError(
          fmt::format("the state '{:.200}' is given no probability from 0 to 1", name));
    }
    limits.push_back(found->second);
  }
  return limits;
}

// The list has a listed chain's states in its file's order, and no vanishing state.
std::vector<double> limits_from_list(const Graph& graph, const RankOptions& options, Job& job) {
  const std::vector<double>& list = options.listed_limits;
  const markov::ListedChain* listed = markov::listed_chain_of(*graph.model());
  if (listed == nullptr && list.size() == graph.state_count()) return list;
  const markov::Chain chain = listed != nullptr
                                  ? markov::chain_of(graph.model(), {options.weights}, job)
                                  : markov::chain_of(graph, {options.weights}, job);
  if (const std::size_t states = chain.time.size() - chain.vanishing; states != list.size()) {
    throw InputError(
        fmt::format("the list has {} probabilities, and the model {} states", list.size(), states));
  }
  std::vector<double> limits;
  auto next = list.begin();
  for (StateId state = 0; state < graph.state_count(); ++state) {
    const Word number = listed != nullptr ? graph.packed(state)[0] : 0;
    limits.push_back(listed != nullptr        ? (number < list.size() ? list[number] : 0)
                     : chain.time[state] != 0 ? *next++
                                              : 0);
  }
  return limits;
}

}  // namespace

std::span<const Ranker::Row> Ranker::rows() {
  static constexpr std::array kRows{
      Row{"limit-product", &Ranker::by_limit_product}, Row{"likelihood", &Ranker::by_likelihood},
      Row{"coverage", &Ranker::by_coverage}, Row{"mutation", &Ranker::by_mutation}};
  return kRows;
}

std::vector<std::string> Ranker::names() {
  std::vector<std::string> names;
  for (const Row& row : rows()) names.emplace_back(row.name);
  return names;
}

Ranking Ranker::rank(std::string_view name) {
  const WorkingFor working(job_);
  const auto row = std::ranges::find(rows(), name, &Row::name);
  if (row == rows().end())
    throw InputError(
        fmt::format("there is no ranking '{}'{}", name, suggestion(name, rows(), &Row::name)));
  return (this->*row->rank)();
}

const Ranker::Explored& Ranker::explored() {
  if (explored_) return *explored_;
  const Graph graph = build_graph(judging_model(model_), job_);
  const std::vector<TestRun> runs = passing_runs(graph.model(), suite_, options_.roles, job_).runs;
  return explored_.emplace(Explored{graph, Routes(graph, runs, job_)});
}

Ranker::Explored Ranker::surroundings(const ModelPtr& model) {
  const Replayed replayed = passing_runs(model, suite_, options_.roles, job_);
  const Graph graph = surroundings_of(replayed.model, replayed.runs, job_);
  return {graph, Routes(graph, replayed.runs, job_)};
}

const Ranker::Explored& Ranker::passed() {
  return passed_ ? *passed_ : passed_.emplace(surroundings(judging_model(model_)));
}

const mutation::KillMatrix& Ranker::kills() {
  if (!kills_)
    kills_ = mutation::kill_matrix(model_, suite_, options_.mutants, job_, options_.roles);
  return *kills_;
}

std::vector<double> Ranker::limits(std::string& basis) {
  const Graph& graph = explored().graph;
  basis = "the given probabilities";
  if (!options_.listed_limits.empty()) return limits_from_list(graph, options_, job_);
  if (!options_.limits.empty()) return given_limits(graph, options_.limits);
  const markov::Chain chain =
      markov::chain_of(graph, {options_.weights, markov::ChainOptions::Time::discrete, true}, job_);
  const markov::Estimate x =
      long_run(chain, {}, {markov::default_tolerance(graph.state_count())}, job_).x;
  if (!x.quality.converged)
    throw LimitReached(Limit::size, "the limiting probabilities have not converged");
  basis = chain.basis;
  return probabilities(chain, x);
}

std::vector<double> Ranker::edge_probabilities(const Graph& graph, std::string& basis) const {
  const markov::UsageModel usage(graph, options_.weights);
  basis = usage.basis();
  std::vector<double> chances;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    for (const EdgeId edge : graph.edges(state)) chances.push_back(usage.probability(state, edge));
  }
  return chances;
}

// `factors` are by edge. Their logarithms are added as whole numbers of a small unit, so that the
// same factors in another order make a tie.
Ranking Ranker::by_product(const Routes& routes, const std::vector<double>& factors,
                           bool largest_first) {
  __extension__ using Units = __int128;
  constexpr double kUnit = 0x1p-44, kForZero = 1e-300;
  std::vector<std::int64_t> logarithms;
  logarithms.reserve(factors.size());
  for (const double factor : factors)
    logarithms.push_back(std::llround(std::log10(std::max(factor, kForZero)) / kUnit));
  const double sign = largest_first ? 1 : -1;
  std::vector<Scored> tests(routes.size());
  job_.for_each_block(tests.size(), kTestsAtOnce,
                      [&](std::uint32_t begin, std::uint32_t end, unsigned) {
                        for (std::uint32_t test = begin; test < end; ++test) {
                          Units sum = 0;
                          for (const EdgeId edge : routes[test]) sum += logarithms[edge];
                          tests[test] = {sign * static_cast<double>(sum) * kUnit, test};
                        }
                      });
  std::stable_sort(tests.begin(), tests.end(),
                   [](const Scored& a, const Scored& b) { return a.score > b.score; });
  Ranking ranking;
  for (const auto& [score, test] : tests) {
    ranking.order.push_back(test);
    ranking.scores.push_back(sign * score);
  }
  return ranking;
}

Ranking Ranker::by_limit_product() {
  const Graph& graph = explored().graph;
  std::string basis, unused;
  const std::vector<double> by_state = limits(basis);
  std::vector<double> factors = edge_probabilities(graph, unused);
  for (StateId state = 0; state < graph.state_count(); ++state) {
    for (const EdgeId edge : graph.edges(state)) {
      factors[edge] =
          options_.over_edges ? by_state[state] * factors[edge] : by_state[graph.target(edge)];
    }
  }
  Ranking ranking = by_product(explored().routes, factors, options_.largest_first);
  ranking.meaning = fmt::format("log10 of the product of the limits of its {}, from {}",
                                options_.over_edges ? "edges" : "states", basis);
  return ranking;
}

Ranking Ranker::by_likelihood() {
  std::string basis;
  // Only the whole graph shows whether a weight's name is a mistake.
  const auto& [graph, routes] = options_.weights.empty() ? passed() : explored();
  Ranking ranking = by_product(routes, edge_probabilities(graph, basis), /*largest_first=*/true);
  ranking.meaning = "log10 of its probability, from " + basis;
  return ranking;
}

Ranking Ranker::by_coverage() {
  std::optional<Explored> within;
  if (model_->is_restricted()) within.emplace(surroundings(model_));
  const auto& [graph, routes] = within ? *within : passed();
  Ranking ranking = by_gain(routes, graph.edge_count(), suite_, job_);
  ranking.meaning = "new edges per step";
  return ranking;
}

Ranking Ranker::by_mutation() {
  Ranking ranking = by_gain(kills().kills, kills().mutants, suite_, job_);
  ranking.meaning = "newly killed mutants per step";
  return ranking;
}

void cut_to_budget(Ranking& ranking, const Suite& suite, std::uint64_t budget) {
  std::size_t kept = 0;
  for (; kept < ranking.order.size() && suite.test(ranking.order[kept]).size() < budget; ++kept) {
    budget -= suite.test(ranking.order[kept]).size() + 1;
  }
  ranking.order.resize(kept);
  ranking.scores.resize(kept);
}

}  // namespace trawl::ranking
