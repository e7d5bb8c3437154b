#include "engine/markov/chain.hpp"

#include <fmt/format.h>

#include "engine/graph/build.hpp"
#include "engine/markov/inflows.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/setting.hpp"

namespace trawl::markov {
namespace {

template <class StepOf>
StepWeights weigh(const Model& model, LabelId labels, const StepOf& step_of,
                  const ChainOptions& options) {
  GivenWeights given(model.outline(), options.weights);
  StepWeights weights;
  bool rates = false, own_weights = false, draws = false, either = labels > 0;
  std::optional<std::string> unweighted;
  for (LabelId label = 0; label < labels; ++label) {
    const Step& step = step_of(label);
    weights.immediate.push_back(is_immediate(step));
    if (chooses_start(step)) {
      weights.amounts.push_back(1);
      continue;
    }
    const std::optional<double> chosen = given.of(step), own = own_amount(step);
    if (!chosen) require_odds(model.outline(), step);
    weights.amounts.push_back(chosen.value_or(own.value_or(1)) * step.probability);
    rates |= step.rate.has_value();
    own_weights |= step.weight.has_value();
    either &= step.rate && step.rate == step.weight;
    draws |= step.probability != 1;
    if (!chosen && !own) unweighted = step.input;
  }
  given.require_all_used(model.outline());
  using Time = ChainOptions::Time;
  if (unweighted && (rates || options.time == Time::continuous)) {
    throw InputError(fmt::format("the step '{}' has no rate, {}; give it one with {}", *unweighted,
                                 rates ? "but others do" : "which continuous time needs",
                                 spelled(Setting::weights)));
  }
  rates &= !either;
  weights.kind_is_open = either && options.time == Time::as_model;
  weights.continuous = options.time == Time::as_model ? rates : options.time == Time::continuous;
  if (!rates) weights.immediate.assign(labels, false);

  std::vector<std::string_view> sources;
  if (!options.weights.empty()) sources.emplace_back("the given weights");
  if (rates) sources.emplace_back("the model's rates");
  if (own_weights) sources.emplace_back("the model's weights");
  if (sources.empty() || unweighted) sources.emplace_back("equal weights");
  if (draws) sources.emplace_back("the model's random draws");
  weights.basis = fmt::format("{}", fmt::join(sources, " and "));
  return weights;
}

// Nets give their immediate transitions priority themselves, but a model in C++ may list both
// kinds.
std::vector<bool> overtaken_edges(const Graph& graph, const StepWeights& weights) {
  std::vector<bool> overtaken;
  if (std::ranges::find(weights.immediate, true) == weights.immediate.end()) return overtaken;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    bool hurried = false;
    for (const EdgeId edge : graph.edges(state))
      hurried |= weights.immediate[graph.label(edge)] && weights.amounts[graph.label(edge)] > 0;
    if (!hurried) continue;
    for (const EdgeId edge : graph.edges(state)) {
      if (weights.immediate[graph.label(edge)]) continue;
      overtaken.resize(graph.edge_count());
      overtaken[edge] = true;
    }
  }
  return overtaken;
}

// Drops the edges that are never taken, and lets dead ends restart.
RateGraph edited(const Chain& chain, const std::vector<bool>& overtaken, bool restart) {
  const RateGraph& graph = chain.graph;
  require_memory(graph.edge_count() * 16);
  RateGraphBuilder builder;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    bool leaves = false;
    for (const EdgeId edge : graph.edges(state)) {
      if (graph.rate(edge) == 0 || (!overtaken.empty() && overtaken[edge])) continue;
      builder.add(graph.target(edge), graph.labels[edge]);
      leaves |= graph.target(edge) != state;
    }
    if (restart && !leaves) {
      if (chain.start_is_open) ask_for_start("a restart");
      for (const StateId start : chain.initial) builder.add(start, chain.steps);
    }
    builder.end_state();
  }
  return std::move(builder).finish(graph.rates);
}

