// All methods for the goals of one plain net. What one finds out spares the others work.
//
// One team works on all open goals. The fewer those are, the further the net can be reduced, so the
// team moves to a smaller net now and then. A hard goal whose own net is far smaller still gets a
// team of its own besides.
#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

class ReducedNet;
class Team;

// Appends the first of the rules that is enabled after the run. Returns whether there is one.
bool append_enabled(const petri::Rules& rules, const std::vector<std::uint32_t>& choice,
                    RuleRun& run);

class NetMethods {
 public:
  // The goals are in the net's terms, and have no `initial`.
  NetMethods(std::shared_ptr<const PlainNet> net, std::vector<Formula> goals, Job& job);
  ~NetMethods();

  // Gives each method its share of about so much work.
  void run_round(Work work);
  void close(std::size_t goal);
  // The net is infinite.
  void drop_diagram();

  // It has a run only if that meets the condition, or reaches the ceiling. The run has been
  // replayed in the net.
  const NetProof& proof(std::size_t goal) const { return goals_[goal].proof; }
  // If the goal is one `enabled`, the run may then fire such a rule.
  RuleRun shortened_run(std::size_t goal, bool then_fire = false) const;

 private:
  struct Reached {
    double score = -HUGE_VAL;
    RuleRun run = {};
    std::string method = {};
  };
  struct Goal {
    Formula formula;
    NetProof proof = {};
    Reached best = {};
    bool is_open = true, was_reduced_alone = false;
  };

  std::vector<std::size_t> open_goals() const;
  std::vector<Team*> teams() const;
  ReducedNet reduced_for(const std::vector<std::size_t>& goals, bool reduces) const;
  std::unique_ptr<Team> make_team(ReducedNet net, const std::vector<std::size_t>& goals);
  void reduce_for_all(const std::vector<std::size_t>& open);
  void reduce_for_each(std::vector<std::size_t> open);
  void note(std::size_t goal, const NetProof& found);
  void conclude(std::size_t goal);

  std::shared_ptr<const PlainNet> net_;
  Job& job_;
  std::vector<Goal> goals_;
  std::unique_ptr<Team> joint_;
  std::map<std::size_t, std::unique_ptr<Team>> own_;  // by goal
  std::uint64_t teams_made_ = 0;
  bool is_infinite_ = false;
  std::size_t reduced_for_ = SIZE_MAX;  // the goals that were open at the last joint reduction
  Work for_reductions_ = 0, reduction_cost_;
};

}  // namespace trawl
