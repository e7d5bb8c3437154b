#pragma once

#include <functional>
#include <optional>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class OrderedSearch;
class RoundWatcher;

// A model that is an explored graph already. Its states are their numbers, and its steps the
// labels.
class ExploredModel : public Model {
 public:
  virtual Graph graph() const = 0;
};

// Explores the model, unless it is an ExploredModel. Throws GraphCutShort, so the graph is
// always whole.
Graph build_graph(ModelPtr model, Job& job);

// Whether a search has gone far enough, given the steps that it has met. It is asked before each
// round.
using FarEnough = std::function<bool(const OrderedSearch&, const std::vector<Step>&)>;

// The first states of the graph, also of an infinite one. States that were found but not expanded
// have no edges, and figures().stopped is then set. Throws GraphCutShort.
Graph build_beginning(ModelPtr model, Job& job, const FarEnough& far_enough);

// Builds the graph and hands it to `use`. A limit that stops either is returned with the figures.
// A watcher sees the search, and so nothing of an ExploredModel. If a limit stops the search,
// `part` gets what it had found. The search then goes on to the job's limit of states, if there is
// one, even in a model that is proved infinite. `give_up` may stop it by throwing LimitReached.
Exploration use_graph(ModelPtr model, Job& job, const std::function<void(const Graph&)>& use,
                      RoundWatcher* watcher = nullptr, std::optional<FoundStates>* part = nullptr,
                      const FarEnough& give_up = {});

}  // namespace trawl
