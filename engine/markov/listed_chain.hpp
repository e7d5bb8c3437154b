#pragma once

#include <string>
#include <vector>

#include "engine/markov/rate_graph.hpp"
#include "engine/model/model.hpp"

namespace trawl::markov {

// How far the printed probabilities of a state may be from adding up to 1.
inline constexpr double kPrintedDigits = 1e-4;

// A chain that a file lists state by state, with any states that cannot be reached.
struct ListedChain {
  struct Label {
    std::string name;
    std::vector<StateId> states;  // sorted
  };
  struct Rewards {
    std::string name;
    std::vector<double> of_state;  // for a unit of time, or a step
    std::vector<double> of_edge;   // empty if none earns anything
  };

  // Of the edges with that label of the graph. Its input is the action.
  Step step(std::uint32_t label) const;

  RateGraph graph;
  bool continuous = false;
  // The file does not say its kind, and the values of each state add up to 1. Each step then has
  // its value both as a rate and as a weight, which is how a saved graph keeps the question open.
  bool kind_is_open = false;
  // The file names no start, and state 0 need not be it. Unless state 0 leads to all states it
  // cannot be the start, and the model refuses to run.
  bool start_is_open = false, first_leads_to_all = true;
  std::vector<StateId> initial{0};   // sorted
  std::vector<std::string> actions;  // the empty one is none
  std::vector<std::uint32_t> action_of_label;
  std::vector<Label> labels;
  std::vector<Rewards> rewards;
  std::vector<std::string> variables, value_texts;
  std::vector<ValueId> values;  // by state and variable
};

// Its states are their numbers, its parts the variables and then the labels, and its transitions
// the actions. With several initial states it starts in a further state that leads to each.
ModelPtr make_model(ListedChain chain);

// The chain that make_model() was given, or null for any other model.
const ListedChain* listed_chain_of(const Model& model);

}  // namespace trawl::markov
