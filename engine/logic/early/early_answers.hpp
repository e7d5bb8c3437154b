// Answers LTL formulas on the fly, so that the whole graph is often not needed, and need not exist.
//
// In each round a scout explores a part of the model for each open formula, with four times the
// states of the round before. The steps that leave the part are cuts, and a verdict counts only if
// it is sure whatever lies behind those (see partial_model.hpp). The rounds are tied to counts of
// states and not to the clock, so the answers are the same on any number of threads.
//
// A finite run shows a missed deadline, so a formula with a deadline, of LTL or of CTL, gets the
// states nearest to the start.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/logic/safety.hpp"

namespace trawl {

class EarlyAnswers {
 public:
  // It leaves out the questions that a part cannot answer.
  EarlyAnswers(ModelPtr model, const std::vector<OpenQuestion>& questions, Job& job);

  // While the whole graph is built. The rounds take a small share of that time, and none is made
  // for a small model, whose whole graph gives shorter traces.
  void keep_up_with(std::uint64_t states_found);
  // If the whole graph cannot be had.
  void search_on();

 private:
  void run_round();

  ModelPtr model_;
  Job& job_;
  std::vector<OpenQuestion> open_;
  std::uint64_t visits_ = 512;  // of the next round
};

}  // namespace trawl
