#pragma once

// Which of the model's transitions and drawn states a graph reaches. The start counts as a step,
// and a state counts even if a step only passes through it.

#include <cstdint>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The transitions that neither the start nor any edge fires, in increasing order.
std::vector<std::uint32_t> unfired_transitions(const Outline& outline,
                                               const std::vector<Step>& steps);
inline std::vector<std::uint32_t> unfired_transitions(const Graph& graph) {
  return unfired_transitions(graph.outline(), graph.steps());
}

// By part: whether the start or some edge enters it. All false unless Outline::notes_entered.
std::vector<bool> entered_parts(const Outline& outline, const std::vector<Step>& steps);
inline std::vector<bool> entered_parts(const Graph& graph) {
  return entered_parts(graph.outline(), graph.steps());
}

// Of these parts, those that none of the graph's states holds. It stops when it has seen them all.
std::vector<std::uint32_t> never_held(const Graph& graph, std::vector<std::uint32_t> parts,
                                      Job& job);

// The parts of kind `state` that are never entered or active, in increasing order.
std::vector<std::uint32_t> unreached_states(const Graph& graph, Job& job);

}  // namespace trawl
