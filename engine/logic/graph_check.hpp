#pragma once

// Builds a model's graph once, and answers all questions with it.
//
// Safety questions are answered while the graph grows, so a counterexample is known even if a limit
// then stops the building. The other formulas are checked on the finished graph.

#include <optional>
#include <vector>

#include "engine/graph/build.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {

class GraphCheck {
 public:
  // Builds the graph. The questions must outlive this object.
  GraphCheck(ModelPtr model, const std::vector<Question>& questions, Job& job,
             std::optional<FoundStates>* part = nullptr,
             const FarEnough& give_up = {});  // as for use_graph()
  GraphCheck(const GraphCheck&) = delete;
  GraphCheck& operator=(const GraphCheck&) = delete;

  // None if a limit came first, which the figures then name.
  const std::optional<Graph>& graph() const { return graph_; }
  const Exploration& figures() const { return figures_; }

  // Answers the remaining questions. If the graph is infinite or too large to store, safety
  // questions that are still open get the search that stores no edge.
  Answers finish() &&;

 private:
  ModelPtr model_;
  const std::vector<Question>& questions_;
  Job& job_;
  Answers answers_;
  // A safety question is in both lists if the growing graph cannot tell what its last step did.
  std::vector<OpenQuestion> safety_, on_graph_;
  std::optional<Graph> graph_;
  Exploration figures_;
};

}  // namespace trawl
