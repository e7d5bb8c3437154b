// What a model's plain net contributes to the early answers. The state equation and the diagram of
// the reachable markings turn conditions into constants, and the diagram decides CTL.
#pragma once

#include <memory>
#include <optional>

#include "engine/logic/check.hpp"
#include "engine/logic/early/known_conditions.hpp"
#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/symbolic/queries/diagram_check.hpp"

namespace trawl {

class NetAnswers {
 public:
  NetAnswers(ModelPtr model, std::shared_ptr<const PlainNet> net, Job& job);

  // Gives about so much work to the diagram until that is there, and half of it to the conditions
  // that were last asked about.
  void run_round(Work work);
  // The net is infinite, or the memory is needed for something else. No check may be left.
  void drop_diagram();
  // Whether the diagram is there, and has more states than a graph can hold.
  bool is_too_large_to_list() const { return is_too_large_; }
  bool has_diagram() const { return queries_.has_value(); }

  // With what is known by now.
  Formula simplified(const Formula& formula, Work work);
  // For `EF c` or its negation, if a run to c is known.
  std::optional<Answer> answer_by_run(const Formula& formula) const;

  // Null unless the diagram is there and can decide the formula.
  std::unique_ptr<diagrams::DiagramCheck> check_for(const Formula& formula);
  // Goes on for about so much work, and longer for a trace. Throws LimitReached. One thread at a
  // time may call it.
  std::optional<Answer> advance(diagrams::DiagramCheck& check, Work work);

 private:
  bool is_never_met(const Formula& condition, Work work);
  void add_trace(const diagrams::RuleWitness& witness, Answer& answer) const;

  ModelPtr model_;
  std::shared_ptr<const PlainNet> net_;
  Job& job_;
  NetTranslator translator_;
  KnownConditions conditions_;
  std::optional<diagrams::ReachableSet> reachable_;
  std::optional<diagrams::DiagramQueries> queries_;
  bool is_too_large_ = false;
};

}  // namespace trawl
