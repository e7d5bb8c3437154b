#pragma once

#include "engine/models/coloured/compiled_net.hpp"

// Which of the references that are part of the state each transition reads and assigns.
namespace trawl::coloured {

// For a net whose transitions are all compiled.
void store_references(CompiledNet& net);
// For a transition that is added later.
void note_references(CompiledNet& net, CompiledTransition& transition);

}  // namespace trawl::coloured
