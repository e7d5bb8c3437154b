#pragma once

// Finds a path that satisfies an LTL formula with deadlines. A node of this product is a state of
// the graph, a state of the automaton, and what the automaton's stopwatches show: one time each in
// a net, and in a chart a zone that also holds its timers. A stopwatch that has passed its deadline
// is only known to be late, so there are finitely many nodes. A cycle of zones is a cycle of some
// run (Tripakis, "Checking timed Büchi automata emptiness on simulation graphs", 2009).
//
// `G<=d a` is satisfied only once d has passed, which a run promises as it does an until. If the
// formula asks it anew again and again, its stopwatch never gets that far, although time may pass.
// A second stopwatch, which is not set back, then tells.

#include <optional>

#include "engine/logic/labelling.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// As accepted_run() in ltl/product.hpp.
std::optional<Witness> accepted_timed_run(const Graph& graph, const Labelling& labelling,
                                          Formula::NodeId node, Job& job);

}  // namespace trawl
