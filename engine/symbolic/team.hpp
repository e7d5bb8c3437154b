#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/symbolic/equation/state_equation.hpp"
#include "engine/symbolic/queries/diagram_goals.hpp"
#include "engine/symbolic/reduction/reduced_net.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {

// Walks, the state equation and a diagram, on a net that is reduced for some goals. A goal is named
// by its number among the goals of all teams.
class Team {
 public:
  using Task = std::function<void()>;

  // The numbers are those of the net's goals.
  Team(ReducedNet reduced, const std::vector<std::size_t>& numbers, std::uint64_t seed);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  std::size_t net_size() const { return reduced_.size(); }
  std::size_t open_count() const;
  bool has_diagram() const { return queries_.has_value(); }

  // These three ignore a goal of other teams alone.
  void close(std::size_t number);
  void be_content_with(std::size_t number, double value);
  // Another team gives it to the state equation.
  void leave_to_other_solver(std::size_t number);
  void drop_diagram();

  // Tasks that may run side by side, and do about so much work together.
  void add_tasks(Work work, bool may_solve, Job& job, std::vector<Task>& tasks);
  // What the tasks have found since the last call. The runs are those of the original net, and are
  // left out if the job has been stopped.
  void report(bool is_stopped, const Job& job,
              const std::function<void(std::size_t number, const NetProof&)>& note);

 private:
  struct Goal {
    std::size_t number;
    bool is_open = true, is_for_equation = true;
    double reported_score = -HUGE_VAL;  // of the walks
    NetProof solved = {}, drawn = {};
    std::unique_ptr<diagrams::DiagramGoal> on_diagram = {};
  };

  template <class Change>
  void with_goal(std::size_t number, const Change& change);
  void solve(Work work, Job& job);
  void draw(Work work, Job& job);

  ReducedNet reduced_;
  std::vector<RandomWalks> walks_;
  StateEquation equation_;
  bool equation_has_more_ = true;
  std::optional<diagrams::ReachableSet> reachable_;
  std::optional<diagrams::DiagramQueries> queries_;  // once the diagram is there
  std::vector<Goal> goals_;
};

}  // namespace trawl
