#pragma once

// A complete suite for a machine whose outputs leave bits open. Inputs tell two states apart only
// if they lead to outputs that no single answer fits, and a right system may merge states that none
// do. So the suite counts states (Petrenko, Yevtushenko and von Bochmann, 1996; Hierons, 2004).
//
// Take a set R of states that can all be told apart, and follow a sequence from the path to some
// state. Once |R| and its visits to R add up to more than the system has states, two of those
// visits and paths end in one state of the system. If their states in the model differ, the
// identifiers after them show that. If not, the sequence has a loop in both machines, and so is no
// shortest way to a fault. The suite therefore follows each sequence just so far, and identifies
// each state on the way. If all states can be told apart, this is the HSI method.

#include "engine/testing/complete/methods.hpp"

namespace trawl::complete {

// Whether an answer to some input fits two different outputs. If none does, the outputs are as good
// as plain ones, and every method applies.
bool has_overlapping_outputs(const Mealy& machine, const InputGraph& graph);

TestLog state_counting_method(const Task& task, const Commentary& commentary);

}  // namespace trawl::complete
