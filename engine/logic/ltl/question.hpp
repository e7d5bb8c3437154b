#pragma once

#include "engine/model/formula.hpp"

namespace trawl {

// The question whether all paths satisfy an LTL formula, whose operators are those of Paths::one.
//
// Each part of a conjunction is asked alone, which keeps the automata small. A part that CTL can
// say too becomes CTL where that is answered sooner: an invariant needs no graph and can be proved
// of an infinite model, and a deadline needs no timer.
//
// Throws InputError if an automaton would be huge, which should show before a long search.
Formula ltl_question(const Formula& path_formula);

}  // namespace trawl
