#pragma once

#include "engine/models/coloured/compiled_net.hpp"

// Which of the references that are part of the state each transition reads and assigns.
namespace trawl::coloured {

using Expressions = std::vector<const ml::Expression*>;
// Those of the guard and the input arcs.
Expressions enabling_expressions(const CompiledTransition& transition);
Expressions all_expressions(const CompiledTransition& transition);

// For a net whose transitions are all compiled.
void store_references(CompiledNet& net);
// For a transition that is added later.
void note_references(CompiledNet& net, CompiledTransition& transition);

}  // namespace trawl::coloured
