#pragma once

// Witnesses: runs that show why a CTL formula holds or fails (Clarke, Grumberg, McMillan and Zhao,
// "Efficient generation of counterexamples and witnesses in symbolic model checking", 1995).
//
// A formula has only the path operators EX, EU and EG, so a counterexample is a witness of an
// operator under a negation. A witness goes through all nested operators: for `EF (a & EF b)` it
// passes a and ends in b. For EG it ends in a dead state, or goes once round a loop. The labelling
// says where each operator holds, and a witness leaves those states only once the operator is
// shown.
//
// There are two ways to pick one. witness_of() makes each leg as short as it can and never turns
// back, which gives a trace that is easy to read. A test must also end in time, and the nearest
// goal of one leg may rule that out, so WitnessSearch looks at all legs together.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/graph/components.hpp"
#include "engine/graph/graph.hpp"
#include "engine/logic/labelling.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// A run from kInitialState for the verdict on all initial states. There is none if the verdict is
// about all paths. If the verdict rests on several paths, this is the first.
std::optional<Witness> witness_of(const Labelling& labelling, const Graph& graph, Job& job);

// Searches among all witnesses of a temporal formula that holds. Where the verdict rests on several
// paths, any one of them will do. The formula must have no deadline.
class WitnessSearch {
 public:
  // Whether a run may be in this state after so many steps.
  using Fits = std::function<bool(std::uint64_t length, StateId state)>;

  WitnessSearch(Labelling labelling, const Graph& graph, Job& job);

  // A short witness that fits after each of its steps, if there is one.
  std::optional<Path> find(const Fits& fits) const;
  // Whether some path from a start of `runs` begins with a witness. Node n of `runs` stands for the
  // graph's state `states[n]`.
  bool occurs_in(const Adjacency& runs, std::span<const StateId> starts,
                 std::span<const StateId> states) const;

 private:
  class Product;
  using NodeId = Formula::NodeId;

  bool needs_run(NodeId node, StateId state) const {
    return labelling_.formula()[node].temporal && needs_run_[node].contains(state);
  }
  StateSet states_that_need_a_run(NodeId node) const;

  Labelling labelling_;
  Graph graph_;
  bool has_entry_;
  Job* job_;
  std::vector<StateSet> needs_run_;               // by node: where its verdict is about some path
  std::vector<std::optional<Components>> loops_;  // by node: of the states where an EG holds
};

}  // namespace trawl
