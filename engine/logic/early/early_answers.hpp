// Answers formulas of CTL and LTL without the whole graph, which then need not exist.
//
// In each round a part of the model is explored for each open formula, with three times the work of
// the round before: by a local search for CTL, and by a scout for LTL. The steps that leave the
// part are cuts, and a verdict counts only if it is sure whatever lies behind those (see
// partial_model.hpp). If the model has a plain net, the methods for that get as much work again.
// The rounds are tied to counts of work and not to the clock, so the answers are the same on any
// number of threads.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/logic/safety.hpp"
#include "engine/search/edge_work.hpp"

namespace trawl {

class NetAnswers;
class OrderedSearch;

class EarlyAnswers {
 public:
  // It leaves out the questions that a part cannot answer.
  EarlyAnswers(ModelPtr model, const std::vector<OpenQuestion>& questions, Job& job);
  ~EarlyAnswers();

  // While the whole graph is built. The rounds take a small share of that time unless the graph is
  // far from its end, and none is made for a small model, whose whole graph gives shorter traces.
  void keep_up_with(const OrderedSearch& search);
  // Whether the whole graph would give the shortest trace where one that was found may be longer.
  bool graph_may_shorten() const { return graph_may_shorten_; }
  bool graph_is_too_large() const;
  void note_infinite() { is_infinite_ = true; }

  // These two are for when the whole graph cannot be had. The first makes only the cheap rounds.
  void search_briefly();
  void search_on();

 private:
  struct Task;

  void run_round();
  void run_net_round();
  void check_on_diagram();
  void work_on(Task& task);
  bool answer_from_part(const Formula& formula, Task& task);
  std::uint64_t visits_for(Work work) const;

  ModelPtr model_;
  Job& job_;
  EdgeWork edge_work_;
  std::unique_ptr<NetAnswers> net_;
  std::vector<Task> open_;
  bool may_simplify_, graph_may_shorten_ = false, is_infinite_ = false;
  int rounds_ = 0;
  Work round_ = 1 << 20;  // for each formula, in the next round
  Work spent_ = 0;
  double degree_ = 1;  // of a state, on average
};

}  // namespace trawl
