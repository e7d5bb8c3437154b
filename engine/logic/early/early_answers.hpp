// Answers formulas of CTL and LTL without the whole graph, which then need not exist.
//
// In each round a part of the model is explored for each open formula, with three times the work of
// the round before: by a local search for CTL, and by a scout for LTL. The steps that leave the part
// are cuts, and a verdict counts only if it is sure whatever lies behind those (see
// partial_model.hpp). The rounds are tied to counts of work and not to the clock, so the answers are
// the same on any number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/logic/safety.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

class OrderedSearch;

class EarlyAnswers {
 public:
  // It leaves out the questions that a part cannot answer.
  EarlyAnswers(ModelPtr model, const std::vector<OpenQuestion>& questions, Job& job);

  // While the whole graph is built. The rounds take a small share of that time unless the graph is
  // far from its end, and none is made for a small model, whose whole graph gives shorter traces.
  void keep_up_with(const OrderedSearch& search);
  // If the whole graph cannot be had.
  void search_on();
  // Whether the whole graph would give the shortest trace where one that was found may be longer.
  bool graph_may_shorten() const { return graph_may_shorten_; }

 private:
  struct Task {
    OpenQuestion question;
    Formula formula;  // simplified
    bool graph_may_shorten = false;
  };

  void begin();
  void run_round();
  void work_on(Task& task);
  bool answer_from_part(const Formula& formula, Task& task);
  std::uint64_t visits() const;

  ModelPtr model_;
  Job& job_;
  std::vector<Task> open_;
  bool begun_ = false, graph_may_shorten_ = false;
  Work round_ = 1 << 20;  // for each formula, in the next round
  Work spent_ = 0;
  double degree_ = 1;  // of a state, on average
};

}  // namespace trawl
