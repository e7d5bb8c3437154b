#pragma once

// An acceptor answers each input with `true` or `false`: whether it accepts the word so far. A
// nondeterministic one accepts a word if any of its runs does. So no single run knows the answer,
// and tests follow the sets of its states (Rabin and Scott, 1959).

#include <string>
#include <vector>

#include "engine/models/machine/machine.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Gives the machine the variable `accepting`, and makes the states that accept its final ones.
void note_acceptance(const std::vector<bool>& accepting, Machine& machine);

// The machine has no outputs yet. An arc whose input is ε takes no input.
Machine as_acceptor(Machine machine, std::vector<bool> accepting, const std::string& file,
                    const LoadOptions& options);

}  // namespace trawl
