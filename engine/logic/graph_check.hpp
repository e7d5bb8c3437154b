#pragma once

// Builds a model's graph once, and answers all questions with it.
//
// Safety questions are answered while the graph grows, so a counterexample is known even if a limit
// then stops the building. Other formulas are tried without the graph in between. The rest is
// checked on the finished graph.

#include <optional>
#include <vector>

#include "engine/graph/build.hpp"
#include "engine/logic/early/early_answers.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {

class GraphCheck {
 public:
  // Builds the graph, unless the questions are answered before. They must outlive this object.
  GraphCheck(ModelPtr model, const std::vector<Question>& questions, Job& job);
  // Builds the graph in any case. The last two are as for use_graph().
  GraphCheck(ModelPtr model, const std::vector<Question>& questions, Job& job,
             std::optional<FoundStates>* part, const FarEnough& give_up);
  GraphCheck(const GraphCheck&) = delete;
  GraphCheck& operator=(const GraphCheck&) = delete;

  // None if a limit came first, which the figures then name.
  const std::optional<Graph>& graph() const { return graph_; }
  const Exploration& figures() const { return figures_; }

  // Answers the remaining questions. If the graph is infinite or too large to store, safety
  // questions that are still open get the search that stores no edge.
  Answers finish() &&;

 private:
  void sort_questions();
  void build(std::optional<FoundStates>* part, const FarEnough& give_up);

  ModelPtr model_;
  const std::vector<Question>& questions_;
  Job& job_;
  Answers answers_;
  // A safety question is answered on the way, unless the growing graph cannot tell what its last
  // step did.
  std::vector<OpenQuestion> safety_, on_the_way_, on_graph_;
  std::optional<EarlyAnswers> early_;
  std::optional<Graph> graph_;
  Exploration figures_;
};

}  // namespace trawl
