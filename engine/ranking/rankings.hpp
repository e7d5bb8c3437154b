#pragma once

// Orders a suite so that its most valuable tests run first (Rothermel, Untch, Chu and Harrold,
// "Prioritizing test cases for regression testing", 2001). `limit-product` and `likelihood` sort
// the tests by a product of probabilities from the model's chain. `coverage` and `mutation` are
// greedy: the next test is the one that adds most for each of its steps.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/markov/chain.hpp"
#include "engine/mutation/campaign/kill_matrix.hpp"
#include "engine/ranking/routes.hpp"

namespace trawl::ranking {

struct Ranking {
  std::vector<std::uint32_t> order;  // of the tests; ties keep the suite's
  std::vector<double> scores;        // in that order
  std::string meaning;               // of a score
};

struct RankOptions {
  Roles roles = {};
  markov::NamedNumbers weights = {};
  mutation::Selection mutants = {};
  // For `limit-product`:
  markov::NamedNumbers limits = {};  // by state name; computed if there are none
  bool over_edges = false;           // multiply the frequencies of edges, not of states
  bool largest_first = false;
  std::vector<double> listed_limits = {};  // in place of `limits`, as markov::probabilities() gives
};

// Orders one suite in several ways. It explores the model, or runs its mutants, once and only when
// a ranking needs that. The suite must outlive it.
class Ranker {
 public:
  Ranker(ModelPtr model, const Suite& suite, RankOptions options, Job& job)
      : model_(std::move(model)), suite_(suite), options_(std::move(options)), job_(job) {}

  static std::vector<std::string> names();
  // Throws InputError, and LimitReached also for a chain that has not converged.
  Ranking rank(std::string_view name);

  const mutation::KillMatrix& kills();

 private:
  struct Explored {
    Graph graph;
    Routes routes;
  };
  struct Row {
    std::string_view name;
    Ranking (Ranker::*rank)();
  };
  static std::span<const Row> rows();

  // The whole graph, and the part of it that the tests pass.
  const Explored& explored();
  const Explored& passed();
  Explored surroundings(const ModelPtr& model);
  std::vector<double> limits(std::string& basis);
  std::vector<double> edge_probabilities(const Graph& graph, std::string& basis) const;
  Ranking by_product(const Routes& routes, const std::vector<double>& factors, bool largest_first);
  Ranking by_limit_product();
  Ranking by_likelihood();
  Ranking by_coverage();
  Ranking by_mutation();

  ModelPtr model_;
  const Suite& suite_;
  RankOptions options_;
  Job& job_;
  std::optional<Explored> explored_, passed_;
  std::optional<mutation::KillMatrix> kills_;
};

// Keeps the first tests, as many as cost no more than the budget: their steps and a reset each.
void cut_to_budget(Ranking& ranking, const Suite& suite, std::uint64_t budget);

}  // namespace trawl::ranking
