#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/symbolic/equation/state_equation.hpp"
#include "engine/symbolic/net_question.hpp"
#include "engine/symbolic/queries/diagram_goals.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {

// All methods for the goals of one plain net. What one finds out spares the others work.
class NetMethods {
 public:
  // The goals are in the net's terms, and have no `initial`.
  NetMethods(std::shared_ptr<const PlainNet> net, std::vector<Formula> goals, Job& job);

  // Gives each method its share of about so much work.
  void run_round(Work work);
  void close(std::size_t goal);
  // The net is infinite.
  void drop_diagram();

  // It has a run only if that meets the condition, or reaches the ceiling. The run has been
  // replayed in the net.
  const NetProof& proof(std::size_t goal) const { return proofs_[goal]; }
  // If the goal is one `enabled`, the run may then fire such a rule.
  RuleRun shortened_run(std::size_t goal, bool then_fire) const;

 private:
  struct Reached {
    double score = -HUGE_VAL;
    RuleRun run = {};
    std::string method = {};
  };

  std::vector<std::size_t> open_goals() const;
  void ask_diagram(Work work);
  void note(std::size_t goal, const NetProof& found);
  void note_run(std::size_t goal, const RuleRun& run, const std::string& method);
  void conclude();

  std::shared_ptr<const PlainNet> net_;
  std::vector<Formula> goals_;
  Job& job_;
  std::vector<RandomWalks> walks_;
  StateEquation equation_;
  bool equation_has_more_ = true;
  std::optional<diagrams::ReachableSet> reachable_;
  std::optional<diagrams::DiagramQueries> queries_;                 // once the diagram is there
  std::vector<std::unique_ptr<diagrams::DiagramGoal>> on_diagram_;  // these four by goal
  std::vector<NetProof> proofs_;
  std::vector<Reached> reached_;
  std::vector<bool> closed_;
};

}  // namespace trawl
