#include "engine/symbolic/queries/diagram_goals.hpp"

#include <cmath>
#include <utility>

namespace trawl::diagrams {

DiagramGoal::DiagramGoal(DiagramQueries& queries, const Formula& goal)
    : queries_(queries), check_(queries, goal) {}

bool DiagramGoal::advance(NetProof& proof, Work work, Job& job) {
  try {
    is_over_ = is_over_ || queries_.diagram().forest.run(work, job, [&] { decide(proof); });
  } catch (const LimitReached&) {
    job.check();
    is_over_ = true;
  }
  if (is_over_) sum_.reset();
  return !is_over_;
}

void DiagramGoal::decide(NetProof& proof) {
  Diagram& diagram = queries_.diagram();
  const Node all = diagram.markings;
  Node goals = kEmpty;
  if (const Formula& goal = check_.formula(); goal.asks_for_bound()) {
    const Sum& sum = goal[goal.root()].sum;
    if (!sum_) sum_.emplace(diagram, sum.terms);
    const double most = sum_->range(all).most;
    proof.ceiling = most + sum.constant;
    proof.method = kDecidedOnDiagram;
    proof.is_reached = true;
    if (!goal.wants_trace) return;
    goals = diagram.forest.subtract(all, sum_->at_most(all, most - 1));
  } else {
    goals = check_.markings();
  }
  proof.method = kDecidedOnDiagram;
  proof.is_reached = goals != kEmpty;
  if (goals == kEmpty) proof.ceiling = -HUGE_VAL;
  if (goals == kEmpty || !check_.formula().wants_trace) return;
  petri::Marking marking = queries_.sets().rules.initial;
  RuleRun run;
  queries_.backwards().lead(marking, run, all, goals);
  proof.run = std::move(run);
}

}  // namespace trawl::diagrams
