#pragma once

// Proves that no reachable marking meets a condition, and limits bounds, without listing a state,
// and so in infinite nets too. Every reachable marking is m0 + Cx, where C holds the rules' effects
// and x counts their firings. If no such sum meets the goal, no marking does. If one does, x is
// tried as a run. Upper limits in tests, and priorities, only remove runs, so they do no harm.
// Without Z3, only what follows at once from the net's invariants is proved.

#include <memory>
#include <span>

#include "engine/support/job.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

// One thread uses it at a time. Its results depend only on the sequence of calls.
class StateEquation {
 public:
  // The net must outlive it. Neither does any work. The second tries a coloured net without its
  // colours first.
  explicit StateEquation(const petri::Rules& rules);
  explicit StateEquation(const PlainNet& net);
  ~StateEquation();

  // Each goal is a translated condition on one marking, or a bound. Its proof is overwritten if
  // anything is known of it. A goal that was given before goes on from where it stopped, and work
  // that one call leaves or overdraws is carried to the next. False if more work would tell no more
  // about these goals.
  bool prove(std::span<const Formula> goals, std::span<NetProof> proofs, Work work, Job& job);

 private:
  class Prover;
  std::unique_ptr<Prover> prover_;  // null once it has stood aside
};

}  // namespace trawl
