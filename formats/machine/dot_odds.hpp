#pragma once

// Probabilities on the edges of a DOT file, as AALpy writes them: `0.9` in a Markov chain,
// `input:0.9` in a Markov decision process and `input/output:0.9` in a stochastic Mealy machine.
// The file does not say its kind, so its labels decide.

#include <span>
#include <string>
#include <vector>

#include "engine/models/machine/machine.hpp"
#include "formats/machine/dot_graph.hpp"

namespace trawl {

using LabelReactions = std::vector<std::vector<Reaction>>;  // by label

struct DotOdds {
  bool of_chain = false;       // otherwise they are those of the outcomes of an input
  std::vector<double> by_arc;  // for each edge, one for each of its reactions; empty if none
};

// Takes the probabilities off the labels of the edges, if they are that. Throws InputError if some
// are missing or do not add up to 1. In a Moore machine or an acceptor, a number above 1 shows that
// all numbers are inputs.
DotOdds take_odds(const DotGraph& graph, std::span<const DotGraph::Edge> edges,
                  LabelReactions& reactions, bool states_answer, const std::string& file);

// Gives the machine's arcs their odds, and drops those that never happen.
void set_odds(Machine& machine, const DotOdds& odds);

}  // namespace trawl
