// Settles the goals of safety questions without listing the states: random walks find a run to a
// goal, the state equation proves that there is none, and a decision diagram does either.
//
// Nobody can tell beforehand which method suits a model, or whether the search of the states will
// end first. So the methods get rounds of work, each twice the last, in step with the work of that
// search. All work is counted and not timed, so the answers are the same on any number of threads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/logic/proof/proof.hpp"
#include "engine/symbolic/net_methods.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {

class GoalSolver {
 public:
  // The formulas are those that the search tests in each state.
  GoalSolver(ModelPtr model, std::span<const Formula* const> formulas, Job& job);

  // What a search has done so far.
  struct Listing {
    std::uint64_t levels, expanded, edges, found;
  };
  // Whether the next round is due.
  bool is_due(const Listing& so_far) const;
  // Whether it is worth another round, now that the search has ended without the answers.
  bool is_worth_going_on() const;

  void note_infinite();

  // A goal keeps its node from round to round, and no later round has a new one.
  void run_round(std::span<const OpenGoal> goals);

 private:
  void begin(std::span<const OpenGoal> goals);
  void work_in_net(std::span<const OpenGoal> goals, Work work);
  void work_in_model(std::span<const OpenGoal> goals, Work work);
  void show(const OpenGoal& goal, std::size_t steps, std::string method,
            const std::function<Choices()>& run) const;

  ModelPtr model_;
  Job& job_;
  Work spent_ = 0, round_, edge_cost_, state_cost_;
  bool begun_ = false, is_infinite_ = false;
  std::shared_ptr<const PlainNet> net_;
  // The goals that the net can tell, and the others, each by its number in the methods.
  std::vector<Formula::NodeId> net_goals_, model_goals_;
  std::optional<NetMethods> in_net_;
  std::optional<RandomWalks> in_model_;
};

}  // namespace trawl
