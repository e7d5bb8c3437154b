#pragma once

// The machine that a tester sees of a model with internal actions. Its states are the beliefs of
// the suspension automaton in which the model has come to rest, and a step is an input with the
// outputs that follow it. A complete suite for this machine is one for the model.

#include "engine/graph/graph.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Throws InputError if internal steps let the model answer an input in two ways, or both take and
// refuse it. A state has the name of one of the model's states in it.
Graph observable_graph(const Graph& graph, const Roles& roles, Job& job);

}  // namespace trawl
