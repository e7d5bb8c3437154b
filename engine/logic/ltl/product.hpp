// Finds a path that satisfies an LTL formula, in the product of a graph with the formula's
// automaton (Vardi and Wolper, "An automata-theoretic approach to automatic program verification",
// 1986).
//
// The product is mostly not stored: each state of the automaton has a set of the graph's states. A
// search fills these sets. Sweeps then drop the pairs from which no run can stay in an accepting
// component, which for a formula that holds is usually all of them. Only what is left is written
// out as a graph and searched for fair cycles.
#pragma once

#include <optional>

#include "engine/logic/labelling.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A run for a node `exists_path`, whose operands are labelled. It is the shortest beginning that
// satisfies the formula however it goes on, if there is one, and else leads to the nearest dead
// state or fair cycle that does. Unless the formula wants a trace, it is only the way to the start.
std::optional<Witness> accepted_run(const Graph& graph, const Labelling& labelling,
                                    Formula::NodeId node, Job& job);

}  // namespace trawl
