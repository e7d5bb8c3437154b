#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/markov/listed_chain.hpp"
#include "formats/io/text.hpp"

namespace trawl {

// Collects one reward of a listed chain, before the chain's edges have their numbers.
class RewardDraft {
 public:
  void add_to_state(StateId state, double amount);
  // The target kNoState stands for every step of the source.
  void add_to_step(StateId source, StateId target, double amount);

  bool has_steps() const { return !of_steps_.empty(); }

  // Throws InputError for a step that the graph lacks.
  markov::ListedChain::Rewards finish(const markov::RateGraph& graph) &&;

  std::string name, file_of_steps;

 private:
  struct Entry {
    StateId source, target;
    double amount;
  };

  std::vector<double> of_state_;
  std::vector<Entry> of_steps_;
};

// Fails at the line last read unless the text is a number.
double reward_in(const LineReader& lines, std::string_view text);

}  // namespace trawl