// A state whose values add up to 1 is left after one step, or after a mean time of 1. So the long
// run and the mean times are the same for both kinds, unless weights or restarts change the sums.
void require_same_for_both_kinds(const Chain& chain) {
  const auto differs = [](double total) {
    return total != 0 && std::abs(total - 1) > kPrintedDigits;
  };
  if (std::ranges::any_of(chain.time, differs)) ask_for_kind("the effect of weights or restarts");
}

// The chain's graph has its edges, but no rates yet.
Chain with_weights(Chain chain, StepWeights weights, bool restart, Job& job) {
  const bool has_zeros = std::ranges::count(weights.amounts, 0.0) > 0;
  const bool has_immediate =
      std::count(weights.immediate.begin(), weights.immediate.end(), true) > 0;
  chain.steps = weights.amounts.size();
  chain.continuous = weights.continuous;
  chain.kind_is_open = weights.kind_is_open;
  chain.start_is_open = start_is_open(*chain.model);
  chain.basis = std::move(weights.basis);
  // The edges of a restart share the weight 1.
  weights.amounts.push_back(1.0 / chain.initial.size());
  weights.immediate.push_back(false);
  RateGraph& graph = chain.graph;
  graph.rates = RateGraph::table_of(std::move(weights.amounts));
  if (has_zeros || restart || !weights.overtaken.empty())
    graph = edited(chain, weights.overtaken, restart);
  chain.time.assign(graph.state_count(), 1);
  if (!chain.continuous || has_immediate) {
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
  }
  if (chain.explored && has_entry(*chain.explored) && chain.time[kInitialState] != 0) {
    chain.time[kInitialState] = 0;
    ++chain.vanishing;
  }
  if (chain.kind_is_open) require_same_for_both_kinds(chain);
  return chain;
}

}  // namespace

StepWeights weigh_steps(const Graph& graph, const ChainOptions& options) {
  const auto step_of = [&](LabelId label) -> const Step& { return graph.steps()[label]; };
  StepWeights weights = weigh(*graph.model(), graph.steps().size(), step_of, options);
  weights.overtaken = overtaken_edges(graph, weights);
  return weights;
}

void ask_for_kind(std::string_view what) {
  throw InputError(fmt::format(
      "the chain's file does not say whether its values are probabilities or rates, and {} depends "
      "on that; give {} or {}",
      what, spelled(Setting::discrete), spelled(Setting::continuous)));
}

Step Chain::step(LabelId label) const {
  return explored ? explored->steps()[label] : listed_chain_of(*model)->step(label);
}

std::string Chain::state_name(StateId state) const {
  return explored ? explored->state_name(state) : std::to_string(state);
}

void refuse_cuts(const Graph& graph) {
  if (graph.all_cuts().sources.empty()) return;
  throw InputError(fmt::format(
      "{} leaves out steps, so the probabilities would not be the model's; put the bound into the "
      "model, or give a transition the weight 0",
      graph.outline().restrictions.text()));
}

Chain chain_of(const Graph& graph, const ChainOptions& options, Job& job) {
  const WorkingFor working(job);
  refuse_cuts(graph);
  Chain chain{.model = graph.model(),
              .explored = graph,
              .graph = {graph, graph.labels()},
              .initial = starts_of(graph)};
  return with_weights(std::move(chain), weigh_steps(graph, options), options.restart, job);
}

Chain chain_of(const ModelPtr& model, const ChainOptions& options, Job& job) {
  const WorkingFor working(job);
  const ListedChain* listed = listed_chain_of(*model);
  if (listed == nullptr) return chain_of(build_graph(model, job), options, job);
  job.check_states(listed->graph.state_count());
  const auto step_of = [&](LabelId label) { return listed->step(label); };
  return with_weights({.model = model, .graph = listed->graph, .initial = listed->initial},
                      weigh(*model, listed->graph.unit_label(), step_of, options), options.restart,
                      job);
}

}  // namespace trawl::markov
