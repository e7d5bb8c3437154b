#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/starts.hpp"
#include "engine/markov/balance.hpp"
#include "engine/model/step_weights.hpp"

namespace trawl::markov {

using trawl::kUnnamedStep;
using trawl::NamedNumbers;

struct ChainOptions {
  enum class Time { as_model, discrete, continuous };

  // By input or transition. Each replaces the rate or weight that the model gives.
  NamedNumbers weights;
  Time time = Time::as_model;
  bool restart = false;  // a dead end leads back to the start
};

// What each label of a graph counts for against the other steps of its state.
struct StepWeights {
  std::vector<double> amounts;
  std::vector<bool> immediate;
  std::vector<bool> overtaken;  // by edge: an immediate step comes first; empty if none does
  bool continuous = false;
  bool kind_is_open = false;  // discrete is only a guess, as ListedChain explains
  std::string basis;          // where they come from, such as "the model's rates"
};

// Throws InputError, also for a weight whose name the model lacks.
StepWeights weigh_steps(const Graph& graph, const ChainOptions& options);

// A Markov chain of any kind in one form. If x balances the graph, a state's share of the time is
// its x times `time`, and an edge is taken its source's x times its rate in a unit of time. So
// `time` is 1 in continuous time, the sum of the state's weights in discrete time, and 0 for a
// vanishing state: one that an immediate step leaves.
struct Chain {
  // Of a label below `steps`. The others belong to the edges of a restart.
  Step step(LabelId label) const;
  std::string state_name(StateId state) const;
  // Calls `visit(state, packed state)`.
  template <class Visit>
  void for_each_state(std::size_t begin, std::size_t end, Visit&& visit) const {
    if (explored) return explored->for_each_state(begin, end, visit);
    for (Word state = begin; state < end; ++state) visit(state, StateView(&state, 1));
  }

  ModelPtr model;
  std::optional<Graph> explored;  // its states are the chain's; empty for a ListedChain
  RateGraph graph;
  std::vector<StateId> initial;  // equally likely
  StateWeights time;
  StateId vanishing = 0;
  LabelId steps = 0;
  bool continuous = false;
  bool kind_is_open = false, start_is_open = false;  // as for a ListedChain
  std::string basis;
};

// Throws the InputError that asks whether the chain is discrete. `what` depends on that.
[[noreturn]] void ask_for_kind(std::string_view what);

// Throws InputError if a restriction has cut steps, whose odds would go to the others.
void refuse_cuts(const Graph& graph);

// A ListedChain keeps its own states, and any other model is explored.
Chain chain_of(const ModelPtr& model, const ChainOptions& options, Job& job);
Chain chain_of(const Graph& graph, const ChainOptions& options, Job& job);

}  // namespace trawl::markov
