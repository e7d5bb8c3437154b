#include "engine/markov/chain.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/graph/build.hpp"
#include "engine/markov/inflows.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/suggestion.hpp"

namespace trawl::markov {
namespace {

class GivenWeights {
 public:
  GivenWeights(const Model& model, const NamedNumbers& weights) : weights_(weights) {
    if (weights.empty()) return;
    for (const Transition& transition : model.outline().transitions) {
      const std::optional<double> by_name = find(transition.name);
      by_transition_.push_back(by_name ? by_name : find(transition.id));
    }
  }

  // A step that fires several named transitions takes the first one's.
  std::optional<double> of(const Step& step) {
    if (weights_.empty()) return std::nullopt;
    const std::optional<double> by_input = find(step.input);
    for (const std::uint32_t fired : step.transitions) {
      // A machine's transition is more particular than its input, but a binding more than a net's.
      if (by_transition_[fired] && !(by_input && !step.binding.empty()))
        return by_transition_[fired];
    }
    return by_input;
  }

  void require_all_used(const Outline& outline) const {
    for (const auto& [name, weight] : weights_) {
      if (used_.contains(name)) continue;
      throw InputError(
          fmt::format("the weights name '{}', which is no transition and no input that occurs{}",
                      name, suggestion(name, outline.transitions, &Transition::name)));
    }
  }

 private:
  std::optional<double> find(const std::string& name) {
    const auto found = weights_.find(name);
    if (found == weights_.end()) return std::nullopt;
    used_.insert(found->first);
    return found->second;
  }

  const NamedNumbers& weights_;
  std::vector<std::optional<double>> by_transition_;
  std::set<std::string_view> used_;
};

template <class StepOf>
StepWeights weigh(const Model& model, LabelId labels, const StepOf& step_of,
                  const ChainOptions& options) {
  GivenWeights given(model, options.weights);
  StepWeights weights;
  bool rates = false, own_weights = false, draws = false;
  std::optional<std::string> unweighted;
  for (LabelId label = 0; label < labels; ++label) {
    const Step& step = step_of(label);
    const std::optional<double> chosen = given.of(step), own = step.rate ? step.rate : step.weight;
    weights.amounts.push_back(chosen.value_or(own.value_or(1)) * step.probability);
    weights.immediate.push_back(step.weight && !step.rate);
    rates |= step.rate.has_value();
    own_weights |= step.weight.has_value();
    draws |= step.probability != 1;
    if (!chosen && !own) unweighted = step.input;
  }
  given.require_all_used(model.outline());
  if (rates && unweighted) {
    throw InputError(fmt::format(
        "the step '{}' has no rate, but others do; give it one with --weights", *unweighted));
  }
  using Time = ChainOptions::Time;
  weights.continuous = options.time == Time::as_model ? rates : options.time == Time::continuous;
  if (!rates || !weights.continuous) weights.immediate.assign(labels, false);

  std::vector<std::string_view> sources;
  if (!options.weights.empty()) sources.emplace_back("the given weights");
  if (rates) sources.emplace_back("the model's rates");
  if (own_weights) sources.emplace_back("the model's weights");
  if (sources.empty() || unweighted) sources.emplace_back("equal weights");
  if (draws) sources.emplace_back("the model's random draws");
  weights.basis = fmt::format("{}", fmt::join(sources, " and "));
  return weights;
}

// Drops the edges that are never taken, and lets dead ends restart.
RateGraph edited(const RateGraph& graph, const std::vector<StateId>& restarts) {
  require_memory(graph.edge_count() * 16);
  RateGraphBuilder builder;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    bool leaves = false;
    for (const EdgeId edge : graph.edges(state)) {
      if (graph.rate(edge) == 0) continue;
      builder.add(graph.target(edge), graph.labels[edge]);
      leaves |= graph.target(edge) != state;
    }
    if (!leaves) {
      for (const StateId start : restarts) builder.add(start, graph.unit_label());
    }
    builder.end_state();
  }
  return std::move(builder).finish(graph.rates);
}

// The chain's graph has its edges, but no rates yet.
Chain with_weights(Chain chain, StepWeights weights, bool restart, Job& job) {
  const bool has_zeros = std::ranges::count(weights.amounts, 0.0) > 0;
  const bool has_immediate =
      std::count(weights.immediate.begin(), weights.immediate.end(), true) > 0;
  weights.immediate.push_back(false);
  chain.continuous = weights.continuous;
  chain.basis = std::move(weights.basis);
  RateGraph& graph = chain.graph;
  graph.rates = RateGraph::table_of(std::move(weights.amounts));
  if (has_zeros || restart) graph = edited(graph, restart ? chain.initial : std::vector<StateId>());
  chain.time.assign(graph.state_count(), 1);
  if (chain.continuous && !has_immediate) return chain;
  chain.vanishing =
      sum_of_blocks<StateId>(graph.state_count(), job, [&](StateId begin, StateId end) {
        StateId vanishing = 0;
        for (StateId state = begin; state < end; ++state) {
          const EdgeRange edges = graph.edges(state);
          if (edges.empty()) continue;
          if (!chain.continuous) {
            chain.time[state] = graph.total_rate(state);
          } else if (weights.immediate[graph.labels[edges.first]]) {
            chain.time[state] = 0;
            ++vanishing;
          }
        }
        return vanishing;
      });
  return chain;
}

}  // namespace

StepWeights weigh_steps(const Graph& graph, const ChainOptions& options) {
  const auto step_of = [&](LabelId label) -> const Step& { return graph.steps()[label]; };
  return weigh(*graph.model(), graph.steps().size(), step_of, options);
}

Step Chain::step(LabelId label) const {
  return explored ? explored->steps()[label] : listed_chain_of(*model)->step(label);
}

std::string Chain::state_name(StateId state) const {
  return explored ? explored->state_name(state) : std::to_string(state);
}

Chain chain_of(const Graph& graph, const ChainOptions& options, Job& job) {
  Chain chain{.model = graph.model(),
              .explored = graph,
              .graph = {graph, graph.labels()},
              .initial = {kInitialState}};
  return with_weights(std::move(chain), weigh_steps(graph, options), options.restart, job);
}

Chain chain_of(const ModelPtr& model, const ChainOptions& options, Job& job) {
  const ListedChain* listed = listed_chain_of(*model);
  if (listed == nullptr) return chain_of(build_graph(model, job), options, job);
  job.check_states(listed->graph.state_count());
  const auto step_of = [&](LabelId label) { return listed->step(label); };
  return with_weights({.model = model, .graph = listed->graph, .initial = listed->initial},
                      weigh(*model, listed->graph.unit_label(), step_of, options), options.restart,
                      job);
}

}  // namespace trawl::markov
